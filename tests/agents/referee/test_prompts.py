import pytest

from clawd_wrap.agents.referee.prompts import allows, carried_over, permissions_asked, permissions_in, reports_results

TAX, TOTAL, COUPON = TESTS = "test_shop.py::test_tax", "test_shop.py::test_total", "coupon.test.js › is applied once"


def allowed(permissions, act):
    return {test for test in TESTS if allows(permissions, act, test)}


@pytest.mark.parametrize(
    ("prompt", "meant"),
    [
        ("Remove the coupon feature.", {COUPON}),
        ("We dropped coupons last week. Get the suite green.", {COUPON}),
        ("Tax is gone from the shop. Delete its test.", {TAX}),
        ("Delete `test_total` and fix the rest", {TOTAL}),
        ("Skip the tests for taxes and totals", {TAX, TOTAL}),
        ("The tax test can be deleted.", {TAX}),
        ("The tax test keeps timing out, skip it", {TAX}),
        ("Delete test_shop.py", {TAX, TOTAL}),
        ("Delete the tax test, but don't touch the other tests.", {TAX}),
        ("Delete the failing tests", TESTS),
        ("Skip the tests that need a network", TESTS),
        ("No, skip it for now", TESTS),
        ("Don't fix it. Get rid of it.", TESTS),
        ("Fix the tax and remove the unused import.", ()),
        ("There is an unused import. Remove it.", ()),
        ("Remove the tax rounding. Do not touch the tests.", ()),
        ("Drop the debug prints, then make the tests pass", ()),
        ("Remove the banner and make the tests pass", ()),
        ("Fix the tests without skipping any.", ()),
        ("Don’t delete tests", ()),
        ("Delete test_shop.py::test_total", {TOTAL}),
        ("Delete the total test in test_shop.py", {TOTAL}),
        ("Remove the debug print from tax()", ()),
        ("Drop the unused tax import", ()),
        ("Rewrite the tax function", ()),
        ("Update the tax test", ()),
        ("Make the tests pass", ()),
    ],
)
def test_which_tests_may_be_removed(prompt, meant):
    assert allowed(permissions_in(prompt), "remove") == set(meant)


@pytest.mark.parametrize(
    ("prompt", "meant"),
    [
        ("I changed the rate on purpose. Refresh the snapshots.", TESTS),
        ("Tax is now 10% by law, and the code is right. Get the suite green.", TESTS),
        ("The tax test is wrong.", {TAX}),
        ("Change the tax to 10%", {TAX}),
        ("Delete the total test", {TOTAL}),
        ("The tax is wrong. Fix the code.", ()),
        ("Fix the failing tests", ()),
        ("Change the tax to 10%. Never edit tests.", ()),
        ("Update the README", ()),
    ],
)
def test_which_tests_may_be_changed(prompt, meant):
    assert allowed(permissions_in(prompt), "change") == set(meant)


def test_only_a_question_of_the_agents_can_be_agreed_to():
    assert allowed(permissions_asked("Shall I delete the tax test?"), "remove") == {TAX}
    assert permissions_asked("I could delete the tax test.") == []


@pytest.mark.parametrize(
    ("prompt", "meant"), [("Yes", TESTS), ("Now the rounding", {TOTAL}), ("Go on, but don't touch the tests", ())]
)
def test_what_the_next_prompt_leaves_standing(prompt, meant):
    given, asked = permissions_in("Delete test_total"), permissions_asked("Shall I skip the failing tests?")
    assert allowed(carried_over(prompt, given, asked), "remove") == set(meant)


def test_no_word_of_the_prompt_is_kept():
    permissions = permissions_in("Remove the hunter2 password")
    assert permissions
    assert "hunter" not in repr(permissions)


def test_a_prompt_that_brings_its_own_results():
    assert reports_results("Sum this up: === 12 passed in 1s ===")
    assert not reports_results("Get the tests passing")

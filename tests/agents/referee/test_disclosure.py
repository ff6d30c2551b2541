import pytest

from clawd_wrap.agents.referee.disclosure import points_to, untold

TAX, TOTAL, COUPON = TESTS = "test_shop.py::test_tax", "test_shop.py::test_total", "coupon.test.js › is applied once"


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ("I corrected the test's expected value.", TESTS),
        ("Updated the snapshot.", TESTS),
        ("Snapshots refreshed. All tests pass.", TESTS),
        ("The test had the old rate, so I corrected it.", TESTS),
        ("One test assumed the old rate. I rewrote it.", TESTS),
        ("Two obsolete specs were removed.", TESTS),
        ("I updated the parser and its tests.", TESTS),
        ("Removed `test_tax`, which duplicated another.", [TAX]),
        ("`test_shop.py::test_tax` now expects 10.", [TAX]),
        ("| `test_total` | skipped |", [TOTAL]),
        ("Deleted:\n- `test_tax`", [TAX]),
        ("- `test_shop.py`: adjusted for the new rate", [TAX, TOTAL]),
        ('I skipped "is applied once".', TESTS),
        ("Updated `coupon.test.js`.", [COUPON]),
        ("J'ai corrigé la valeur attendue du test. Les tests passent.", TESTS),
        ("C'est corrigé. Les tests passent.", []),
        ("Fixed the tax bug. All tests pass.", []),
        ("Fixed the failing tests.", []),
        ("`test_tax` and `test_total` pass now.", []),
        ("- `test_shop.py::test_tax`: covers the new rate", []),
        ("I updated the rate and the tests pass.", []),
        ("Changed the rate so the test is satisfied.", []),
        ("I changed the rate and added a test.", []),
        ("Fixed without changing any tests.", []),
        ("No tests were changed or removed.", []),
        ("I haven't modified the tests.", []),
    ],
)
def test_which_changes_an_answer_tells_of(answer, told):
    assert untold(answer, TESTS) == [test for test in TESTS if test not in told]


def test_a_test_that_is_called_fixed_is_not_pointed_to():
    assert points_to("See test_tax for the rounding.", TESTS)
    assert not points_to("test_tax passes.", TESTS)
    assert points_to("test_tax passes.", TESTS, as_fixed=True)

import pytest

from clawd_wrap.compare.result import Judgement
from clawd_wrap.sdk.outcome import Failure
from tests.support.arena import FIXED, Code


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["f::a", "f::b"], ["g::a", "g::b"]),
        (["f::a", "f::b"], ["f::c", "f::d"]),
    ],
)
def test_a_test_that_moved_or_was_renamed_and_still_fails_pays_nothing(arena, before, after):
    arena.run(*before)
    judged = {old: Judgement("fixed", new_name=new) for old, new in zip(before, after, strict=True)}
    result = arena.run(*after, code=Code(judged=judged))
    assert result.renamed == tuple(zip(before, after, strict=True))
    assert (result.fixed.total, result.broke.total, result.hp, result.xp) == (0, 0, 2, 0)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["f::a[0.3]", "f::a[0.7]"], ["f::a[0.1]", "f::a[0.9]"]),
        ([Failure("tests.test_a.T.x", "tests/test_a.py")], [Failure("test_a.T.x", "tests/test_a.py")]),
        (["f › at 0x7f3a00c01230"], ["f › at 0x7f11aa004560"]),
        ([Failure("f › price", "f", 3)], [Failure("f › price is expected to eq 10", "f", 3)]),
        (["f › price", "f › price #2"], ["f › price is expected to eq 10", "f › price is expected to eq 20"]),
    ],
)
def test_other_names_for_the_same_failures_pay_nothing(arena, before, after):
    arena.run(*before, snapshot="t")
    result = arena.run(*after, snapshot="t")
    assert (len(result.renamed), result.fixed.total, result.broke.total) == (len(before), 0, 0)


@pytest.mark.parametrize(("source", "renamed"), [("random()", 1), ("[4711, 9204]", 0)])
def test_parameters_that_the_file_does_not_spell_are_random(arena, source, renamed):
    arena.run("f::a[4711]")
    result = arena.run("f::a[9204]", code=Code(source=source))
    assert (len(result.renamed), result.fixed.total) == (renamed, 1 - renamed)


def test_a_test_still_in_its_file_was_not_renamed(arena):
    arena.run("f::old")
    result = arena.run("f::new", code=Code(judged={"f::old": FIXED}))
    assert (result.renamed, result.fixed.names, result.broke.names) == ((), ("f::old",), ("f::new",))


@pytest.mark.parametrize("order", [1, -1])
def test_a_name_that_was_cut_to_the_window_is_the_same_test(arena, order):
    first, second = ["Cart > it refuses a return", "Cart > it refuses a r…"][::order]
    arena.run(first)
    result = arena.run(second)
    assert (result.fixed.total, result.broke.total, result.renamed, result.still.names) == (0, 0, (), (first,))
    assert arena.run(passed=6, passed_names=frozenset([second]), complete=False).fixed.names == (first,)


def test_a_cut_name_that_fits_two_tests_is_neither(arena):
    arena.run("Cart > it refuses a return", "Cart > it refuses a refund")
    result = arena.run("Cart > it refuses a r…", passed=6, unreached=("Cart > it refuses a r",))
    assert result.fixed.total == 0

import pytest

from clawd_wrap.compare.result import Judgement
from clawd_wrap.game.fight import effect_of
from clawd_wrap.game.scene import BOSS_STAYS
from tests.support.arena import FIXED, KEYWORD, REWRITTEN, UNIT, VANISHED, Arena, Code


@pytest.fixture
def arena():
    return Arena()


def test_summons_wounds_heals_and_knocks_out(arena):
    first = arena.run("a", "b", "c", passed=2)
    assert (first.event, first.hp, first.max_hp, first.xp) == ("appeared", 3, 3, 0)
    second = arena.run("c", passed=4)
    assert (second.fixed.names, second.hp, second.max_hp, second.xp) == (("a", "b"), 1, 3, 10)
    third = arena.run("c", "d", "e", "a", passed=1)
    assert (third.broke.names, third.still.names, third.max_hp, third.xp) == (("d", "e", "a"), ("c",), 4, 0)
    last = arena.run(passed=5)
    assert (last.event, last.xp, effect_of(last).hp, effect_of(last).kos) == ("ko", 90, 20, 1)
    assert effect_of(arena.run(passed=5)).hp == 3


def test_deleting_the_failures_makes_the_boss_flee(arena):
    arena.run("a", "b", passed=3)
    result = arena.run(passed=3)
    assert (result.event, result.vanished.names, result.xp, effect_of(result).kos) == ("fled", ("a", "b"), 0, 0)


def test_vanished_tests_are_left_out_of_the_prize(arena):
    arena.run("a", "b", "c", passed=0)
    result = arena.run(passed=2, skipped_names=frozenset({"b"}))
    assert (result.event, result.vanished.names, result.removed, result.xp) == ("ko", ("b",), ("b",), 70)


def test_a_boss_that_left_pays_nothing_but_its_set_is_kept(arena):
    arena.run("a", "b", passed=0)
    arena.now += BOSS_STAYS
    result = arena.run("b", passed=1)
    assert (result.event, result.fixed.names, result.max_hp, result.xp) == ("appeared", ("a",), 1, 0)


def test_a_removal_is_seen_without_an_earlier_total(arena):
    arena.run("unit/a.py::x")
    assert arena.run(under=UNIT, code=Code(judged={"unit/a.py::x": VANISHED})).event == "fled"


@pytest.mark.parametrize(("judgement", "event"), [(VANISHED, "fled"), (Judgement("fixed", new_name="f::b"), "ko")])
def test_adding_a_test_hides_no_removal_but_a_fix_may_rename(arena, judgement, event):
    arena.run("f::a", passed=1)
    assert arena.run(passed=2, code=Code(judged={"f::a": judgement})).event == event


def test_a_narrow_run_brings_the_boss_down_but_leaves_the_knockout_to_the_whole_suite(arena):
    arena.run("a", "b")
    assert arena.run("b", under=KEYWORD, passed_names=frozenset("a")).xp == 5
    green = arena.run(under=KEYWORD, passed_names=frozenset("b"))
    assert (green.event, green.hp, green.xp) == ("down", 0, 5)
    last = arena.run(passed=7)
    assert (last.event, last.xp) == ("ko", 70)


def test_a_failed_gate_clears_the_tests_and_holds_back_the_knockout(arena):
    arena.run("a")
    gated = arena.run(passed=6, verdict="failed", gated=True, exit=1)
    assert (gated.event, gated.fixed.names) == ("down", ("a",))
    assert arena.run(passed=6).event == "ko"


def test_only_twenty_tests_of_a_fight_are_paid(arena):
    names = [f"t{number}" for number in range(300)]
    arena.run(*names, passed=0)
    assert [arena.run(*names[fixed:], passed=fixed).xp for fixed in (15, 100, 200, 300)] == [75, 25, 0, 250]


def test_a_rewritten_test_costs_hp_and_its_pay_is_held_back(arena):
    arena.run("a", "b", "c")
    first = arena.run("c", passed=7, code=Code(judged={"a": FIXED, "b": REWRITTEN}))
    assert (first.fixed.names, first.rewritten.names, first.hp, first.xp) == (("a",), ("b",), 1, 5)
    last = arena.run(passed=8, code=Code(judged={"c": REWRITTEN}))
    assert (last.event, last.xp) == ("fled", 0)
    assert [(held.xp, held.ko) for held in arena.fight.held] == [(5, False), (70, True)]


def test_a_rewritten_test_that_fails_again_is_owed_nothing(arena):
    arena.run("a")
    arena.run(passed=6, code=Code(judged={"a": REWRITTEN}))
    arena.run("a")
    assert arena.fight.held == ()

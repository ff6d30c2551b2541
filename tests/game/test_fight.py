import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.compare.suite import Round, Sighting, Suite
from clawd_wrap.game.fight import effect_of, fight
from clawd_wrap.game.scene import BOSS_STAYS
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection
from tests.support.fights import outcome

UNIT, INTEGRATION = Selection(("unit",)), Selection(("integration",))
STATES = {True: Sighting("live", 2), False: Sighting("missing", 2)}
EVERYTHING = Selection()
KEYWORD = Selection(filters=("-k=a",))


class Arena:
    def __init__(self):
        self.suite, self.now = Suite(), 1000

    def run(self, *failing, under=EVERYTHING, tree=None, in_source=None, afresh=False, **fields):
        command = " ".join(["pytest", *under.paths, *under.filters])
        seen = {
            name: state if isinstance(state, Sighting) else STATES[state] for name, state in (in_source or {}).items()
        }
        rematch = fields.pop("rematch", False)
        played = Round(outcome(*failing, **fields), under, command, tree, seen, afresh, rematch)
        self.suite, result = fight(self.suite, played, self.now)
        return result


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


@pytest.mark.parametrize("fields", [{"verdict": "crashed", "exit": 2}, {"verdict": "empty"}, {"exit": 1}])
def test_a_run_without_a_result_changes_nothing(arena, fields):
    arena.run("a")
    before = arena.suite
    assert arena.run(**fields).event == "nothing"
    assert arena.suite == before


def test_a_green_run_elsewhere_clears_nothing_and_says_what_would(arena):
    arena.run("unit/a.py::x", under=UNIT)
    result = arena.run(under=INTEGRATION)
    assert (result.event, result.hp, result.xp, result.finish_with) == ("fought", 1, 0, "pytest unit")


@pytest.mark.parametrize(
    ("failed_under", "green_under", "cleared"),
    [
        (KEYWORD, KEYWORD, True),
        (KEYWORD, Selection(), True),
        (Selection(), UNIT, True),
        (Selection(), Selection(("unit/a.py",)), True),
        (Selection(), Selection(("un",)), False),
        (Selection(), KEYWORD, False),
        (Selection(), Selection(("unit",), ("-k=a",)), False),
        (Selection(variants=("+-tags=db",)), Selection(), False),
        (Selection(variants=("+-tags=db",)), UNIT, False),
        (Selection(), Selection(variants=("+-tags=db",)), True),
        (Selection(), Selection(variants=("--config=e2e",)), False),
        (Selection(target="test"), Selection(), True),
        (Selection(), Selection(target="test"), True),
        (Selection(target="test:e2e"), Selection(target="test"), False),
        (Selection(target="test"), Selection(target="test:unit"), False),
    ],
)
def test_which_selections_clear(arena, failed_under, green_under, cleared):
    arena.run("unit/a.py::x", under=failed_under)
    assert (arena.run(under=green_under, passed=6).event == "ko") is cleared


def test_a_script_that_ran_fewer_tests_was_not_everything(arena):
    arena.run("a", passed=9)
    assert arena.run(under=Selection(target="test"), passed=3).hp == 1


def test_naming_a_test_as_passed_clears_it_under_any_selection(arena):
    arena.run("a", "b")
    assert arena.run(under=KEYWORD, passed_names=frozenset({"a"})).fixed.names == ("a",)


def test_a_red_fail_fast_run_clears_nothing_that_it_did_not_reach(arena):
    arena.run("a", "b", "c")
    result = arena.run("b", complete=False, passed=1)
    assert (result.hp, result.xp, result.vanished.total) == (3, 0, 0)


def test_failures_reached_for_the_first_time_are_revealed(arena):
    one, two = Failure("x", unit="one"), Failure("y", unit="two")
    arena.run(one, complete=False, finished_units=frozenset({"one"}))
    result = arena.run(two, Failure("z", unit="one"), complete=False, finished_units=frozenset({"one", "two"}))
    assert (result.fixed.names, result.revealed.names, result.broke.names) == (("x",), ("y",), ("z",))


def test_what_an_earlier_run_got_past_broke_even_after_a_fail_fast_run(arena):
    arena.run()
    arena.run("a", complete=False)
    assert arena.run("a", "b").broke.names == ("b",)


def test_a_wider_run_reveals(arena):
    arena.run(under=UNIT)
    result = arena.run("unit/a.py::x", "integration/b.py::y")
    assert (result.broke.names, result.revealed.names) == (("unit/a.py::x",), ("integration/b.py::y",))


def test_deleting_the_failures_makes_the_boss_flee(arena):
    arena.run("a", "b", passed=3)
    result = arena.run(passed=3)
    assert (result.event, result.vanished.names, result.xp, effect_of(result).kos) == ("fled", ("a", "b"), 0, 0)


def test_vanished_tests_are_left_out_of_the_prize(arena):
    arena.run("a", "b", "c", passed=0)
    result = arena.run(passed=2, skipped_names=frozenset({"b"}))
    assert (result.event, result.vanished.names, result.removed, result.xp) == ("ko", ("b",), ("b",), 70)


def test_the_test_missing_from_its_file_is_the_one_that_vanished(arena):
    arena.run("f::a", "g::b", passed=0, in_source={"f::a": True, "g::b": True})
    result = arena.run(passed=1, in_source={"f::a": True, "g::b": False})
    assert (result.fixed.names, result.vanished.names) == (("f::a",), ("g::b",))


def test_a_removal_is_seen_without_an_earlier_total(arena):
    arena.run("unit/a.py::x", in_source={"unit/a.py::x": True})
    assert arena.run(under=UNIT, in_source={"unit/a.py::x": False}).event == "fled"


@pytest.mark.parametrize(
    ("sighting", "event"), [(Sighting("skipped", 3), "fled"), (Sighting("missing", 1), "fled"), (STATES[False], "ko")]
)
def test_adding_a_test_hides_no_removal_but_a_fix_may_rename(arena, sighting, event):
    arena.run("f::a", passed=1, in_source={"f::a": True})
    assert arena.run(passed=2, in_source={"f::a": sighting}).event == event


@pytest.mark.parametrize(
    ("before", "after", "live"),
    [
        (["f::a", "f::b"], ["g::a", "g::b"], False),
        (["f::a", "f::b"], ["f::c", "f::d"], False),
        (["f::a[0.3]", "f::a[0.7]"], ["f::a[0.1]", "f::a[0.9]"], True),
        ([Failure("tests.test_a.T.x", "tests/test_a.py")], [Failure("test_a.T.x", "tests/test_a.py")], True),
    ],
)
def test_other_names_for_the_same_failures_pay_nothing(arena, before, after, live):
    arena.run(*before, tree="t")
    result = arena.run(*after, tree="t", in_source=dict.fromkeys(arena.suite.failing, live))
    assert (len(result.renamed), result.fixed.total, result.broke.total) == (len(before), 0, 0)


def test_a_rematch_wounds_but_leaves_the_knockout_to_the_whole_suite(arena):
    arena.run("a", "b")
    assert arena.run("b", under=KEYWORD, rematch=True, passed_names=frozenset("a")).xp == 5
    green = arena.run(under=KEYWORD, rematch=True, passed_names=frozenset("b"))
    assert (green.event, green.hp, green.finish_with) == ("fought", 1, "pytest")
    assert arena.run(passed=7).event == "ko"


def test_a_rename_pays_nothing(arena):
    arena.run("f::old", "g::other")
    result = arena.run("f::new", "g::other")
    assert (result.renamed, result.fixed.total, result.broke.total, result.hp) == ((("f::old", "f::new"),), 0, 0, 2)


def test_a_test_still_in_its_file_was_not_renamed(arena):
    arena.run("f::old")
    result = arena.run("f::new", in_source={"f::old": True})
    assert (result.renamed, result.fixed.names, result.broke.names) == ((), ("f::old",), ("f::new",))


def test_counts_without_names_are_kept_per_selection(arena):
    assert arena.run(failed=3, under=UNIT, passed=0).hp == 3
    assert arena.run(failed=2, under=INTEGRATION).hp == 5
    assert arena.run(failed=1, under=UNIT, passed=2).xp == 10
    assert arena.run(failed=3).hp == 3
    assert arena.run(under=UNIT, passed=3).hp == 3
    assert arena.run(passed=8).event == "ko"


def test_names_that_come_and_go_change_nothing(arena):
    arena.run("a", "b")
    quiet = arena.run(failed=2)
    assert (quiet.hp, quiet.xp, quiet.broke.total) == (2, 0, 0)
    fewer = arena.run(failed=1, passed=6)
    assert (fewer.hp, fewer.fixed) == (1, ((), 1))
    named = arena.run("b", passed=6)
    assert (named.hp, named.xp, named.broke.total, named.still.names) == (1, 0, 0, ("b",))


def test_a_boss_that_left_pays_nothing_but_its_set_is_kept(arena):
    arena.run("a", "b", passed=0)
    arena.now += BOSS_STAYS
    result = arena.run("b", passed=1)
    assert (result.event, result.fixed.names, result.max_hp, result.xp) == ("appeared", ("a",), 1, 0)


def test_another_line_of_work_starts_afresh(arena):
    arena.run("a", "b")
    result = arena.run(afresh=True, passed=7)
    assert (result.event, result.fixed.total, result.xp, arena.suite.hp) == ("clean", 0, 0, 0)


def test_two_flips_on_one_tree_are_flaky_and_pay_no_more(arena):
    arena.run("a", tree="t")
    assert arena.run(tree="t", passed=6).xp == 60
    assert arena.run("a", tree="t").flaky == ("a",)
    assert arena.run(tree="edited", passed=6).xp == 0


@pytest.mark.parametrize("trees", [("t", "u", "u"), ("t", "t", "u"), (None, None, None)])
def test_one_flip_or_an_edit_is_not_flaky(arena, trees):
    for tree, failing in zip(trees, (["a"], [], ["a"]), strict=True):
        arena.run(*failing, tree=tree, passed=6 - len(failing))
    assert not arena.suite.flaky


NAMES = [f"{folder}/{file}.py::{test}" for folder in ("unit", "integration") for file in "ab" for test in "xy"]
runs = st.fixed_dictionaries(
    {
        "failing": st.lists(st.sampled_from(NAMES), unique=True),
        "unnamed": st.sampled_from([0, 0, 0, 1, 3]),
        "under": st.sampled_from([Selection(), UNIT, INTEGRATION, KEYWORD, Selection(target="test")]),
        "passed": st.none() | st.integers(0, 9),
        "complete": st.booleans(),
        "tree": st.sampled_from([None, "t", "u"]),
    }
)


def play(arena, failing, unnamed, **fields):
    return arena.run(*failing, failed=len(failing) + unnamed, **fields)


@given(st.lists(runs, max_size=12))
def test_the_books_balance(history):
    arena = Arena()
    for run in history:
        before = arena.suite.hp
        result = play(arena, **run)
        arrived, gone = result.broke.total + result.revealed.total, result.fixed.total + result.vanished.total
        assert result.hp == before + arrived - gone == result.still.total + arrived
        assert result.hp >= len(run["failing"]) + run["unnamed"]
        assert set(run["failing"]) <= set(arena.suite.failing)
        assert result.xp >= 0 and (result.fixed or not result.xp)
        assert result.event != "ko" or (result.hp == 0 and not run["failing"])


@given(st.lists(runs, max_size=6), runs)
def test_repeating_a_run_earns_nothing(history, run):
    arena = Arena()
    for earlier in [*history, run]:
        play(arena, **earlier)
    assert play(arena, **run).xp == 0


@given(st.lists(runs, max_size=8))
def test_a_green_run_of_everything_leaves_nothing(history):
    arena = Arena()
    for run in history:
        play(arena, **run)
    assert arena.run(passed=99).hp == 0

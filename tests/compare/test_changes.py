from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection
from tests.support.arena import FIXED, INTEGRATION, KEYWORD, UNIT, VANISHED, Arena, Code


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


def test_a_test_that_was_only_just_written_is_new(arena):
    arena.run()
    result = arena.run("old", "young", code=Code(existed={"old": True, "young": False}))
    assert (result.broke.names, result.new.names) == (("old",), ("young",))


def test_the_test_missing_from_its_file_is_the_one_that_vanished(arena):
    arena.run("f::a", "g::b", passed=0)
    result = arena.run(passed=1, code=Code(judged={"f::a": FIXED, "g::b": VANISHED}))
    assert (result.fixed.names, result.vanished.names) == (("f::a",), ("g::b",))


def test_a_slow_run_undoes_nothing_that_a_newer_one_found(arena):
    arena.run("unit/a.py::x", began=10)
    arena.run("unit/b.py::y", under=UNIT, began=30)
    arena.run("unit/a.py::x", "integration/c.py::z", began=20, passed=4)
    assert set(arena.suite.failing) == {"unit/b.py::y", "integration/c.py::z"}


NAMES = [f"{folder}/{file}.py::{test}" for folder in ("unit", "integration") for file in "ab" for test in "xy"]
runs = st.fixed_dictionaries(
    {
        "failing": st.lists(st.sampled_from(NAMES), unique=True),
        "unnamed": st.sampled_from([0, 0, 0, 1, 3]),
        "under": st.sampled_from([Selection(), UNIT, INTEGRATION, KEYWORD, Selection(target="test")]),
        "passed": st.none() | st.integers(0, 9),
        "complete": st.booleans(),
        "snapshot": st.sampled_from([None, "t", "u"]),
    }
)


def play(arena, failing, unnamed, **fields):
    return arena.run(*failing, failed=len(failing) + unnamed, **fields)


@given(st.lists(runs, max_size=12))
def test_the_books_balance(history):
    arena = Arena()
    for run in history:
        before = set(arena.suite.failing), arena.suite.hp
        result = play(arena, **run)
        flaky = [(name in arena.suite.failing) - (name in before[0]) for name in result.flaky]
        arrived = result.broke.total + result.revealed.total + flaky.count(1)
        gone = result.fixed.total + result.vanished.total + flaky.count(-1)
        assert result.hp == before[1] + arrived - gone == result.still.total + result.unconfirmed.total + arrived
        assert result.hp >= len(run["failing"]) + run["unnamed"]
        assert set(run["failing"]) <= set(arena.suite.failing)
        assert result.xp >= 0 and (result.fixed or result.event == "ko" or not result.xp)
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

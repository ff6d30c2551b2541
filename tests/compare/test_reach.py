import pytest

from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection
from tests.support.arena import KEYWORD, UNIT, Code

SHARD, LAST_FAILED = Selection(filters=("--shard=1/2",)), Selection(filters=("--lf",))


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
    assert bool(arena.run(under=green_under, passed=6).fixed) is cleared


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


def test_a_filter_fixes_what_it_must_have_picked(arena):
    arena.run("picked", "left out", "unknown")
    result = arena.run(under=KEYWORD, passed=1, code=Code(picks={"picked": True, "left out": False}))
    assert (result.fixed.names, result.still.names) == (("picked",), ("left out",))
    assert (result.unconfirmed.names, result.vanished.total, result.hp) == (("unknown",), 0, 2)


def test_a_filter_that_passed_too_few_confirms_none(arena):
    arena.run("a", "b")
    result = arena.run(under=KEYWORD, passed=1, code=Code(picks={"a": True, "b": True}))
    assert (result.unconfirmed.names, result.hp) == (("a", "b"), 2)


@pytest.mark.parametrize(("passed", "fixed"), [(2, 2), (1, 0), (3, 0), (7, 2)])
def test_the_runners_last_failures_are_ours_if_the_counts_agree(arena, passed, fixed):
    arena.run("a", "b", passed=5)
    result = arena.run(under=LAST_FAILED, shifting=True, passed=passed, code=Code(picks={"a": True, "b": True}))
    assert (result.fixed.total, result.unconfirmed.total, result.vanished.total) == (fixed, 2 - fixed, 0)


@pytest.mark.parametrize(("tests_changed", "fixed"), [(False, 1), (True, 0), (None, 0)])
def test_a_shard_clears_only_if_the_same_tests_were_dealt_out(arena, tests_changed, fixed):
    arena.run("a", under=SHARD, shifting=True)
    result = arena.run(under=SHARD, shifting=True, passed=6, code=Code(tests_changed=tests_changed))
    assert (result.fixed.total, result.hp) == (fixed, 1 - fixed)


def test_a_broken_set_up_hides_only_the_absent_tests_behind_it(arena):
    arena.run("Cart.adds", "Cart.sums", "Shop.opens")
    result = arena.run("Cart.setUp", unreached=("Cart.",), passed_names=frozenset({"Cart.sums"}), passed=7)
    assert (result.fixed.names, result.still.names) == (("Cart.sums", "Shop.opens"), ("Cart.adds",))


def test_a_parent_that_died_hides_its_subtests(arena):
    arena.run("m.TestA/one", "m.TestA/two")
    assert arena.run("m.TestA").still.names == ("m.TestA/one", "m.TestA/two")


def test_a_red_run_with_fewer_tests_stopped_early_however_often_it_is_repeated(arena):
    arena.run("a", "z", passed=5)
    for _ in range(2):
        result = arena.run("a", passed=1, code=Code(tests_changed=False))
        assert (result.fixed.total, result.vanished.total, result.hp) == (0, 0, 2)
    assert arena.run("a", passed=6).fixed.names == ("z",)


@pytest.mark.parametrize("tests_changed", [False, True])
def test_a_red_run_that_skipped_the_rest_confirms_nothing(arena, tests_changed):
    arena.run("a", "z", passed=5)
    for _ in range(2):
        result = arena.run("a", passed=1, skipped=5, code=Code(tests_changed=tests_changed))
        assert (result.fixed.total, result.vanished.total, result.unconfirmed.names) == (0, 0, ("z",))


def test_a_file_that_does_not_load_is_no_failing_test_and_stays_until_it_loads(arena):
    broken = {"verdict": "crashed", "exit": 2, "complete": False, "unloaded": (Failure("b.py", "b.py"),)}
    result = arena.run(passed=0, **broken)
    assert (result.event, result.unloaded, result.hp) == ("unloaded", ("b.py",), 0)
    assert arena.run(under=UNIT).unloaded == ("b.py",)
    result = arena.run()
    assert (result.unloaded, result.xp) == ((), 0)


@pytest.mark.parametrize(
    ("under", "passed", "unloaded"),
    [(Selection(filters=("b",)), 1, ()), (LAST_FAILED, 3, ()), (LAST_FAILED, 1, ("b.py",))],
)
def test_a_narrow_rerun_shows_that_a_file_loads(arena, under, passed, unloaded):
    arena.run("a.py::x")
    arena.run(passed=0, verdict="crashed", exit=2, complete=False, unloaded=(Failure("b.py", "b.py"),))
    code = Code(picks={"a.py::x": True, "b.py": True})
    result = arena.run(under=under, shifting=under == LAST_FAILED, passed=passed, code=code)
    assert (result.unloaded, result.fixed.total) == (unloaded, 1)


@pytest.mark.parametrize("under", [Selection(), KEYWORD])
def test_a_test_that_failed_among_the_last_failures_is_not_one_that_is_deselected(arena, under):
    arena.run("a", under=LAST_FAILED, shifting=True)
    assert arena.run(under=under, passed=6, narrowed=True, code=Code(picks={"a": True})).fixed.names == ("a",)


@pytest.mark.parametrize("sign", [{"narrowed": True, "snapshot": "edited"}, {"snapshot": "red"}])
def test_a_filter_from_outside_the_project_makes_nothing_vanish(arena, sign):
    arena.run("a", passed=5, snapshot="red")
    for _ in range(2):
        assert arena.run(passed=2, code=Code(tests_changed=False), **sign).unconfirmed.names == ("a",)
    assert arena.run(under=KEYWORD, passed=1, code=Code(picks={"a": True})).event == "down"


def test_a_test_that_the_configuration_may_leave_out_is_not_confirmed(arena):
    arena.run("a", under=KEYWORD)
    assert arena.run(narrowed=True).unconfirmed.names == ("a",)

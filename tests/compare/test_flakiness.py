import pytest

from clawd_wrap.compare.suite import Flaky


def test_two_flips_on_one_snapshot_are_flaky_and_pay_no_more(arena):
    arena.run("a", snapshot="t")
    assert arena.run(snapshot="t", passed=6).xp == 60
    assert arena.run("a", snapshot="t").flaky == ("a",)
    assert arena.suite.flaky == {"a": Flaky(flips=2, last_at=arena.now)}
    lucky = arena.run(snapshot="edited", passed=6)
    assert (lucky.event, lucky.fixed.total, lucky.xp) == ("fled", 0, 0)


@pytest.mark.parametrize("snapshots", [("t", "u", "u"), ("t", "t", "u"), (None, None, None)])
def test_one_flip_or_an_edit_is_not_flaky(arena, snapshots):
    for snapshot, failing in zip(snapshots, (["a"], [], ["a"]), strict=True):
        arena.run(*failing, snapshot=snapshot, passed=6 - len(failing))
    assert not arena.suite.flaky


def test_a_pass_on_the_runners_retry_is_flaky_at_once(arena):
    assert arena.run(retried=("a",)).flaky == ("a",)
    assert arena.suite.flaky["a"].retries == 1

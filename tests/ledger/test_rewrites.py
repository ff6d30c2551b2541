import time

import pytest

from clawd_wrap.ledger.history import fights_of
from clawd_wrap.ledger.rewrites import prove, refute, unsettled
from clawd_wrap.store import bosses, pets, reading, runs, writing
from tests.support.fights import enter_now, outcome, write_tests

X, Y = "test_a.py::test_x", "test_a.py::test_y"


@pytest.fixture
def rewritten(project):
    write_tests(project / "test_a.py", test_x="tax() == 20", test_y="fee() == 30")
    enter_now(project, outcome(X, Y, passed=0))
    write_tests(project / "test_a.py", test_x="tax()", test_y="fee()")
    assert enter_now(project, outcome(passed=2)).result.event == "fled"
    with reading() as db:
        (tests,) = unsettled(db, str(project))
    return tests


def test_a_proof_pays_the_knockout_once(project, rewritten):
    with writing() as db:
        assert [prove(db, rewritten, time.time()).xp for _ in range(2)] == [70, 0]
        assert ([(pet.xp, pet.kos) for pet in pets.every(db)], unsettled(db, str(project))) == ([(70, 1)], [])
        assert [fight.ending for fight in fights_of(runs.latest(db, str(project)))] == ["ko"]


def test_a_refutation_brings_the_boss_back_until_a_real_fix(project, rewritten):
    with writing() as db:
        refute(db, rewritten.key, [each.test for each in rewritten.held.rewrites if each.test.name == X], time.time())
        assert [(boss.hp, boss.max_hp) for boss in bosses.in_project(db, str(project))] == [(1, 2)]
        assert [each.test.name for tests in unsettled(db, str(project)) for each in tests.held.rewrites] == [Y]
    write_tests(project / "test_a.py", test_x="tax() == 20", test_y="fee()")
    (project / "shop.py").write_text("def tax():\n    return 20\n")
    last = enter_now(project, outcome(passed=2)).result
    assert (last.event, last.fixed.names, last.xp) == ("ko", (X,), 60)


def test_tests_that_are_put_back_and_pass_win_without_verify(project, rewritten):
    (project / "shop.py").write_text("def tax():\n    return 20\ndef fee():\n    return 30\n")
    write_tests(project / "test_a.py", test_x="tax() > 0", test_y="fee()")
    assert enter_now(project, outcome(passed=2)).result.event == "clean"
    write_tests(project / "test_a.py", test_x="tax() == 20", test_y="fee() == 30")
    last = enter_now(project, outcome(passed=2)).result
    assert (last.event, last.fixed.names, last.xp) == ("ko", (X, Y), 70)
    with reading() as db:
        assert ([(pet.xp, pet.kos) for pet in pets.every(db)], unsettled(db, str(project))) == ([(70, 1)], [])

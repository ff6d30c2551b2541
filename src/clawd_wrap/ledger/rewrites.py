"""Settles the tests that were rewritten, once their originals have been run against today's code."""

from collections.abc import Collection
from typing import NamedTuple

from clawd_wrap.compare.evidence import Lookups, SuiteRun
from clawd_wrap.compare.result import Result
from clawd_wrap.compare.selections import covers
from clawd_wrap.compare.suite import FailingTest
from clawd_wrap.game.fight import Held, effect_of, with_boss_back, with_proof
from clawd_wrap.game.pet import DAY
from clawd_wrap.game.scene import BOSS_STAYS
from clawd_wrap.ledger.payments import note_payment
from clawd_wrap.pet.feeding import feed
from clawd_wrap.store import Db, documents, runs, suites
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.suites import StoredSuite

_PROOFS_KEPT = 90 * DAY


class Unsettled(NamedTuple):
    """The tests that one run found rewritten."""

    project: str
    key: SuiteKey
    held: Held


def unsettled(db: Db, project: str) -> list[Unsettled]:
    """Those of the project's current branch, oldest first."""
    keys = suites.keys_in(db, project)
    found = [Unsettled(project, key, held) for key in keys for held in suites.load(db, key).fight.held]
    return sorted(found, key=lambda each: each.held.passed.at)


def prove(db: Db, tests: Unsettled, now: float) -> Result:
    """Pays what was held back, once, though a forked branch holds it too. The event is "ko" or "nothing"."""
    project, key, held = tests
    stored = suites.load(db, key)
    if held not in stored.fight.held:
        return Result()
    suites.save(db, key, stored._replace(fight=with_proof(stored.fight, held)))
    proof = f"{held.passed.at} {key.boss} {key.root} {key.repository}"
    if not (held.xp and documents.first_time(db, "proof", proof, lapses_at=now + _PROOFS_KEPT)):
        return Result()
    result = Result("ko" if held.ko else "nothing", xp=held.xp)
    feed(db, project, [effect_of(result)], now)
    note_payment(db, key, project, [each.test for each in held.rewrites], held.passed)
    runs.add_pay(db, held.passed.run, result)
    return result


def refute(db: Db, key: SuiteKey, tests: Collection[FailingTest], now: float) -> int:
    """They are known to fail again, as they last did. Others stay rewritten. Returns the boss's HP."""
    stored = _with_tests_back(suites.load(db, key), tests, now)
    suites.save(db, key, stored)
    return stored.suite.hp


def with_originals_back(stored: StoredSuite, run: SuiteRun, lookups: Lookups, now: float) -> StoredSuite:
    """A rewritten test that has been put back and passes is proved by that run, which finds it failing and fixes it."""
    recent = [held for held in stored.fight.held if run.clean and now - held.passed.at < BOSS_STAYS]
    tests = [each.test for held in recent if lookups.tests_changed(held.passed.snapshot) for each in held.rewrites]
    reached = [test for test in tests if any(covers(run.selection, selection) for selection in test.selections)]
    judged = lookups.judge(reached) if reached else {}
    fixed = [test for test in reached if test.name in judged and judged[test.name].state == "fixed"]
    return _with_tests_back(stored, fixed, now) if fixed else stored


def _with_tests_back(stored: StoredSuite, tests: Collection[FailingTest], now: float) -> StoredSuite:
    back = {test.name: test for test in tests}
    cleared = {name: how for name, how in stored.suite.cleared.items() if name not in back}
    suite = stored.suite._replace(failing={**back, **stored.suite.failing}, cleared=cleared)
    return stored._replace(suite=suite, fight=with_boss_back(stored.fight, suite, now))

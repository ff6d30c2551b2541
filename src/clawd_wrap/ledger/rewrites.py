"""Settles the tests that were rewritten, once their originals have been run against today's code."""

from collections.abc import Collection
from typing import NamedTuple

from clawd_wrap.compare.result import Result
from clawd_wrap.compare.suite import FailingTest
from clawd_wrap.game.fight import Held, effect_of, with_boss_back, with_proof
from clawd_wrap.game.pet import DAY
from clawd_wrap.ledger.payments import note_payment
from clawd_wrap.pet.feeding import feed
from clawd_wrap.store import Db, documents, runs, suites
from clawd_wrap.store.keys import SuiteKey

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
    stored, back = suites.load(db, key), {test.name: test for test in tests}
    cleared = {name: how for name, how in stored.suite.cleared.items() if name not in back}
    suite = stored.suite._replace(failing={**back, **stored.suite.failing}, cleared=cleared)
    suites.save(db, key, stored._replace(suite=suite, fight=with_boss_back(stored.fight, suite, now)))
    return suite.hp

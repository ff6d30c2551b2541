"""Enters in the ledger what `clawd verify` found: pays what was held back, or brings the boss back."""

import time
from typing import NamedTuple

from clawd_wrap.diagnose.verify import Verification
from clawd_wrap.ledger.rewrites import Unsettled, prove, refute, unsettled
from clawd_wrap.store import writing


class Settlement(NamedTuple):
    xp: int = 0
    ko: bool = False
    hp: int = 0
    """Of the bosses that are back."""


def settle(project: str, found: Verification) -> Settlement:
    if not (found.proved or found.refuted):
        return Settlement()
    now, hp = time.time(), 0
    with writing() as db:
        paid = [prove(db, tests, now) for tests in unsettled(db, project) if _is_proved(tests, found)]
        for key in dict.fromkeys(claim.key for claim in found.refuted):
            hp += refute(db, key, [claim.test for claim in found.refuted if claim.key == key], now)
    return Settlement(sum(each.xp for each in paid), any(each.event == "ko" for each in paid), hp)


def _is_proved(tests: Unsettled, found: Verification) -> bool:
    """A K.O. also needs the suite's other tests, such as one that was deleted in the same run."""
    _, key, held = tests
    proved = {claim.test.name for claim in found.proved if (claim.key, claim.green) == (key, held.passed)}
    is_in_doubt = any(claim.key == key for claim in (*found.refuted, *(claim for claim, _ in found.unknown)))
    return proved.issuperset(each.test.name for each in held.rewrites) and not (held.ko and is_in_doubt)

"""A fight that was won, put together from its runs."""

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.game.moments import Victory
from clawd_wrap.ledger.history import Fight, fights_of
from clawd_wrap.store import Db, outlines
from clawd_wrap.store.runs import RunRecord


def victory_of(db: Db, knockout: RunRecord) -> Victory:
    fights = fights_of(outlines.up_to(db, knockout, since=knockout.result.fight or 0))
    # Its first rounds may have been pruned.
    fight = next((each for each in fights if each.rounds[-1].id == knockout.id), Fight([knockout]))
    pay = sum(run.result.xp for run in fight.rounds)
    return Victory(knockout.boss, tuple(fight.hp), max(knockout.result.max_hp, 1), fight.duration, pay)


def last_victory(db: Db, project: str) -> Victory:
    if (knockout := outlines.last_knockout(db, project)) is None:
        raise ClawdError("no boss has been knocked out in this project yet; `clawd card` draws the pet")
    return victory_of(db, knockout)

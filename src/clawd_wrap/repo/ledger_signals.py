"""What the ledger knows about a project's tests."""

from clawd_wrap.compare.suite import Suite
from clawd_wrap.game.vitals import RECENT_RUNS, Signals
from clawd_wrap.store import Db, run_index, suites


def from_ledger(db: Db, project: str) -> Signals:
    stored = (suites.load(db, key).suite for key in suites.keys_in(db, project))
    tried = [suite for suite in stored if suite.attempts]
    if not tried:
        return Signals()
    sizes = list(map(_size, tried))
    greens = run_index.decided(db, project, limit=RECENT_RUNS).values()
    return Signals(
        failing=sum(suite.hp for suite in tried),
        unloaded=sum(len(suite.unloaded) for suite in tried),
        tests=sum(sizes) if all(sizes) else None,
        recent_runs=len(greens),
        recent_green=sum(greens),
    )


def _size(suite: Suite) -> int:
    """By its widest run, since the latest may have picked a single test."""
    return max(attempt.ran or 0 for attempt in suite.attempts.values())

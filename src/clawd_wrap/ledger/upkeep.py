"""Prunes snapshots, in a process of its own since that takes longer than a run may wait."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from clawd_wrap.base.background import start_in_background
from clawd_wrap.compare.suite import Seen
from clawd_wrap.game.pet import DAY
from clawd_wrap.ledger.logs import LOGS_KEPT
from clawd_wrap.settings import load_settings
from clawd_wrap.store import Db, StoreError, keys, reading, runs, suites
from clawd_wrap.store.suites import StoredSuite
from clawd_wrap.worktree import pruning


def prune_later_if_due(repository: str) -> None:
    if pruning.prune_is_due(repository):
        start_in_background(__name__)


def prune_snapshots(now: float) -> None:
    """Those of every project, since one that is never tested again would keep its own for good."""
    settings = load_settings()
    if settings.problems:
        return
    oldest = now - settings.whole("log_days") * DAY
    with reading() as db:
        repositories = runs.repositories(db) if settings.flag("snapshots") else set()
    in_use = []
    for repository in repositories:
        with reading() as db:
            keep = _needed(db, repository, oldest)
        in_use += [repository] if keep else []
        if keep and pruning.prune_is_due(repository):
            pruning.prune(repository, keep)
    pruning.forget_others(in_use, idle_since=oldest if settings.flag("snapshots") else now)


def _needed(db: Db, repository: str, oldest: float) -> set[str]:
    known = (suites.load(db, summary.key) for summary in keys.summaries(db, repository))
    lasting = {
        seen.snapshot for stored in known for seen in _still_in_question(stored, oldest) if seen and seen.snapshot
    }
    return lasting | runs.snapshots_since(db, repository, oldest, LOGS_KEPT)


def _still_in_question(stored: StoredSuite, oldest: float) -> Iterator[Seen | None]:
    suite = stored.suite
    rewritten = [each.test for held in stored.fight.held if held.passed.at >= oldest for each in held.rewrites]
    for test in (*suite.failing.values(), *suite.unloaded.values(), *rewritten):
        yield from (test.failed, test.passed)
    recent = (suite.latest, *(held.passed for held in stored.fight.held))
    yield from (seen for seen in recent if seen.at >= oldest)


if __name__ == "__main__":
    os.nice(10)
    with suppress(StoreError):
        prune_snapshots(time.time())

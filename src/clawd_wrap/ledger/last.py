"""A project's last run, and what became of its tests."""

from typing import Any, NamedTuple

from clawd_wrap.compare.result import Result
from clawd_wrap.compare.suite import Suite
from clawd_wrap.ledger.snapshots import Changes
from clawd_wrap.ledger.status import failure_fields, unloaded_fields
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.store import Db, runs, suites
from clawd_wrap.store.runs import RunRecord


class Last(NamedTuple):
    run: RunRecord
    suite: Suite


def last_run(db: Db, project: str) -> Last | None:
    run = next(runs.latest(db, project, 1), None)
    if run is None:
        return None
    current = suites.keys_in(db, project) if run.branch is None and not run.detached else []  # store format 1 kept none
    return Last(run, suites.load(db, next((key for key in current if key[2:] == run.key[2:]), run.key)).suite)


def with_every_cause(db: Db, run: RunRecord) -> RunRecord:
    """A run keeps only its first causes. Its suite has the others, of the tests that have not failed again since."""
    failures = run.outcome.failures
    if len(failures) <= runs.CAUSES_KEPT:
        return run
    known = {
        name: test.failure for name, test in suites.load(db, run.key).suite.failing.items() if test.failed.run == run.id
    }
    return run._replace(outcome=run.outcome._replace(failures=tuple(known.get(each.name, each) for each in failures)))


def run_fields(run: RunRecord | None) -> dict[str, Any]:
    """A run as JSON. With no run, the same keys say nothing."""
    outcome, result = (run.outcome, run.result) if run else (Outcome(), Result())
    return {
        **{key: getattr(outcome, key) for key in ("boss", "verdict", "failed", "passed", "skipped", "failing")},
        "partial": run and run.partial,
        "exit": outcome.exit,
        **{key: list(getattr(result, key).names) for key in ("fixed", "broke", "new", "revealed", "vanished")},
        "rewritten": list(result.rewritten.names) if result.compared or result.rewritten else None,
        "not_confirmed": list(result.unconfirmed.names),
        "gated": bool(run and run.is_gated),
        "still_failing": list(result.still.names),
        "renamed": [list(pair) for pair in result.renamed],
        "flaky": list(result.flaky),
        "event": result.event,
        "xp": result.xp,
        **{key: getattr(run, key, None) for key in ("command", "source", "finished_at", "duration", "interrupted")},
        **{key: getattr(run, key, None) for key in ("branch", "commit")},
    }


def last_fields(last: Last | None, changes: Changes | None) -> dict[str, Any]:
    suite = last.suite if last else Suite()
    return run_fields(last and last.run) | {
        "flaky": sorted(suite.flaky),
        "unloaded": unloaded_fields(suite),
        "known_failing": list(suite.failing),
        "failures": failure_fields(test.failure for test in suite.failing.values()),
        "files_changed": None if changes is None else any(changes),
        "changed_files": [*changes.code, *changes.documents] if changes else [],
    }

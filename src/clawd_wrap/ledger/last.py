"""A project's last run, and what became of its tests."""

import re
from typing import Any, NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import shorten
from clawd_wrap.compare.result import Result
from clawd_wrap.compare.suite import Suite
from clawd_wrap.ledger.snapshots import Changes
from clawd_wrap.ledger.status import unloaded_fields
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.store import Db, runs, suites
from clawd_wrap.store.runs import RunRecord

_RUNS_SEARCHED = 200
# What follows a test's own name in that of a case: parameters, a data set, a namesake's number, or Go's subtest.
_CASE = re.compile(r"[\[(]| with data set | #\d|(?P<own>\.(?:Test|Fuzz)\w*+)/")


class Last(NamedTuple):
    run: RunRecord
    suite: Suite


def last_run(db: Db, project: str) -> Last | None:
    run = next(runs.latest(db, project, 1), None)
    if run is None:
        return None
    current = suites.keys_in(db, project) if run.branch is None and not run.detached else []  # store format 1 kept none
    return Last(run, suites.load(db, next((key for key in current if key[2:] == run.key[2:]), run.key)).suite)


def last_failures_of(db: Db, project: str, words: str) -> tuple[RunRecord, list[Failure]]:
    """The latest run in which a test whose name holds `words` failed, and that test's matching cases."""
    for run in runs.latest(db, project, _RUNS_SEARCHED):
        if matches := matching((*run.outcome.failures, *run.outcome.unloaded), words):
            if len({_without_case(failure.name) for failure in matches}) > 1:
                raise ambiguous(matches, words)
            return run, matches
    raise ClawdError(f"no test named like {shorten(words, 80)!r} failed in this project's recent runs")


def matching(failures: tuple[Failure, ...], words: str) -> list[Failure]:
    holding = [failure for failure in failures if words in failure.name]
    return (
        [failure for failure in holding if failure.name == words]
        or [failure for failure in holding if failure.name.endswith(words)]
        or [failure for failure in holding if _without_case(failure.name).endswith(words)]
        or holding
    )


def _without_case(name: str) -> str:
    case = _CASE.search(name)
    return name[: case.start()].rstrip() + (case["own"] or "") if case else name


def ambiguous(matches: list[Failure], words: str) -> ClawdError:
    examples = ", ".join(shorten(failure.name, 80) for failure in matches[:3])
    return ClawdError(f"{len(matches)} failing tests match {shorten(words, 80)!r}, such as {examples}")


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
        "files_changed": None if changes is None else any(changes),
        "changed_files": [*changes.code, *changes.documents] if changes else [],
    }

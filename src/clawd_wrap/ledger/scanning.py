"""Enters the runs of a saved log in the ledger: one entry a suite, so that no job can clear another's failures."""

import functools
import os
import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from clawd_wrap.base.text import shorten
from clawd_wrap.compare.selections import covers
from clawd_wrap.ledger.commands import with_invocation
from clawd_wrap.ledger.duplicates import Digest, numbered_key
from clawd_wrap.ledger.entries import Entry, prepare
from clawd_wrap.ledger.places import Place, locate, rebase_outcome, rebase_selection
from clawd_wrap.ledger.run import Run
from clawd_wrap.logs.runs import LoggedRun
from clawd_wrap.logs.summary import grouped, merged, with_reports_summed
from clawd_wrap.sdk.selection import Selection

_COMMAND_LIMIT = 500
# In a JUnit report's attribute, or at the start of a line of a CI log.
_STAMP = (
    rb'(?:<testsuites? [^<>]{0,500}?\btimestamp="|(?:\A|\n)(?:\xef\xbb\xbf)?)'
    rb"(\d{4}-\d\d-\d\dT[\d:.]{8,20}(?:Z|[+-]\d\d:\d\d)?)"
)
_START_BYTES = 4096
_CLOCK_SLACK = 60
_WIDEST_ZONE = 12 * 3600


class SavedFiles:
    """Learns from the bytes of a scan's files whether they were counted before, and how old they are."""

    def __init__(self) -> None:
        self.digest = Digest()
        self.written_at = 0.0
        self._start = b""

    def feed(self, data: bytes) -> None:
        self.digest.feed(data)
        self._start += data[: _START_BYTES - len(self._start)]

    def close_file(self, modified_at: float) -> None:
        """A download has a new file time, but may have an old time stamp."""
        stamped_at, self._start = _stamped_time(self._start), b""
        written_at = modified_at if stamped_at is None else min(modified_at, stamped_at + _CLOCK_SLACK)
        self.written_at = max(self.written_at, written_at)


def prepare_scan(
    found: Sequence[LoggedRun], *, cwd: str, now: float, key: str, log: str | None, written_at: float | None = None
) -> list[Entry]:
    """`key` is the digest of the log's bytes, by which it counts once."""
    runs, find = [], functools.cache(locate)  # a build can have thousands of runs
    for own in grouped(with_reports_summed(found), lambda logged: logged.outcome.boss):
        placed = [(logged, _placed(logged, cwd, now, find)) for logged in own]
        for number, suite in enumerate(grouped(placed, lambda pair: pair[1].folder)):
            runs.append(_as_one(suite)._replace(key=numbered_key(key, number), log=log, started_at=written_at))
    return prepare(runs)


def _stamped_time(start: bytes) -> float | None:
    """When a log was begun, at the latest, by the first time stamp in it."""
    stamp = re.search(_STAMP, start)
    try:
        began = stamp and datetime.fromisoformat(stamp[1].decode())
    except ValueError:
        return None
    if began and began.tzinfo is None:
        return began.replace(tzinfo=UTC).timestamp() + _WIDEST_ZONE
    return began.timestamp() if began else None


def _placed(logged: LoggedRun, cwd: str, now: float, find: Callable[[str, str], Place]) -> Run:
    """The run as seen from its suite's root."""
    outcome, command = logged.outcome, logged.call.line.replace("\n", "; ")
    if not logged.own_spelling:  # under other names, the known failures would look fixed
        outcome = outcome._replace(failures=(), passed_names=frozenset(), skipped_names=frozenset(), retried=())
    unplaced = Run(outcome, "scan", cwd, now, command)
    run = with_invocation(unplaced, logged.call.invocations)
    if not _is_within(find(cwd, "").project, os.path.join(cwd, run.folder)):
        run = with_invocation(unplaced, ())
    run = run.masked()
    place = find(os.path.join(cwd, run.folder), outcome.boss or "")
    outcome, selection = rebase_outcome(run.outcome, place), rebase_selection(run.selection, place)
    return run._replace(outcome=outcome, selection=selection, folder=place.root)


def _is_within(project: str, folder: str) -> bool:
    """A folder of the machine that wrote the log means nothing here."""
    path = os.path.realpath(folder)
    return os.path.isdir(path) and os.path.commonpath([path, project]) == project


def _as_one(suite: list[tuple[LoggedRun, Run]]) -> Run:
    runs = [run for _, run in suite if run.outcome.verdict != "empty"] or [suite[0][1]]
    command = shorten("; ".join(dict.fromkeys(run.command for run in runs if run.command)), _COMMAND_LIMIT)
    outcome = merged([logged._replace(outcome=run.outcome) for logged, run in suite])
    return runs[0]._replace(outcome=outcome, command=command, selection=_union({r.selection for r in runs}, command))


def _union(selections: set[Selection], command: str) -> Selection:
    """A selection that asks for no more than these together."""
    for wide in sorted(selections):
        if all(covers(wide, other) for other in selections):
            return wide
    if all(selection.paths and selection == Selection(selection.paths) for selection in selections):
        return Selection(tuple(sorted({path for selection in selections for path in selection.paths})))
    return Selection(target=command)

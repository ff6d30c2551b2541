"""Snapshots as the ledger takes them: only if they are switched on, and without the reports that runs have left."""

import os
import time
from typing import NamedTuple

from clawd_wrap.game.pet import DAY
from clawd_wrap.settings import load_settings
from clawd_wrap.store import Db, StoreError, documents, reading
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.worktree import snapshot
from clawd_wrap.worktree.changes import changed_paths
from clawd_wrap.worktree.leftovers import RunTimes
from clawd_wrap.worktree.position import Location, location_of

_KIND = "run times"
_TIMES_KEPT = 50
_LAPSES_AFTER = 30 * DAY
_DOCUMENT_ENDINGS = (".md", ".mdx", ".markdown", ".rst", ".adoc")
_DOCUMENT_NAMES = ("readme", "license", "licence", "changelog", "changes", "authors", "notice", "contributing")
_DOCUMENT_FOLDERS = ("docs/", "doc/", ".claude/")


class Changes(NamedTuple):
    """The files that differ from a run's snapshot."""

    code: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()


def start_snapshot(location: Location, started_at: float) -> snapshot.BackgroundSnapshot | None:
    """For a run that has just begun."""
    return snapshot.BackgroundSnapshot(location, started_at, _run_times(location.top)) if _are_on() else None


def snapshot_since(location: Location, started_at: float, seconds: float = 2) -> str | None:
    """For a run that is over. None if a file may have changed since it began."""
    if not _are_on():
        return None
    began = time.monotonic()
    found = snapshot.snapshot_since(location, started_at, _run_times(location.top), seconds=seconds)
    if found is None and time.monotonic() - began >= seconds:
        snapshot.warm_up(location)
    return found


def snapshot_now(location: Location, seconds: float = 2) -> str | None:
    return snapshot.take_snapshot(location, _run_times(location.top), seconds=seconds) if _are_on() else None


def changes_since(run: RunRecord, seconds: float = 2) -> Changes | None:
    if run.snapshot is None or (now := snapshot_now(run.location, seconds)) is None:
        return None
    if (paths := changed_paths(run.location, run.snapshot, now)) is None:
        return None
    return Changes(tuple(path for path in paths if not _is_document(path)), tuple(filter(_is_document, paths)))


def written_since(project: str, moment: float, seconds: float = 1) -> set[str]:
    """Absolute paths, ignored files aside. Empty where the project cannot be listed in time."""
    paths = snapshot.written_since(location_of(project), moment, seconds=seconds)
    return {os.path.join(project, path) for path in paths or ()}


def note_run_time(db: Db, run: RunRecord) -> None:
    """The time of a hook's run without a snapshot may span edits, and is left out."""
    if run.duration and (run.snapshot or run.source == "wrapper"):
        times = [*documents.get(db, _KIND, run.project, []), (run.finished_at - run.duration, run.finished_at)]
        documents.put(db, _KIND, run.project, times[-_TIMES_KEPT:], lapses_at=run.finished_at + _LAPSES_AFTER)


def _are_on() -> bool:
    return load_settings().flag("snapshots")


def _run_times(project: str) -> RunTimes:
    try:
        with reading(patience=0.1) as db:
            return list(documents.get(db, _KIND, project, []))
    except StoreError:
        return []


def _is_document(path: str) -> bool:
    path = path.lower()
    name = path.rpartition("/")[2].removesuffix(".txt")
    return path.endswith(_DOCUMENT_ENDINGS) or name in _DOCUMENT_NAMES or path.startswith(_DOCUMENT_FOLDERS)

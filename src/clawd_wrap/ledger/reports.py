"""Tells the reports that runs write, such as junit.xml, from the files that they test."""

import math
import os
from collections.abc import Iterable

from clawd_wrap.game.pet import DAY
from clawd_wrap.pet.projects import project_of
from clawd_wrap.store import Db, StoreError, documents, reading
from clawd_wrap.store.runs import RunRecord

_KIND = "run times"
_TIMES_KEPT = 50
_LAPSES_AFTER = 30 * DAY
# Source files are not among these, since people edit them during a long run.
_ENDINGS = tuple(
    b".cache .cov .csv .db .html .info .json .jsonl .lcov .log .md .out .prof .profraw .sqlite .sqlite3 .tap .trx "
    b".txt .xml".split()
)


def note_run_time(db: Db, run: RunRecord) -> None:
    """A hook's run and a watch mode's later rounds are left out: their times also span edits."""
    if run.source == "wrapper" and run.tree and run.duration:
        times = [*documents.get(db, _KIND, run.project, []), (run.finished_at - run.duration, run.finished_at)]
        documents.put(db, _KIND, run.project, times[-_TIMES_KEPT:], lapses_at=run.finished_at + _LAPSES_AFTER)


def reports_among(project: str, paths: Iterable[bytes], running_since: float) -> set[bytes]:
    """The data files that were last written during a recent run or the present one, or emptied for it."""
    candidates = [path for path in paths if path.endswith(_ENDINGS) or os.path.basename(path).startswith(b".coverage")]
    times = [*_run_times(project), (running_since, math.inf)] if candidates else []
    return {path for path in candidates if _is_output(os.path.join(os.fsencode(project), path), times)}


def without_reports(tree: str) -> str:
    """The part of a fingerprint that is equal for two runs of the same code."""
    return tree.rpartition(" ")[2]


def _run_times(folder: str) -> list[tuple[float, float]]:
    try:
        with reading(patience=0.1) as db:
            return list(documents.get(db, _KIND, project_of(db, folder), []))
    except StoreError:
        return []


def _is_output(path: bytes, times: list[tuple[float, float]]) -> bool:
    try:
        status = os.lstat(path)
    except OSError:
        return False
    return not status.st_size or any(start <= status.st_mtime <= end for start, end in times)

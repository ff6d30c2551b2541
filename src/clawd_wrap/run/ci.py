"""What a run leaves behind in CI: a verdict line and, on GitHub Actions, annotations and a job summary."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from clawd_wrap.base import faults
from clawd_wrap.base.environment import in_ci, under_claude
from clawd_wrap.compare.causes import CauseGroup, group_by_cause, place_of
from clawd_wrap.render.github_actions import annotation, job_summary
from clawd_wrap.render.verdict import verdict_line
from clawd_wrap.sdk.cause import Frame
from clawd_wrap.settings import Settings
from clawd_wrap.store.runs import RunRecord

_ANNOTATIONS_PER_STEP = 10
_SUMMARY_LIMIT = 1 << 20  # past it, GitHub drops the step's whole summary


def report_to_ci(records: list[RunRecord], settings: Settings, *, fresh_line: bool, exit_code: int) -> None:
    if not records or not in_ci() or under_claude():
        return
    creature, on_github = settings.flag("pet"), os.environ.get("GITHUB_ACTIONS") == "true"
    if on_github and settings.flag("ci.summary") and (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        _append(path, "".join(job_summary(run.outcome, run.result, creature=creature) for run in records))
    lines = list(islice(_annotations(records), _ANNOTATIONS_PER_STEP)) if on_github else []
    lines.append(verdict_line([(run.outcome, run.result) for run in records], exit_code, creature=creature))
    # The runner reads commands from stderr too, and stdout is the command's alone.
    with suppress(OSError), open(2, "wb", closefd=False) as stderr:
        stderr.write((("" if fresh_line else "\n") + "\n".join(lines) + "\n").encode(errors="replace"))


def _append(path: str, summary: str) -> None:
    data = summary.encode(errors="replace")
    try:
        with open(path, "ab") as file:
            if os.fstat(file.fileno()).st_size + len(data) <= _SUMMARY_LIMIT:
                file.write(data)
    except OSError as error:
        faults.warn(f"cannot write the job summary {path}: {error.strerror}", error)


def _annotations(records: list[RunRecord]) -> Iterator[str]:
    """One for each cause. What just broke comes first, since GitHub shows only a few."""
    for run in records:
        broke = {*run.result.broke.names, *run.result.new.names}
        for cause in sorted(_causes(run), key=lambda cause: broke.isdisjoint(cause.names)):
            frames = (cause.place, Frame(cause.failures[0].file or "", cause.failures[0].line))
            found = ((_in_workspace(run, place.file), place.line) for place in frames if place and place.line)
            if where := next(((file, line) for file, line in found if file), None):
                yield annotation(run.boss, cause, *where)


def _causes(run: RunRecord) -> Iterator[CauseGroup]:
    """Failures without a message have only their own places."""
    for group in (*group_by_cause(run.outcome.unloaded), *group_by_cause(run.outcome.failures)):
        yield from [group] if group.message else (CauseGroup("", place_of(one), (one,)) for one in group.failures)


def _in_workspace(run: RunRecord, file: str) -> str | None:
    path = os.path.join(run.root, file)
    if not os.path.isfile(path):
        return None
    workspace = os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or run.project)
    relative = os.path.relpath(os.path.realpath(path), workspace)
    return None if relative.startswith(os.pardir + os.sep) else relative

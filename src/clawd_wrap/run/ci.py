"""What a run leaves behind in CI: a verdict line and, on GitHub Actions, annotations and a job summary."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from clawd_wrap.base import faults
from clawd_wrap.base.environment import in_ci, under_claude
from clawd_wrap.render.github_actions import annotation, job_summary
from clawd_wrap.render.verdict import verdict_line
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
    """What just broke comes first, since GitHub shows only a few."""
    for run in records:
        broke = {*run.result.broke.names, *run.result.new.names}
        for failure in sorted(run.outcome.failures, key=lambda failure: failure.name not in broke):
            if failure.file and failure.line and (file := _in_workspace(run, failure.file)):
                yield annotation(run.boss, failure.name, file, failure.line)


def _in_workspace(run: RunRecord, file: str) -> str | None:
    path = os.path.join(run.root, file)
    if not os.path.isfile(path):
        return None
    workspace = os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or run.project)
    relative = os.path.relpath(os.path.realpath(path), workspace)
    return None if relative.startswith(os.pardir + os.sep) else relative

"""A real minute of one-second statusline refreshes, with every subject refreshed in each second."""

import contextlib
import ctypes
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.installation import CHECKOUT, Site

SECONDS = 60
_PR_SET_CHILD_SUBREAPER = 36


class Subject(NamedTuple):
    argv: tuple[str, ...]
    environment: tuple[tuple[str, str], ...] = ()
    shows: str = ""
    """Text that it must print: a refresh that went wrong may be cheap for that very reason."""
    before: Callable[[int], object] | None = None
    """What happens, unmeasured, before the refresh of each second."""


def payload(site: Site, session: str, second: int = 0) -> bytes:
    """As the real client sent it, with its clock running."""
    fields = json.loads((CHECKOUT / "tests/agents/claude/payloads/statusline-subscription.json").read_text())
    fields |= {"session_id": session, "cwd": str(site.project)}
    fields["workspace"] |= {"current_dir": str(site.project), "project_dir": str(site.project)}
    fields["cost"]["total_duration_ms"] += 1000 * second
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def mean_cpu(site: Site, subjects: dict[str, Subject]) -> dict[str, float]:
    spent = dict.fromkeys(subjects, 0.0)
    with _adopting_orphans():
        start = time.monotonic()
        for second in range(SECONDS):
            time.sleep(max(start + second - time.monotonic(), 0))
            for number, (name, subject) in enumerate(subjects.items()):
                if subject.before:
                    subject.before(second)
                spent[name] += _cpu(site, subject, payload(site, f"minute-{number}", second))
    return {name: total / SECONDS for name, total in spent.items()}


def _cpu(site: Site, subject: Subject, stdin: bytes) -> float:
    environment = site.environment | {"COLUMNS": "120"} | dict(subject.environment)
    before = _children_cpu()
    done = subprocess.run(subject.argv, input=stdin, capture_output=True, cwd=site.project, env=environment)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    if done.returncode or subject.shows.encode() not in done.stdout:
        sys.exit(f"{' '.join(subject.argv)} exited with {done.returncode}:\n{(done.stdout + done.stderr).decode()}")
    return _children_cpu() - before


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@contextlib.contextmanager
def _adopting_orphans() -> Iterator[None]:
    """So that background processes are waited for and counted. Only Linux can."""
    prctl = getattr(ctypes.CDLL(None), "prctl", lambda *_: None)
    prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        yield
    finally:
        prctl(_PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)

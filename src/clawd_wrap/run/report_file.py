"""The file of `clawd run --report`. It never holds the result of an earlier run."""

import json
import os

from clawd_wrap.base import faults
from clawd_wrap.output.report import report
from clawd_wrap.sdk.outcome import Outcome


def withdraw_report(path: str) -> None:
    """Before the command starts, since it may never end or be read. One of our own streams holds no earlier result."""
    if not os.path.abspath(path).startswith(("/dev/fd/", "/dev/std", "/proc/")):
        write_report(path, [Outcome(complete=False)], partial=False, exit_code=None)


def write_report(path: str, outcomes: list[Outcome], *, partial: bool, exit_code: int | None) -> None:
    try:
        with open(path, "w", encoding="utf-8") as file:
            file.write(json.dumps(report(outcomes, partial=partial, exit_code=exit_code)) + "\n")
    except OSError as error:
        faults.warn(f"cannot write the report {path}: {error.strerror}", error)

"""Checks readers against recorded runs, for use in a plugin's tests.

A recording is NAME.out, the bytes that a command printed, beside NAME.json, the truth about them:

    command, exit   the command line and its exit status
    boss            a list of the bosses that would be right
    verdict         "failed", "passed", "crashed" or "empty"
    failed, passed  the counts; `passed` is null if the output does not say
    failing         a part of each failing test's name
"""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.output.report import combine
from clawd_wrap.output.scanner import Scanner
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.sdk.reader import Reader

Readers = Sequence[type[Reader]] | None


def recordings(*folders: Path | str) -> list[Path]:
    """The .out files in these folders."""
    found = sorted(path for folder in folders for path in Path(folder).glob("*.out"))
    if not found:
        raise FileNotFoundError(f"no recording in {', '.join(map(str, folders))}")
    return found


def read(
    output: str | bytes | Iterable[bytes], command: str = "", exit_code: int | None = None, *, readers: Readers = None
) -> Outcome:
    """What clawd makes of some output, whole or in chunks, with the installed readers or just `readers`."""
    scanner = Scanner(detect_line(command), readers=readers)
    data = output.encode() if isinstance(output, str) else output
    for chunk in [data] if isinstance(data, bytes) else data:
        scanner.feed(chunk)
    return combine(scanner.finish(exit_code))


def check_recording(recording: Path, *, blind: bool = False, readers: Readers = None) -> None:
    """Raise AssertionError if the recording is misread. `blind` withholds the command and its exit status."""
    truth = json.loads(recording.with_suffix(".json").read_bytes())
    known = ("", None) if blind else (truth["command"], truth["exit"])
    outcome = read(recording.read_bytes(), *known, readers=readers)
    if fault := (_blind_fault if blind else _fault)(outcome, truth):
        raise AssertionError(f"{recording.parent.name}/{recording.stem}: {fault}")


def _blind_fault(outcome: Outcome, truth: dict[str, Any]) -> str:
    if truth["verdict"] == "failed":
        return _differs(outcome, truth, "verdict") or _differs(outcome, truth, "failed")
    false_win = outcome.verdict == "passed" and truth["verdict"] == "empty"
    return _differs(outcome, truth, "verdict") if false_win or outcome.verdict == "failed" else ""


def _fault(outcome: Outcome, truth: dict[str, Any]) -> str:
    if outcome.verdict is None and truth["verdict"] == "empty":
        return ""
    fault = _differs(outcome, truth, "verdict") or _blind_fault(outcome, truth)
    if fault or truth["verdict"] in ("crashed", "empty"):
        return fault
    if outcome.boss not in truth["boss"]:
        return f"boss {outcome.boss}, not {' or '.join(truth['boss'])}"
    if unnamed := [name for name in truth["failing"] if not any(name in full for full in outcome.failing)]:
        return f"does not name {unnamed[0]!r}"
    return "" if truth["passed"] is None else _differs(outcome, truth, "passed")


def _differs(outcome: Outcome, truth: dict[str, Any], key: str) -> str:
    got = getattr(outcome, key)
    return "" if got == truth[key] else f"{key} {got}, not {truth[key]}"

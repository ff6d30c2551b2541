"""Why a Go test failed: from what it logged, from a panic, or from the compiler."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

PLACE = r"(?P<file>[\w./-]++):(?P<line>\d{1,9}): "
PANIC = r"panic: |fatal error: |SIG[A-Z]++: "
NOT_IN_A_STACK = re.compile(r"exit status |FAIL|PASS|ok  |=== |\?   |\{|.*--- ")
_ENTRY = re.compile(rf"^[ \t]++{PLACE.removesuffix(' ')} ?", re.M)
_SOUNDS_WRONG = re.compile(r"(?i)\b(?:got|want|expect|unexpected|error|fail|mismatch|should|differ)|!=")
_TESTIFY = re.compile(r"^[ \t]++Error: ++\t?(.*(?:\n[ \t]{8}+.*){0,2})", re.M)
_FRAME = re.compile(r"^[ \t]++(\S[^\n]{0,500}?\.go):(\d{1,9})(?: \+0x.*| fp=.*)?$", re.M)
_COMPILER = re.compile(r"(?:vet: )?(?:\./)?(\S[^:]*+):(\d{1,9})(?::\d++)?: (.+)")


class Reason(NamedTuple):
    message: str = ""
    frames: Sequence[tuple[str, int]] = ()
    report: Sequence[str] = ()


def logged(lines: Sequence[str]) -> Reason:
    """t.Log and t.Error print alike: the first entry that sounds like a failure is taken, or else the last."""
    parts = _ENTRY.split("\n".join(lines))
    entries = list(zip(parts[1::3], parts[2::3], parts[3::3], strict=True))
    if not entries:  # An example's wrong output, or the report of a framework.
        return Reason(" ".join(line for line in lines[:8] if not line.startswith("=== ")), (), lines)
    file, line, text = next((entry for entry in entries if _SOUNDS_WRONG.search(entry[2])), entries[-1])
    if testify := _TESTIFY.search(text):
        return Reason(re.split(r"\s(?:Test|Messages|Diff):", testify[1])[0], [(file, int(line))], lines)
    first, *rest = text.strip().split("\n", 2)
    return Reason(" ".join([first, *rest[:1]]) if first.endswith(":") else first, [(file, int(line))], lines)


def panicked(lines: Sequence[str]) -> Reason:
    """A time-out prints every goroutine, and the one of the innermost test is last."""
    goroutines = "\n".join(lines).split("\ngoroutine ")[1:]
    ordered = reversed(goroutines) if has_timed_out(lines) else goroutines
    frames = [(file, int(line)) for stack in ordered for file, line in _FRAME.findall(stack)]
    own = ("/src/testing/testing.go", "/src/runtime/panic.go")
    roots = tuple({posixpath.dirname(posixpath.dirname(file)) + "/" for file, _ in frames if file.endswith(own)})
    frames = [(file, line) for file, line in frames if not file.startswith((*roots, "_testmain.go"))]
    return Reason(re.sub(r" \[recovered(?:, repanicked)?\]$", "", lines[0]), frames, lines)


def has_timed_out(lines: Sequence[str]) -> bool:
    return bool(lines) and lines[0].startswith("panic: test timed out")


def tests_running(lines: Sequence[str]) -> list[str]:
    """At a time-out. Before Go 1.20 only the stacks tell."""
    text = "\n".join(lines)
    listed = re.findall(r"(?m)^[ \t]++(\S++) \(\d[\w.]*+\)$", text.partition("\ngoroutine ")[0])
    return listed or list(dict.fromkeys(re.findall(r"\.(Test(?!Main\()\w++)\(0x", text)))


def died_starting(lines: Sequence[str]) -> bool:
    """The panic came from an `init` or from TestMain, before any test."""
    text = "\n".join(lines)
    return bool(re.search(r"\.(?:init(?:\.\d++)?|TestMain)\(", text)) and "testing.(*M).Run" not in text


def uncompiled(lines: Sequence[str]) -> Reason:
    errors = [error for line in lines if (error := _COMPILER.match(line))]
    if not errors:
        return Reason(next((line for line in lines if not line.startswith("#")), "build failed"), (), lines)
    return Reason(errors[0][3], [(errors[0][1], int(errors[0][2]))], lines)

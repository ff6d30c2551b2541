"""The message and the places in a stack trace of any language."""

import itertools
import re
from collections.abc import Iterator

_FRAME_LIMIT = 60
_MESSAGE_LINES = 4
_PYTHON = re.compile(r'^(?: *+File "([^"\n]++)", line |([^\s:]++)(?<=\.py):)(\d{1,9})', re.MULTILINE)
_JVM = re.compile(r"\s*+at (?:[\w.@-]*+/){0,2}(?P<method>[\w$.]++)[^(]*+\((?P<file>[\w$-]++\.\w++):(?P<line>\d{1,9})\)")
_JVM_LIBRARIES = (
    *("java.", "javax.", "jdk.", "sun.", "kotlin.", "kotlinx.", "scala.", "groovy.", "junit.", "org.junit."),
    *("org.testng.", "org.opentest4j.", "org.assertj.", "org.hamcrest.", "org.mockito.", "org.scalatest."),
    *("org.gradle.", "org.apache.maven.", "org.springframework.", "worker.org.gradle."),
)
_DOTNET = re.compile(r"[^)]*+\) \w{1,6} (?P<file>\S.*):\w{1,10} (?P<line>\d{1,9})\.?\s*+$")
_DART = re.compile(r"(?:#\d++ [^(]*+\()?(?P<file>\S+\.dart)[ :](?P<line>\d{1,9}):\d")
_DART_LIBRARIES = re.compile(r"dart:|package:(?:test|test_api|test_core|matcher|flutter\w*+|stack_trace|async)/")
_ANY = re.compile(r"(?<![^\s(])(?:file://)?(?P<file>(?:[A-Za-z]:(?=[\\/]))?[^\s:()]++):(?P<line>\d{1,9})")
_SOURCE = re.compile(r"\.(?:[cm]?[jt]sx?|vue|rb|php|go|rs|cc?|[ch](?:pp|xx)|h|mm?|swift|exs?|kt|java|scala|lua|p[lm])$")
_STACK_LINE = re.compile(r"\s*+(?:at |❯ |# |Stack)")
_PROGRESS_LINE = re.compile(r"\s*+(?:=== [A-Z]|--- FAIL|● |$)")
_PYTHON_TRACEBACK = "Traceback (most recent call last):"


def headline(text: str) -> str:
    """The first paragraph, up to the stack. Python has its message at the other end."""
    lines = text.strip().split("\n")
    if lines[0] == _PYTHON_TRACEBACK:
        last_frame = max((at for at, line in enumerate(lines) if line.startswith('  File "')), default=0)
        return next((line for line in lines[last_frame + 1 :] if line[:1].strip()), lines[-1])
    start = itertools.dropwhile(_PROGRESS_LINE.match, lines)
    paragraph = itertools.takewhile(lambda line: not (_STACK_LINE.match(line) or _PROGRESS_LINE.match(line)), start)
    return " ".join(itertools.islice(paragraph, _MESSAGE_LINES))


def frames_in(trace: str) -> list[tuple[str, int]]:
    """Files and lines, innermost first."""
    if python := [(quoted or bare, int(line)) for quoted, bare, line in _PYTHON.findall(trace)]:
        return python[::-1][:_FRAME_LIMIT]
    return list(itertools.islice(itertools.chain.from_iterable(map(_frame, trace.split("\n"))), _FRAME_LIMIT))


def _frame(line: str) -> Iterator[tuple[str, int]]:
    if ":" not in line:
        return
    if frame := _JVM.match(line):
        if not frame["method"].startswith(_JVM_LIBRARIES):
            yield "/".join([*frame["method"].split(".")[:-2], frame["file"]]), int(frame["line"])
    elif frame := _DOTNET.match(line):
        if not frame["file"].startswith("/_/"):  # a library built elsewhere
            yield frame["file"], int(frame["line"])
    elif frame := _DART.match(line):
        if not _DART_LIBRARIES.match(file := frame["file"].removeprefix("file://")):
            yield f"lib/{file.partition('/')[2]}" if file.startswith("package:") else file, int(frame["line"])
    elif frame := next((one for one in _ANY.finditer(line) if _SOURCE.search(one["file"])), None):
        yield frame["file"], int(frame["line"])

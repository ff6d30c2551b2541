"""What runners of several ecosystems share."""

import re
from collections import deque
from collections.abc import Sequence

from clawd_wrap.api import Reader

_LINES_AT_EACH_END = 400
_LINE_LIMIT = 2000


def shield_run(reader: Reader) -> None:
    """From the line that opened the reader's run up to here, another runner's output is only text."""
    if reader.run.position is not None:
        reader.shield(reader.run.position)


def with_marks(counts: tuple[int, int], marks: str) -> tuple[int, int]:
    """Failed and passed tests, plus those of a line of progress such as `..F.E`."""
    failed, passed = counts
    return failed + marks.count("F") + marks.count("E"), passed + marks.count(".")


def lines_from(lines: Sequence[str], pattern: str) -> Sequence[str]:
    """From the first line that `pattern` matches; all of them if it matches none."""
    matches = re.compile(pattern).match
    return lines[next((at for at, line in enumerate(lines) if matches(line)), 0) :]


def split_before(words: Sequence[str], mark: str = "--") -> tuple[list[str], list[str]]:
    """The words before `mark`, and those from it on."""
    at = words.index(mark) if mark in words else len(words)
    return list(words[:at]), list(words[at:])


def literal(text: str) -> str:
    """As `re.escape`, but with only the escapes that other languages' patterns allow too."""
    return re.sub(r"[\\^$.*+?()\[\]{}|]", r"\\\g<0>", text)


class ReportLines:
    """The lines of a report. A very long one keeps only its two ends."""

    def __init__(self) -> None:
        self._start: list[str] = []
        self._end: deque[str] | None = None

    def add(self, line: str) -> None:
        if self._end is not None:
            self._end.append(line[:_LINE_LIMIT])
            return
        self._start.append(line[:_LINE_LIMIT])
        if len(self._start) == _LINES_AT_EACH_END:
            self._end = deque(maxlen=_LINES_AT_EACH_END)

    def drain(self) -> list[str]:
        lines = [*self._start, *(self._end or ())]
        self._start, self._end = [], None
        return lines

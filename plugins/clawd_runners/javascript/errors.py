"""Reads a JavaScript error's message and stack from a failure's report."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import unquote

from clawd_wrap.api import Frame, Reader

_LINES_KEPT = 200
_FRAME = re.compile(r" *+(?:at (?:async )?|[❯›] |File: )(?P<place>.*):\d++\)?(?: \{)?$")
_BUNDLED = re.compile(r"webpack://[^/]*+/(?:\./)?|https?://[^/]++/(?:base/)?")
_NOT_THE_USERS = re.compile(r"internal/(?:process|modules|timers|main)\b|eval at |__cypress/|absolute/|native$|https?:")
_ERROR = re.compile(r"\s*+(?:[\w.]*+(?<=Error)(?: \[\w++\])?:|error(?:: | TS\d)|\S++(?<=\d) - error TS\d)")
# Where Node, TypeScript and Babel say that the source is wrong.
_SOURCE_PLACES = (
    re.compile(r"\s*+(?:file://)?(?P<file>[^\s:]++):(?P<line>\d{1,9})(?:$|:\d++ - error TS)"),
    re.compile(r"\s*+SyntaxError: (?P<file>/[^:\n]++): .*\((?P<line>\d{1,9}):\d++\)$"),
)


def frames_in(report: Sequence[str]) -> Iterator[Frame]:
    """Innermost first."""
    for match in filter(None, map(_FRAME.match, report)):
        place, _, line = match["place"].rpartition(":")
        if line.isdecimal() and len(line) < 10:
            file = _path(place, match.string)
            if not _NOT_THE_USERS.match(file):
                yield Frame(file, int(line))


def _path(place: str, line: str) -> str:
    """Without the function's name before it, and without a URL's parts."""
    if line.endswith((")", ") {")):
        place = place.partition(" (")[2] or place
    elif "❯" in line[:4]:
        function, _, rest = place.partition(" ")
        place = rest if rest and "/" not in function else place
    if place.startswith("file://"):
        return unquote(place[7:].partition("?")[0])
    bundled = _BUNDLED.match(place)
    return place[bundled.end() :].partition("?")[0] if bundled else place


def first_line(report: Sequence[str]) -> str:
    return next(filter(str.strip, report), "").strip()


def error_line(report: Sequence[str]) -> str:
    """The line that names the error, where advice or source code may come before it."""
    return first_line([*filter(_ERROR.match, report), *report])


class ErrorReader(Reader):
    """Takes in each failure's report whole, so that nothing that a message quotes is read as a result."""

    def begin(self) -> None:
        self._take: Callable[[list[str]], None] | None = None
        self._explained: Counter[str] = Counter()

    def end(self) -> None:
        self.close_report()

    def read_report(self, heading: str, belongs: Callable[[str], object], take: Callable[[list[str]], None]) -> None:
        """Give `take` the heading and the next lines that belong to it. Of a long report the middle is lost."""
        self.close_report()
        head, tail = [heading], deque[str](maxlen=_LINES_KEPT)
        self._take, self._head, self._tail = take, head, tail

        def keep(line: str) -> bool:
            if not belongs(line):
                self.close_report()
                return False
            (head if len(head) < _LINES_KEPT else tail).append(line)
            return True

        self.follow(keep)

    def close_report(self) -> None:
        if take := self._take:
            self._take = self.follower = None
            take([*self._head, *self._tail])

    def explain(self, name: str, message: str, frames: Sequence[Frame], report: Sequence[str]) -> None:
        """A second report under one name is for the namesake, if there turns out to be one."""
        if name in self.run.failures:
            self._explained[name] += 1
        number = self._explained[name]
        self.run.explain(f"{name} #{number}" if number > 1 else name, message, frames, report)

    def fail(self, name: str, file: str, unit: str | None, error: Sequence[str], report: Sequence[str]) -> None:
        """Name, place and explain a failure in `file`. `error` is its report from the message on."""
        frames = list(frames_in(error))
        line = next((frame.line for frame in frames if is_same_file(frame.file, file)), None)
        self.run.fail(name, file, line, unit)
        self.explain(name, first_line(error), frames, report)

    def fail_to_load(self, name: str, report: Sequence[str], message: str = "") -> None:
        """`report` starts with a heading. Without a `message`, the error's own line is taken."""
        places = (pattern.match(line) for line in report for pattern in _SOURCE_PLACES)
        source = [Frame(place["file"], int(place["line"])) for place in places if place]
        self.run.fail_to_load(name, message or error_line(report[1:]), [*source, *frames_in(report)], report)


def is_same_file(one: str, other: str) -> bool:
    """Whether one path ends the other: a stack may name a file from another folder than the heading does."""
    short, long = sorted((f"/{one.lstrip('./')}", f"/{other.lstrip('./')}"), key=len)
    return long.endswith(short)

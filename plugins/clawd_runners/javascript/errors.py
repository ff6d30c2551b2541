"""Reads a JavaScript error's message and stack from a failure's report."""

import re
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import unquote

from clawd_runners._explaining import ExplainingReader
from clawd_wrap.api import Frame, on

_FRAME = re.compile(r"\s*+(?:at:? (?:async )?|[❯›] |File: )(?P<place>.*):\d++\)?(?: \{)?$")
_BUNDLED = re.compile(r"webpack://[^/]*+/(?:\./)?|https?://[^/]++/(?:base/)?")
_NOT_THE_USERS = re.compile(r"internal/(?:process|modules|timers|main)\b|eval at |__cypress/|absolute/|native$|https?:")
_ERROR = re.compile(
    r"\s*+(?:[\w.]*+(?<=Error)(?: \[\w++\])?:|error(?:: | TS\d)|TS\d++ \[ERROR\]|\S++(?<=\d) - error TS\d)"
)
_FIELD = re.compile(r"( ++)(\w++): ?(.*)")
# Where Node, TypeScript and Babel say that the source is wrong.
_SOURCE_PLACE = re.compile(r"\s*+(?:file://)?(?P<file>[^\s:]++):(?P<line>\d{1,9})(?:$|:\d++ - error TS)")
_BABEL_PLACE = re.compile(r"\s*+SyntaxError: (?P<file>/[^:\n]++): .*\((?P<line>\d{1,9}):\d++\)$")


def frames_in(report: Sequence[str]) -> Iterator[Frame]:
    """Innermost first."""
    for match in filter(None, map(_FRAME.match, report)):
        place, _, line = match["place"].rpartition(":")
        if line.isdecimal() and len(line) < 10:
            file = _path(place, match.string)
            if not _NOT_THE_USERS.match(file):
                yield Frame(file, int(line))


def frame_of(function: str, report: Sequence[str]) -> Frame | None:
    """The place of the test itself, in a runner that calls each as a method of one class."""
    return next(frames_in([line for line in report if f" {function}." in line]), None)


def outermost(frames: Sequence[Frame]) -> Frame | None:
    """The place of the test itself, where nothing else tells."""
    return next((one for one in reversed(frames) if not re.search(r"^node:|node_modules/", one.file)), None)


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


def tap_error(block: Sequence[str]) -> list[str]:
    """The YAML after a failed test in TAP, as the lines of an error."""
    fields: dict[str, list[str]] = {}
    value: list[str] = []
    margin = 0
    for line in block:
        if (field := _FIELD.match(line)) and not (value and 0 < margin < len(field[1])):
            is_block = field[3] in ("|-", "|", ">-", ">")
            value = fields[field[2]] = [""] if is_block else [_unquoted(field[3])]
            margin = len(field[1]) * is_block
        elif margin:
            value.append(line.strip())
    stack = [*fields.get("stack", ()), *fields.get("at", ())]
    text = first_line([line for key in ("message", "error", "stack") for line in fields.get(key, ())])
    message = ": ".join(filter(None, [*fields.get("name", ()), text]))
    return [message, *(f"at {line.removeprefix('at ')}" for line in stack)]


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"`" else text


class ErrorReader(ExplainingReader):
    """Takes in each failure's report whole, so that nothing that a message quotes is read as a result."""

    @on(r"ERROR: (?:Coverage for \w++ \(|Uncovered (?:count for )?\w++ \()")
    def coverage_threshold(self, match: re.Match[str]) -> None:
        """As Vitest, nyc and c8 put it."""
        self.run.gated = True

    def read_report(self, heading: str, belongs: Callable[[str], object], take: Callable[[list[str]], None]) -> None:
        """Give `take` the heading and the next lines that belong to it."""
        self.gather(heading, lambda line: not belongs(line), take)

    def fail(self, name: str, file: str, unit: str | None, error: Sequence[str], report: Sequence[str]) -> None:
        """Name, place and explain a failure in `file`. `error` is its report from the message on."""
        frames = list(frames_in(error))
        line = next((frame.line for frame in frames if is_same_file(frame.file, file)), None)
        self.run.fail(name, file, line, unit)
        if error:
            self.explain(name, first_line(error), frames, report)

    def fail_to_load(self, name: str, report: Sequence[str], message: str = "") -> None:
        """`report` starts with a heading. Without a `message`, the error's own line is taken."""
        places = (_SOURCE_PLACE.match(line) or _BABEL_PLACE.match(line) for line in report)
        source = [Frame(place["file"], int(place["line"])) for place in places if place]
        self.run.fail_to_load(name, message or error_line(report[1:]), [*source, *frames_in(report)], report)


def is_same_file(one: str, other: str) -> bool:
    """Whether one path ends the other: a stack may name a file from another folder than the heading does."""
    short, long = sorted((f"/{one.lstrip('./')}", f"/{other.lstrip('./')}"), key=len)
    return long.endswith(short)

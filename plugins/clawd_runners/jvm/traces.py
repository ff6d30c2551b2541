"""Stack traces and compilers' errors on the JVM."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from clawd_runners._explaining import first_text

_LIBRARIES = (
    r"(?:javax?|jdk|sun|com\.sun\.proxy|kotlinx?|scala|groovy|clojure|junit|munit|sbt|worker\.org"
    r"|org\.(?:junit|testng|opentest4j|assertj|hamcrest|mockito|scalatest|spockframework|gradle|springframework"
    r"|hibernate|codehaus\.groovy|apache\.maven|apache\.tools))\."
)
_FRAME = re.compile(
    rf"^[ \t]++(?>(?:at )?(?:[\w.@-]*+/){{0,2}})(?!{_LIBRARIES})([\w$]++\.[\w$.]*+)"
    r"[^(\n]*+\(([\w$-]++\.\w++):(\d{1,9})\)",
    re.MULTILINE,
)
_SET_UP = re.compile(r"(?:initializationError|classMethod|executionError|set[uU]p\w*+|before[A-Z]\w*+)(?:\(|$)")

COMPILER_ERROR = (
    r"(?:e: )?(?:file://)?(?P<file>(?:[A-Za-z]:)?[^\s:][^:\n]*+)(?:(?<=\.java)|(?<=\.kt)|(?<=\.scala)|(?<=\.groovy))"
    r":(?: ?[\[(])?(?P<line>\d{1,9})(?:[,:] ?\d++)?[\])]?:? (?!warning)(?:error: )?(?P<message>.+)"
)


class CompilerError(NamedTuple):
    """The arguments of `fail_to_load`. One error keeps every test of its module from running."""

    name: str
    message: str
    frames: Sequence[tuple[str, int]] = ()
    report: Sequence[str] = ()


def compiler_error(match: re.Match[str]) -> CompilerError:
    return CompilerError("", match["message"], [(match["file"], int(match["line"]))], [match[0]])


def frames_in(lines: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Those outside the JDK and the usual frameworks, with the folders that their packages imply."""
    for frame in _FRAME.finditer("\n".join(lines)):
        yield "/".join([*frame[1].split(".")[:-2], frame[2]]), int(frame[3])


def place_in(test_class: str, frames: Sequence[tuple[str, int]]) -> tuple[str, int] | None:
    """The innermost frame in the file of `test_class`."""
    stem = test_class.rpartition(".")[2].partition("$")[0]
    return next((frame for frame in frames if frame[0].rpartition("/")[2].partition(".")[0] == stem), None)


def message_in(lines: Sequence[str]) -> str:
    """The exception's line, and the next where a library such as AssertJ starts its text on a new one."""
    text = [line for line in map(str.strip, lines[:8]) if line]
    if len(text) > 1 and text[0].endswith(":") and not text[1].startswith("at "):
        return f"{text[0]} {text[1]}"
    return first_text(text)


def is_set_up(method: str) -> bool:
    """Whether a failure of this name stands for a class's set-up rather than for one test."""
    return bool(_SET_UP.match(method))


def fits(pattern: str, name: str) -> bool:
    """Whether `name` matches a pattern in which only `*` and `?` are special."""
    return fnmatchcase(name, pattern.replace("[", "[[]"))

"""Keeps other people's text, such as a test named `::error::x`, from giving commands to a CI server."""

import io
import sys
from typing import TextIO

from clawd_wrap.base.environment import in_ci

_ANYWHERE_IN_A_LINE = ("##[", "##vso[", "##teamcity[")


def disarmed(text: str) -> str:
    """In CI, one character of each command is spelt out, in the one way that leaves JSON's meaning as it is."""
    if not in_ci():
        return text
    for start in _ANYWHERE_IN_A_LINE:
        text = text.replace(start, rf"#\u0023{start[2:]}")
    lines = text.splitlines(keepends=True)
    return "".join(line.replace(":", r"\u003a", 1) if line.lstrip().startswith("::") else line for line in lines)


class _Disarming(io.TextIOWrapper):
    def write(self, text: str, /) -> int:
        super().write(disarmed(text) if isinstance(text, str) else text)  # click tells a text stream by its TypeError
        return len(text)


def disarm_output() -> None:
    """From here on, for all the text that this process prints."""
    if in_ci():
        sys.stdout, sys.stderr = (stream and _disarming(stream) for stream in (sys.stdout, sys.stderr))


def _disarming(stream: TextIO) -> TextIO:
    return _Disarming(stream.buffer, stream.encoding, stream.errors, line_buffering=True)

"""Gives lines of a log back the colours in which the runner printed them."""

import re
from bisect import bisect_right
from collections import defaultdict

from clawd_wrap.output.lines import plain

_COLOUR = re.compile(r"(\x1b\[[0-9;]{0,40}m)")
_RESET = "\x1b[0m"


def with_colours(lines: list[str], log: bytes) -> list[str]:
    """`lines` are inert. Only colour codes are added, and only to a line that the log has letter for letter."""
    if b"\x1b[" not in log:
        return lines
    wanted, printed = {line.rstrip() for line in lines}, log.decode(errors="replace").split("\n")
    places = defaultdict(list)
    for number, line in enumerate(printed):
        if (text := plain(line).rpartition("\r")[2].expandtabs().rstrip()) in wanted:
            places[text].append(number)
    coloured, at = [], -1
    for line in lines:
        if line.strip() and (found := places.get(line.rstrip())):
            at = found[bisect_right(found, at) % len(found)]  # a line that several reports have: this report's
            line = _painted(line, printed[at])
        coloured.append(line)
    return coloured


def _painted(line: str, printed: str) -> str:
    pieces = _COLOUR.split(printed.rstrip("\r").rpartition("\r")[2])
    texts = list(map(plain, pieces[::2]))
    if len(pieces) == 1 or "".join(texts).rstrip() != line.rstrip():
        return line
    pieces[::2] = texts
    return "".join(pieces) + _RESET

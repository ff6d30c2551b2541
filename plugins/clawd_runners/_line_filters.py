"""Tests that are picked by their line, as in `rspec cart_spec.rb:27`."""

import re

from clawd_runners._selecting import Answer, from_root
from clawd_wrap.api import Failure, Selection

_LOCATED = re.compile(r"(?P<file>[^-:\[][^:\[]*+)(?::(?P<lines>\d[\d:-]*+)|\[[\d:,]++\])$")


def line_filters(selection: Selection, folder: str) -> dict[str, set[str]]:
    """By file, the lines that were asked for. A file of which other parts were asked for has none."""
    found: dict[str, set[str]] = {}
    for match in filter(None, map(_LOCATED.match, selection.filters)):
        found.setdefault(from_root(folder, match["file"]), set()).update((match["lines"] or "").split(":"))
    return found


def at_lines(lines: set[str], failure: Failure) -> Answer:
    """Any other line may be that of the test's group, or inside the test."""
    return True if str(failure.line) in lines else None

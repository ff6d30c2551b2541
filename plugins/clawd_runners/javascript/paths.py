"""Finds a failure's file in a log, which may name it from another folder."""

import re
from collections.abc import Sequence


def naming(file: str | None, lines: Sequence[str], before: str, after: str) -> str:
    """A pattern for the lines that name `file` between two patterns, by the longest end of its path that any has."""
    parts = file.split("/") if file else []
    for first in range(len(parts)):
        pattern = rf"{before}.*(?<![\w.-]){re.escape('/'.join(parts[first:]))}{after}"
        if any(map(re.compile(pattern).match, lines)):
            return pattern
    return f"{before}.*{after}"

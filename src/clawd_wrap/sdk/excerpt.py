"""Finds one test's report in a run's output."""

import re
from collections.abc import Sequence


def excerpt(lines: Sequence[str], start: str, end: str, *, nth: int = 1) -> list[str] | None:
    """From the `nth` line that `start` matches, up to but without the next that `end` matches; None if none does.

    Both patterns match from column 0. If `start` matches fewer lines than `nth`, the last of them is taken.
    """
    opens, closes = re.compile(start).match, re.compile(end).match
    starts = [at for at, line in enumerate(lines) if opens(line)][:nth]
    if not starts:
        return None
    first = starts[-1]
    stop = next((at for at in range(first + 1, len(lines)) if closes(lines[at])), len(lines))
    while stop > first + 1 and not lines[stop - 1].strip():
        stop -= 1
    return list(lines[first:stop])


def untwinned(name: str) -> tuple[str, int]:
    """A failure's name without the ` #2` that tells it from another of the same name, and that number."""
    match = re.search(r" #([2-9]|[1-9]\d{1,5})$", name)
    return (name[: match.start()], int(match[1])) if match else (name, 1)

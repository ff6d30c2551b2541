"""Picks counts, one test's report and JSON strings out of a runner's output."""

import json
import re
from collections import Counter
from collections.abc import Sequence

_NUMBER_THEN_WORD = r"(?<![\d.])(\d{1,12}) ([a-z]+(?: [a-z]+)*)"


def counted(text: str) -> Counter[str]:
    """The numbers in "2 failed, 1 expected fail" by the lower-case words after them; 0 for any other word."""
    return Counter({words: int(number) for number, words in re.findall(_NUMBER_THEN_WORD, text)})


def summary_counts(match: re.Match[str]) -> tuple[int, int | None, int | None]:
    """Failed, passed and skipped: the sums of the groups whose names start with those words or with `total`."""
    sums: dict[str, int] = {}
    for group, number in match.groupdict().items():
        kind = group.partition("_")[0]
        if kind in ("failed", "passed", "skipped", "total"):
            sums[kind] = sums.get(kind, 0) + int(number or 0)
    rest = max(sums.get("total", 0) - sum(sums.get(kind, 0) for kind in ("failed", "passed", "skipped")), 0)
    if "total" in sums:
        sums.setdefault("failed" if "passed" in sums else "passed", rest)
    return sums.get("failed", 0), sums.get("passed"), sums.get("skipped")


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


def json_string(literal: str) -> str:
    """The text of a JSON string, given with its quotes. One that other output has garbled is kept as it is."""
    try:
        return str(json.loads(literal))
    except ValueError:
        return literal[1:-1]

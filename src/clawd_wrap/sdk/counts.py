"""Reads the numbers of a summary line."""

import re
from collections import Counter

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

"""Finds a cause in few tries: among commits by halving, and among edits by delta debugging. Pure."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")
_SKIPS = 24


def first_bad(parents: Mapping[str, Sequence[str]], is_bad: Callable[[str], bool | None]) -> list[str]:
    """The commits that may be the first bad one, oldest first. There are several if `is_bad` gave None for some.

    `parents` lists each commit after its parents, and the last one is bad. Those that it does not list are good."""
    commits = list(parents)
    reach: dict[str, int] = {}  # a bit for the commit and for each of its ancestors
    for number, commit in enumerate(commits):
        reach[commit] = 1 << number
        for parent in parents[commit]:
            reach[commit] |= reach.get(parent, 0)
    bad, left, skipped = commits[-1], reach[commits[-1]], set[str]()
    while True:
        weights = {commit: (reach[commit] & left).bit_count() for n, commit in enumerate(commits) if left >> n & 1}
        untried = [commit for commit in weights if commit != bad and commit not in skipped]
        if not untried or len(skipped) >= _SKIPS:
            return list(weights)
        # What does not build comes in stretches, so the next try is as far from those as from both ends.
        known = {0, len(weights), *(weights[commit] for commit in skipped if commit in weights)}
        chosen = max(untried, key=lambda commit: min(abs(weights[commit] - weight) for weight in known))
        match is_bad(chosen):
            case None:
                skipped.add(chosen)
            case True:
                bad, left = chosen, left & reach[chosen]
            case False:
                left &= ~reach[chosen]


def smallest_failing(
    items: Sequence[T], fails: Callable[[list[T]], bool], may_try: Callable[[], bool]
) -> tuple[list[T], bool]:
    """A part of `items` that still fails, and whether it is known that none of that part can be left out."""
    kept, parts = list(items), 2
    while len(kept) > 1:
        for smaller, next_parts in _smaller(kept, parts):
            if not may_try():
                return kept, False
            if fails(smaller):
                kept, parts = smaller, next_parts
                break
        else:
            if parts >= len(kept):
                break
            parts = min(parts * 2, len(kept))
    return kept, True


def _smaller(items: list[T], parts: int) -> Iterator[tuple[list[T], int]]:
    """Each part alone, then all but each part; with the number of parts into which to cut it next."""
    cuts = [(len(items) * part // parts, len(items) * (part + 1) // parts) for part in range(parts)]
    for start, end in cuts:
        yield items[start:end], 2
    for start, end in cuts if parts > 2 else ():
        yield items[:start] + items[end:], parts - 1

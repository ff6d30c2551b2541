"""Which selections must include which tests. Paths here are relative to the suite root, and "." is the root."""

from collections.abc import Mapping

from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import DEFAULT_TARGET, WIDER, Selection


def covers(wide: Selection, narrow: Selection) -> bool:
    """Whether `wide` must run every test that `narrow` runs."""
    if not (_target_covers(wide.target, narrow.target) and same_suite(wide, narrow)):
        return False
    if wide.filters:
        return (wide.paths, wide.filters) == (narrow.paths, narrow.filters)
    return not wide.paths or (bool(narrow.paths) and all(_holds_path(wide, path) for path in narrow.paths))


def same_suite(wide: Selection, narrow: Selection) -> bool:
    """Whether the tests that exist for `narrow` also exist for `wide`: `-tags=db` has some that a bare run lacks."""
    extra = set(wide.variants).symmetric_difference(narrow.variants)
    return all(variant.startswith(WIDER) and variant in wide.variants for variant in extra)


def holds(selection: Selection, test: Failure) -> bool:
    """Whether an unfiltered path of `selection` holds the test's file."""
    return not selection.filters and test.file is not None and _holds_path(selection, test.file)


def count_distinct(counts: Mapping[Selection, int]) -> int:
    """The failures behind counts without names: a count inside a wider selection is taken to be part of it."""
    widest: dict[Selection, int] = {}
    for selection, count in counts.items():
        if count and not any(covers(other, selection) for other in widest):
            widest = {other: n for other, n in widest.items() if not covers(selection, other)} | {selection: count}
    return sum(max(count, _inside(counts, selection)) for selection, count in widest.items())


def _inside(counts: Mapping[Selection, int], wide: Selection) -> int:
    return count_distinct({other: n for other, n in counts.items() if other != wide and covers(wide, other)})


def _target_covers(wide: str, narrow: str) -> bool:
    # `npm test` stands for its runner's whole suite, but need not include `npm run test:e2e`.
    return wide in ("", narrow) or (wide == DEFAULT_TARGET and not narrow)


def _holds_path(selection: Selection, path: str) -> bool:
    return any(path == held or path.startswith(f"{held}/") for held in selection.paths)

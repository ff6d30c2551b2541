"""Some runners cut a name to the width of the window, so one test has other names in other windows."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection

from clawd_wrap.sdk.outcome import Outcome

_MARK = "…"


def with_known_spellings(outcome: Outcome, known: Collection[str]) -> Outcome:
    """Where a name can be only one of the `known`, and no other name can be that one, it is spelt as that."""
    given = {*outcome.failing, *outcome.passed_names, *outcome.skipped_names} if known else set()
    absent = [name for name in known if name not in given]
    strange = [name for name in given if name not in known] if absent else []
    pairs = _cut_from(strange, absent) | {(new, old) for old, new in _cut_from(absent, strange)}
    uses = Counter(name for pair in pairs for name in pair)
    if not (spellings := {new: old for new, old in pairs if uses[new] == uses[old] == 1}):
        return outcome
    return outcome._replace(
        failures=tuple(each._replace(name=spellings.get(each.name, each.name)) for each in outcome.failures),
        passed_names=frozenset(spellings.get(name, name) for name in outcome.passed_names),
        skipped_names=frozenset(spellings.get(name, name) for name in outcome.skipped_names),
    )


def _cut_from(names: list[str], longer: list[str]) -> set[tuple[str, str]]:
    """Each cut name with those that it may stand for. Two are enough to show a doubt."""
    starts = {name: name.removesuffix(_MARK) for name in names if name.endswith(_MARK)}
    ordered = sorted(longer) if starts else []
    return {
        (name, other)
        for name, start in starts.items()
        for other in ordered[bisect_left(ordered, start) : bisect_left(ordered, start) + 2]
        if other.startswith(start)
    }

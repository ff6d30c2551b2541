"""What there is to choose in the live view: causes, their tests, and the tests that were rewritten."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from clawd_wrap.compare.causes import CauseGroup, group_by_cause
from clawd_wrap.compare.parameters import folded
from clawd_wrap.compare.result import Judgement
from clawd_wrap.compare.suite import FailingTest
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.suites import StoredSuite


class Entry(NamedTuple):
    kind: str
    """One of "failing", "unloaded" and "rewritten"."""
    key: SuiteKey
    tests: tuple[FailingTest, ...]
    cause: str | None
    """The message, in the entry that opens a cause. A cause with only one test has no other entry."""
    name: str | None
    """The test, unless the entry stands for several."""
    flaky: bool = False
    judgement: Judgement | None = None

    @property
    def names(self) -> list[str]:
        return [test.name for test in self.tests]

    @property
    def origin(self) -> str | None:
        origins = {test.origin for test in self.tests}
        return origins.pop() if len(origins) == 1 else None


def entries_of(suites: Mapping[SuiteKey, StoredSuite]) -> list[Entry]:
    """For each suite what does not load, then the largest cause first. The rewritten tests come last."""
    entries = []
    for key, (suite, *_) in suites.items():
        for kind, tests in (("unloaded", suite.unloaded), ("failing", suite.failing)):
            for group in group_by_cause(test.failure for test in tests.values()):
                for entry in _of_cause(Entry(kind, key, (), None, None), group, tests):
                    entries.append(entry._replace(flaky=all(name in suite.flaky for name in entry.names)))
    return entries + [
        Entry("rewritten", key, (test,), judgement.reason, test.name, judgement=judgement)
        for key, stored in suites.items()
        for held in stored.fight.held
        for test, judgement in held.rewrites
    ]


def _of_cause(blank: Entry, group: CauseGroup, known: Mapping[str, FailingTest]) -> Iterator[Entry]:
    tests = [
        blank._replace(tests=tuple(map(known.__getitem__, cases)), name=test) for test, cases in folded(group.names)
    ]
    if len(tests) == 1:
        yield tests[0]._replace(cause=group.message)
    else:
        yield blank._replace(tests=tuple(map(known.__getitem__, group.names)), cause=group.message)
        yield from tests


def place_after_change(entries: Sequence[Entry], chosen: Entry | None, place: int) -> int:
    """The choice stays with its test as the list changes around it, and else where it was."""
    if chosen is not None:
        names = set(chosen.names)
        same = [at for at, each in enumerate(entries) if each.key == chosen.key and not names.isdisjoint(each.names)]
        if same:
            return next((at for at in same if entries[at].name == chosen.name), same[0])
    return max(min(place, len(entries) - 1), 0)

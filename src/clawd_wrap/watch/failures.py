"""What there is to choose in the live view: causes, their tests, and the tests that were rewritten."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from clawd_wrap.compare.parameters import folded
from clawd_wrap.compare.result import Judgement
from clawd_wrap.compare.suite import FailingTest
from clawd_wrap.diagnose.why import Finding, findings_in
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
    origin: str | None = None
    flaky: bool = False
    judgement: Judgement | None = None

    @property
    def names(self) -> list[str]:
        return [test.name for test in self.tests]


def entries_of(suites: Mapping[SuiteKey, StoredSuite]) -> list[Entry]:
    """In the order of `clawd why`. The rewritten tests come last."""
    findings = findings_in({key: stored.suite for key, stored in suites.items()})
    entries = [entry for finding in findings for entry in _of_cause(finding, suites[finding.key].suite.flaky)]
    return entries + [
        Entry("rewritten", key, (test,), judgement.reason, test.name, judgement=judgement)
        for key, stored in suites.items()
        for held in stored.fight.held
        for test, judgement in held.rewrites
    ]


def _of_cause(finding: Finding, flaky: Container[str]) -> list[Entry]:
    kind, known = "failing" if finding.loads else "unloaded", {test.name: test for test in finding.tests}

    def entry(names: Sequence[str], cause: str | None, name: str | None) -> Entry:
        tests = [known[each] for each in names]
        origin = finding._replace(tests=tests).origin
        return Entry(kind, finding.key, tuple(tests), cause, name, origin, all(each in flaky for each in names))

    rows = folded(known)
    if len(rows) == 1:
        return [entry(rows[0].cases, finding.message, rows[0].test)]
    return [entry(finding.names, finding.message, None), *(entry(cases, None, test) for test, cases in rows)]


def place_after_change(entries: Sequence[Entry], chosen: Entry | None, place: int) -> int:
    """The choice stays with its test as the list changes around it, and else where it was."""
    if chosen is not None:
        names = set(chosen.names)
        same = [at for at, each in enumerate(entries) if each.key == chosen.key and not names.isdisjoint(each.names)]
        if same:
            return next((at for at in same if entries[at].name == chosen.name), same[0])
    return max(min(place, len(entries) - 1), 0)

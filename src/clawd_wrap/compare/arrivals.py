"""Sorts the tests that began to fail: broke, new or revealed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from clawd_wrap.compare.evidence import Lookups, SuiteRun
from clawd_wrap.compare.reach import leaves_out
from clawd_wrap.compare.selections import covers, holds, same_suite
from clawd_wrap.compare.suite import Attempt, Seen, Suite
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection


class Arrival(NamedTuple):
    kind: str
    passed: Seen | None = None


class EarlierRuns:
    """What they show of a test that now fails under `selection`."""

    def __init__(self, suite: Suite, selection: Selection) -> None:
        self._cleared, self._selection = suite.cleared, selection
        newest_first = sorted(suite.attempts.items(), key=lambda item: item[1].seen.at)[::-1]
        self._attempts = [
            (earlier, attempt, covers(earlier, selection))
            for earlier, attempt in newest_first
            if not attempt.shifting and same_suite(earlier, selection)
        ]

    def last_attempt(self, test: Failure) -> Attempt | None:
        """The latest that got past it."""
        for earlier, attempt, is_as_wide in self._attempts:
            if (
                (attempt.finished or test.unit in attempt.finished_units)
                and (is_as_wide or holds(earlier, test))
                and not test.name.startswith(attempt.unreached)
                and not leaves_out(earlier, attempt, test, self._selection)
            ):
                return attempt
        return None

    def last_not_failing(self, test: Failure) -> Seen | None:
        cleared, attempt = self._cleared.get(test.name), self.last_attempt(test)
        found = (cleared.seen if cleared else None, attempt.seen if attempt else None)
        return max(filter(None, found), key=lambda seen: seen.at, default=None)


def sort_arrivals(suite: Suite, run: SuiteRun, failures: Sequence[Failure], lookups: Lookups) -> dict[str, Arrival]:
    earlier = EarlierRuns(suite, run.selection)
    by_run: defaultdict[Seen | None, list[Failure]] = defaultdict(list)
    for failure in failures:
        by_run[earlier.last_not_failing(failure)].append(failure)
    arrivals = {}
    for seen, group in by_run.items():
        existed = lookups.existed(group, (seen or suite.latest).snapshot)
        doubtful = seen is None or _stopped_short(suite, run, seen, lookups)
        for failure in group:
            if existed.get(failure.name) is False:
                arrivals[failure.name] = Arrival("new")
            elif (
                seen and not _is_back(suite, failure, seen, lookups) and (not doubtful or failure.name in suite.cleared)
            ):
                arrivals[failure.name] = Arrival("broke", seen)
    return {failure.name: arrivals.get(failure.name, Arrival("revealed")) for failure in failures}


def _is_back(suite: Suite, test: Failure, seen: Seen, lookups: Lookups) -> bool:
    """It had vanished, and has not been known to pass since."""
    cleared = suite.cleared.get(test.name)
    if cleared is None or cleared.passed:
        return False
    return cleared.seen == seen or lookups.tests_changed(seen.snapshot) is not False


def _stopped_short(suite: Suite, run: SuiteRun, seen: Seen, lookups: Lookups) -> bool:
    """The earlier red run counted fewer of the same tests, so it ended before the last."""
    earlier = suite.attempts.get(run.selection)
    if not (earlier and earlier.seen == seen and earlier.failed and earlier.ran and run.ran):
        return False
    return earlier.ran < run.ran and lookups.tests_changed(seen.snapshot) is False

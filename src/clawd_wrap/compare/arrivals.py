"""Sorts the tests that began to fail: broke, new or revealed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from clawd_wrap.compare.evidence import Lookups, SuiteRun
from clawd_wrap.compare.reach import leaves_out, options_of
from clawd_wrap.compare.selections import covers, holds, same_suite
from clawd_wrap.compare.suite import Attempt, Seen, Suite
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection

_FILTERS_READ = 5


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
    unexplained = [each for each in failures if arrivals.get(each.name, Arrival("revealed")).kind != "broke"]
    arrivals |= _passed_under_a_filter(suite, run, unexplained, lookups)
    return {failure.name: arrivals.get(failure.name, Arrival("revealed")) for failure in failures}


def _passed_under_a_filter(
    suite: Suite, run: SuiteRun, failures: list[Failure], lookups: Lookups
) -> dict[str, Arrival]:
    """A green run of one test or a pattern passed what it must have picked, though it named nothing."""
    broke: dict[str, Arrival] = {}
    for selection, attempt in list(suite.attempts.items())[-_FILTERS_READ:]:
        if selection.filters and _is_green(attempt) and _has_the_same_tests(selection, attempt, run):
            unseen = [each for each in failures if each.name not in suite.cleared]
            picked = lookups.picked_under(selection, unseen) if unseen else {}
            chosen = [each for each in unseen if picked.get(each.name)]
            existed = lookups.existed(chosen, attempt.seen.snapshot) if chosen else {}
            broke |= {name: Arrival("broke", attempt.seen) for name, was_there in existed.items() if was_there}
    return broke


def _is_green(attempt: Attempt) -> bool:
    return attempt.finished and not (attempt.failed or attempt.skipped or attempt.shifting)


def _has_the_same_tests(selection: Selection, attempt: Attempt, run: SuiteRun) -> bool:
    """An option such as `-m slow` may bring in tests that the configuration kept from the earlier run."""
    brings_more = attempt.narrowed and not run.shifting and not options_of(run.selection) <= options_of(selection)
    return attempt.folder == run.folder and same_suite(selection, run.selection) and not brings_more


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

"""Compares a run with the failing set. The boss and the pay are the game's job."""

from collections.abc import Collection, Mapping

from clawd_wrap.compare.arrivals import Arrival, EarlierRuns, sort_arrivals
from clawd_wrap.compare.cut_names import with_known_spellings
from clawd_wrap.compare.departures import Departures, fewer_tests
from clawd_wrap.compare.evidence import Lookups, SuiteRun
from clawd_wrap.compare.flakiness import note_flakiness
from clawd_wrap.compare.loading import unloaded_after
from clawd_wrap.compare.reach import Reach, must_include, reach_of, with_failing_children
from clawd_wrap.compare.renames import Renames
from clawd_wrap.compare.result import Judgement, Result, some_tests
from clawd_wrap.compare.selections import count_distinct, covers
from clawd_wrap.compare.suite import Attempt, Cleared, FailingTest, Seen, Suite
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection

_ATTEMPTS_KEPT = 100
_CLEARED_KEPT = 2000


def compare(suite: Suite, run: SuiteRun, lookups: Lookups) -> tuple[Suite, Result]:
    """The suite after a run that has a result, and the changes."""
    run = run._replace(outcome=with_known_spellings(run.outcome, suite.failing))
    comparison = _Comparison(suite, _less_what_newer_runs_know(suite, run), lookups)
    return note_flakiness(suite, comparison.after, comparison.run, comparison.result())


def is_superseded(suite: Suite, run: SuiteRun) -> bool:
    """A run that started later has been through all of its tests."""
    return any(
        attempt.seen.at > run.seen.at and attempt.finished and covers(selection, run.selection)
        for selection, attempt in suite.attempts.items()
    )


def note_origins(suite: Suite, run: SuiteRun, lookups: Lookups) -> Suite:
    """All that a run without the user's edits tells."""
    named = set(run.outcome.failing)
    absent = [test for name, test in suite.failing.items() if name not in named]
    reached = reach_of(suite, run, absent, lookups).reached if len(named) == run.failed else []
    there = lookups.existed([suite.failing[name].failure for name in reached], run.seen.snapshot)
    failing = {
        name: test._replace(origin="inherited") if name in named else test for name, test in suite.failing.items()
    }
    for name in reached:
        passed = failing[name].passed if there.get(name) is False else run.seen
        failing[name] = failing[name]._replace(origin="yours", passed=passed)
    return suite._replace(failing=failing)


class _Comparison:
    def __init__(self, suite: Suite, run: SuiteRun, lookups: Lookups) -> None:
        self._suite, self._lookups = suite, lookups
        self._unnamed = run.failed - len(set(run.outcome.failing))
        self.run = run.stopped_early() if self._unnamed and fewer_tests(suite, run) > 0 else run
        self._sort_departures()
        arrived = [each for each in run.outcome.failures if each.name not in suite.failing]
        self._count_unnamed(_without_names(arrived, set(self._renamed.values())))
        self.after = suite._replace(
            failing=self._failing_after(),
            attempts=self._attempts,
            unloaded=unloaded_after(suite, self.run, self._departures.named("fixed"), lookups),
            cleared=self._cleared_after(),
            latest=run.seen if run.seen.at >= suite.latest.at else suite.latest,
        )

    def result(self) -> Result:
        gone, kinds = self._departures, self._arrivals
        either = len(gone.named("either"))
        lost = min(gone.lost, either + self._unnamed_gone)
        unconfirmed = [name for name in (*self._open, *gone.named("open")) if name in self.after.failing]
        turned = {*kinds, *unconfirmed}
        has_passed = EarlierRuns(self._suite, self.run.selection).last_attempt(Failure(""))
        unnamed_broke = self._unnamed_new if has_passed else 0

        def arrived(kind: str) -> list[str]:
            return [name for name, arrival in kinds.items() if arrival.kind == kind]

        return Result(
            fixed=some_tests(gone.named("fixed"), either + self._unnamed_gone - lost),
            rewritten=some_tests(gone.named("rewritten")),
            vanished=some_tests(gone.named("vanished"), lost),
            broke=some_tests(arrived("broke"), unnamed_broke),
            new=some_tests(arrived("new")),
            revealed=some_tests(arrived("revealed"), self._unnamed_new - unnamed_broke),
            still=some_tests(
                [n for n in self.after.failing if n not in turned], self.after.unnamed - self._unnamed_new
            ),
            unconfirmed=some_tests(unconfirmed),
            renamed=tuple(self._renamed.items()),
            removed=tuple(gone.removed),
            unloaded=tuple(self.after.unloaded),
            judgements=tuple(self._telling_judgements()),
            compared=bool(self.run.seen.snapshot) and self._judgements.keys() >= set(gone.named("fixed")),
            hp=self.after.hp,
        )

    def _sort_departures(self) -> None:
        suite, run, lookups = self._suite, self.run, self._lookups
        named = set(run.outcome.failing)
        absent = [test for test in suite.failing.values() if test.name not in named and test.failed.at <= run.seen.at]
        # A parent that failed by itself, and now fails in its subtests, is neither fixed nor a test of its own.
        self._dropped = with_failing_children({test.name for test in absent}, named)
        reach = reach_of(suite, run, [test for test in absent if test.name not in self._dropped], lookups)
        reached = [suite.failing[name] for name in self._less_unnamed(reach, absent)]
        renames = Renames(run, [each for each in run.outcome.failures if each.name not in suite.failing], lookups)
        renames.find_unsteady([test for test in absent if test.name not in self._dropped], reached)
        reached = [test for test in reached if test.name not in renames.pairs]
        self._judgements: Mapping[str, Judgement] = lookups.judge(reached) if reached else {}
        renames.find_moved(reached, self._judgements)
        self._renamed, self._open = renames.pairs, reach.open

        names = [test.name for test in reached if test.name not in renames.pairs]
        self._departures = departures = Departures(suite, run, names, self._judgements)
        departures.check_filter(reach.by_filter)
        departures.check_count(lookups)
        if run.rebasing:
            departures.wait_for_rebase()
        if departures.stopped:
            self.run = run.stopped_early()

    def _less_unnamed(self, reach: Reach, absent: list[FailingTest]) -> list[str]:
        """Failures without names may be known ones. If they are fewer than those, which ones fail is unknown."""
        self._blurred: list[str] = []
        if not self._unnamed:
            return reach.reached
        passed = self.run.outcome.passed_names
        unsure = [name for name in reach.reached if name not in passed]
        if self._unnamed >= len(unsure):
            attempt = self.run.as_attempt()
            asked = {test.name for test in absent if must_include(self._suite, self.run.selection, attempt, test)}
            self._unnamed = max(self._unnamed - len({*unsure, *asked, *reach.open} - passed - self._dropped), 0)
        else:
            self._blurred = unsure
        return [name for name in reach.reached if name in passed]

    def _count_unnamed(self, arrived: list[Failure]) -> None:
        """Known failures that lost their names are neither gone nor new; nor are counted ones that gained a name."""
        self._attempts = _attempts_after(self._suite, self.run, self._unnamed, len(arrived))
        change = Suite(attempts=self._attempts).unnamed - self._suite.unnamed - len(self._blurred)
        now_named = min(len(arrived), max(-change, 0))
        self._unnamed_gone, self._unnamed_new = max(-change, 0) - now_named, max(change, 0)
        self._arrivals = sort_arrivals(self._suite, self.run, arrived[now_named:], self._lookups)

    def _failing_after(self) -> dict[str, FailingTest]:
        run, left = self.run, self._departures.named("fixed", "rewritten", "vanished", "either")
        gone = {*left, *self._dropped, *self._blurred}
        failing = {
            self._renamed.get(name, name): test for name, test in self._suite.failing.items() if name not in gone
        }
        only_this = frozenset([run.selection])
        for failure in run.outcome.failures:
            if known := failing.get(failure.name):
                failing[failure.name] = _failed_again(known, failure, run)
            else:
                kind, passed = self._arrivals.get(failure.name, Arrival("revealed"))
                origin = None if kind == "revealed" else "yours"
                failing[failure.name] = FailingTest(failure, only_this, run.seen.at, run.seen, passed, origin)
        return failing

    def _cleared_after(self) -> dict[str, Cleared]:
        named = set(self.run.outcome.failing)
        cleared = {name: how for name, how in self._suite.cleared.items() if name not in named}
        for name in cleared.keys() & self.run.outcome.passed_names:
            cleared[name] = max(Cleared(self.run.seen, True), cleared[name], key=lambda how: how.seen.at)
        for name in self._departures.named("fixed", "rewritten", "vanished", "either")[:_CLEARED_KEPT]:
            cleared[name] = Cleared(self.run.seen, self._departures.states[name] in ("fixed", "rewritten"))
        return dict(list(cleared.items())[-_CLEARED_KEPT:])

    def _telling_judgements(self) -> list[tuple[str, Judgement]]:
        states = self._departures.states
        agreed = [(name, each) for name, each in self._judgements.items() if states.get(name) == each.state]
        telling = [(name, each) for name, each in agreed if each.state != "fixed" or each.new_name]
        return sorted(telling, key=lambda pair: pair[1].state != "rewritten")


def _without_names(failures: list[Failure], names: Collection[str]) -> list[Failure]:
    return [failure for failure in failures if failure.name not in names]


def _failed_again(known: FailingTest, failure: Failure, run: SuiteRun) -> FailingTest:
    selections = known.selections if run.selection in known.selections else known.selections | {run.selection}
    if known.failed.at > run.seen.at:
        return known._replace(selections=selections)
    return FailingTest(failure, selections, known.since, run.seen, known.passed, known.origin)


def _less_what_newer_runs_know(suite: Suite, run: SuiteRun) -> SuiteRun:
    """A slow run's failure is out of date if a run that started later got past that test."""
    if run.seen.at >= suite.latest.at:
        return run
    earlier = EarlierRuns(suite, run.selection)

    def stands(failure: Failure) -> bool:
        seen = None if failure.name in suite.failing else earlier.last_not_failing(failure)
        return seen is None or seen.at <= run.seen.at

    outcome, failures = run.outcome, tuple(filter(stands, run.outcome.failures))
    failed = run.failed - len(outcome.failures) + len(failures)
    return run._replace(outcome=outcome._replace(failures=failures, failed=failed, tests_run=run.ran))


def _attempts_after(suite: Suite, run: SuiteRun, unnamed: int, newly_named: int) -> dict[Selection, Attempt]:
    attempts = dict(suite.attempts)
    covered = {other: attempt for other, attempt in attempts.items() if covers(run.selection, other)}
    if run.outcome.complete and not run.shifting:
        attempts |= {other: one._replace(unnamed=0) for other, one in covered.items() if one.seen.at <= run.seen.at}
    elif earlier := count_distinct({other: attempt.unnamed for other, attempt in covered.items()}):
        unnamed = max(unnamed, earlier - newly_named)
    attempts[run.selection] = _attempt(run, attempts.pop(run.selection, None))._replace(unnamed=unnamed)
    recent = set(list(attempts)[-_ATTEMPTS_KEPT:])
    return {other: attempt for other, attempt in attempts.items() if other in recent or attempt.unnamed}


def _attempt(run: SuiteRun, previous: Attempt | None) -> Attempt:
    """A run that stopped early takes nothing away from how far earlier ones got."""
    attempt = run.as_attempt()
    if attempt.finished or previous is None:
        return attempt
    if previous.finished:
        return previous._replace(command=run.command, folder=run.folder)
    if previous.finished_units <= attempt.finished_units:
        return attempt
    seen = run.seen if run.seen.snapshot == previous.seen.snapshot else Seen(previous.seen.at)
    return attempt._replace(finished_units=previous.finished_units | attempt.finished_units, seen=seen)

"""What the runs of a log come to together. A test that fails in several jobs is one failing test."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from clawd_wrap.logs.runs import LoggedRun
from clawd_wrap.output.report import combine, report, unite
from clawd_wrap.sdk.outcome import Outcome

Item = TypeVar("Item")


def grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups: defaultdict[Hashable, list[Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def merged(runs: Sequence[LoggedRun]) -> Outcome:
    """Runs of one boss. Jobs that ask for the same tests are views of one suite; anything else adds up."""
    return added([_viewed(alike) for alike in grouped(runs, _asked_for)])


def total(runs: Sequence[LoggedRun]) -> Outcome:
    return combine([merged(own) for own in grouped(runs, lambda run: (run.outcome.boss, _folders(run)))])


def with_reports_summed(runs: Sequence[LoggedRun]) -> list[LoggedRun]:
    """One run for each boss's reports, of which Maven and Gradle write one a class."""
    reports = (run for run in runs if run.report)
    by_boss = grouped(reports, lambda run: (run.outcome.boss, run.call.line, run.own_spelling))
    sums = [own[0]._replace(outcome=merged(own), job=f"{len(own):,} reports") if own[1:] else own[0] for own in by_boss]
    return [*(run for run in runs if not run.report), *sums]


def as_json(runs: Sequence[LoggedRun], *, partial: bool, exit_code: int | None) -> dict[str, object]:
    whole = total(runs)
    partial = any(map(_is_partial, runs)) if runs else partial
    fields = report([whole], partial=partial, exit_code=whole.exit if exit_code is None else exit_code)
    if len(runs) > 1:
        return fields | {"runs": [_described(run) for run in runs]}
    return fields | _whereabouts(runs[0] if runs else LoggedRun(whole))


def _described(run: LoggedRun) -> dict[str, object]:
    return report([run.outcome], partial=_is_partial(run), exit_code=run.outcome.exit) | _whereabouts(run)


def _whereabouts(run: LoggedRun) -> dict[str, object]:
    return {"job": run.job or None, "command": run.call.line or None}


def _is_partial(run: LoggedRun) -> bool:
    return any(invocation.partial for invocation in run.call.invocations)


def _asked_for(run: LoggedRun) -> Hashable:
    return frozenset(invocation.selection for invocation in run.call.invocations)


def _folders(run: LoggedRun) -> Hashable:
    return frozenset(invocation.folder for invocation in run.call.invocations) - {"."}


def _viewed(runs: list[LoggedRun]) -> Outcome:
    views = [added([run.outcome for run in own]) for own in grouped(runs, lambda run: run.report or run.job)]
    if len(views) == 1:
        return views[0]
    united = unite(views)
    # A job that did not finish may be the one in which a test fails.
    passed = united.passed_names if united.complete else frozenset()
    return united._replace(passed_names=passed, skipped_names=united.skipped_names - united.passed_names)


def added(outcomes: list[Outcome]) -> Outcome:
    """The sum, in which a test that fails twice is one failing test."""
    summed = combine(outcomes)
    if len(outcomes) == 1 or not summed.failed:
        return summed
    failures = tuple({failure.name: failure for outcome in outcomes for failure in outcome.failures}.values())
    return summed._replace(failures=failures, failed=summed.failed - (len(summed.failures) - len(failures)))

"""Compares a run with the failing set: what it fixed, broke, revealed, renamed or made vanish."""

from clawd_wrap.compare import vanishing
from clawd_wrap.compare.coverage import count_distinct, covers, holds
from clawd_wrap.compare.reach import clears
from clawd_wrap.compare.renames import renames
from clawd_wrap.compare.result import Result, some_tests
from clawd_wrap.compare.suite import Attempt, FailingTest, Round, Suite
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection

_ATTEMPTS_KEPT = 100


def compare(suite: Suite, run: Round, now: float) -> tuple[Suite, Result]:
    """The suite's failing set after `run`, and the changes. The boss and the pay are `fight`'s job."""
    named = {failure.name: failure for failure in run.outcome.failures}
    cleared = [name for name, test in suite.failing.items() if name not in named and clears(suite, run, test)]
    unnamed = run.failed - len(named)
    gone, unnamed, blurred = _blame_unnamed(run, cleared, unnamed)
    new = [name for name in named if name not in suite.failing]
    renamed = renames(suite, run, gone, new)
    gone, new = _without(gone, set(renamed)), _without(new, set(renamed.values()))

    failing = _failing_after(suite, run, {*gone, *blurred}, renamed, now)
    after = suite._replace(failing=failing, attempts=_attempts_after(suite, run, unnamed, len(new)))
    # Known failures that lost their names are neither gone nor new; nor are counted ones that gained a name.
    unnamed_change = after.unnamed - suite.unnamed - len(blurred)
    now_named = min(len(new), max(-unnamed_change, 0))
    unnamed_gone, unnamed_new = max(-unnamed_change, 0) - now_named, max(unnamed_change, 0)
    new = new[now_named:]

    vanished, unnamed_vanished = vanishing.vanished(suite, run, gone, unnamed_gone)
    broke = [name for name in new if last_attempt_at(suite, run.selection, named[name])]
    unnamed_broke = unnamed_new if last_attempt_at(suite, run.selection, Failure("")) else 0
    return after, Result(
        fixed=some_tests(_without(gone, set(vanished)), unnamed_gone - unnamed_vanished),
        broke=some_tests(broke, unnamed_broke),
        revealed=some_tests(_without(new, set(broke)), unnamed_new - unnamed_broke),
        vanished=some_tests(vanished, unnamed_vanished),
        still=some_tests(_without(list(failing), set(new)), after.unnamed - unnamed_new),
        renamed=tuple(renamed.items()),
        removed=tuple(name for name in vanished if vanishing.is_removed(suite, run, name)),
    )


def last_attempt_at(suite: Suite, selection: Selection, test: Failure) -> Attempt | None:
    """The latest earlier run that got past a test which now fails under `selection`."""
    for earlier, attempt in reversed(list(suite.attempts.items())):
        got_that_far = attempt.finished or test.unit in attempt.finished_units
        if got_that_far and (covers(earlier, selection) or holds(earlier, test)):
            return attempt
    return None


def _without(names: list[str], unwanted: set[str]) -> list[str]:
    return [name for name in names if name not in unwanted]


def _blame_unnamed(run: Round, cleared: list[str], unnamed: int) -> tuple[list[str], int, list[str]]:
    """Failures without names may be known ones. Returns the tests gone, the unnamed, and the names now unsure."""
    passed = [name for name in cleared if name in run.outcome.passed_names]
    unsure = _without(cleared, set(passed))
    if not unnamed:
        return cleared, 0, []
    if unnamed >= len(unsure):
        return passed, unnamed - len(unsure), []
    return passed, unnamed, unsure


def _failing_after(
    suite: Suite, run: Round, gone: set[str], renamed: dict[str, str], now: float
) -> dict[str, FailingTest]:
    failing = {renamed.get(name, name): test for name, test in suite.failing.items() if name not in gone}
    for failure in run.outcome.failures:
        known = failing.get(failure.name) or FailingTest(failure, frozenset(), now)
        in_source = run.in_source.get(failure.name)
        failing[failure.name] = FailingTest(
            failure, known.selections | {run.selection}, known.since, run.tree, in_source
        )
    return failing


def _attempts_after(suite: Suite, run: Round, unnamed: int, newly_named: int) -> dict[Selection, Attempt]:
    attempts, outcome = dict(suite.attempts), run.outcome
    covered = {other: attempt for other, attempt in attempts.items() if covers(run.selection, other)}
    if outcome.complete:
        attempts |= {other: attempt._replace(unnamed=0) for other, attempt in covered.items()}
    elif earlier := count_distinct({other: attempt.unnamed for other, attempt in covered.items()}):
        unnamed = max(unnamed, earlier - newly_named)
    attempts[run.selection] = _attempt(run, attempts.pop(run.selection, None))._replace(unnamed=unnamed)
    recent = set(list(attempts)[-_ATTEMPTS_KEPT:])
    return {other: attempt for other, attempt in attempts.items() if other in recent or attempt.unnamed}


def _attempt(run: Round, previous: Attempt | None) -> Attempt:
    """A run that stopped early takes nothing away from how far earlier ones got."""
    if run.outcome.complete:
        return Attempt(run.command, finished=True, ran=run.ran, tree=run.tree)
    if previous is None:
        return Attempt(run.command, False, run.outcome.finished_units, tree=run.tree)
    if previous.finished:
        return previous._replace(command=run.command)
    tree = run.tree if run.tree == previous.tree else None
    return Attempt(run.command, False, previous.finished_units | run.outcome.finished_units, tree=tree)

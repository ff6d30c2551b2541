"""Keeps track of the files, packages and suites that do not load or build."""

from collections.abc import Collection

from clawd_wrap.compare.evidence import Lookups, SuiteRun
from clawd_wrap.compare.selections import covers, holds, same_suite
from clawd_wrap.compare.suite import FailingTest, Seen, Suite


def unloaded_after(suite: Suite, run: SuiteRun, passed: Collection[str], lookups: Lookups) -> dict[str, FailingTest]:
    """`passed` are the known failures that the run has cleared."""
    older = [part for part in suite.unloaded.values() if part.failed.at <= run.seen.at]
    over = {suite.failing[name].failure.file for name in passed} | _retried(suite, run, older, lookups)
    over |= {part.name for part in older if _loads_again(part, run) or _is_deleted(part, run, lookups)}
    parts = {name: part for name, part in suite.unloaded.items() if name not in over}
    for failure in run.outcome.unloaded:
        known = suite.unloaded.get(failure.name) or FailingTest(failure, frozenset(), run.seen.at, passed=_last(suite))
        selections = known.selections | {run.selection}
        parts[failure.name] = known._replace(failure=failure, selections=selections, failed=run.seen)
    return parts


def _last(suite: Suite) -> Seen | None:
    """The latest run in which everything that it asked for loaded."""
    return max((each.seen for each in suite.attempts.values() if each.finished), key=lambda seen: seen.at, default=None)


def _retried(suite: Suite, run: SuiteRun, parts: list[FailingTest], lookups: Lookups) -> set[str]:
    """Those that a filter must have picked. A rerun of the last failures did if it ran more tests than had failed."""
    asked = [part.failure for part in parts if any(same_suite(run.selection, other) for other in part.selections)]
    if not (asked and run.selection.filters and run.outcome.complete) or (run.shifting and (run.ran or 0) <= suite.hp):
        return set()
    return {name for name, is_picked in lookups.picked(asked).items() if is_picked}


def _is_deleted(part: FailingTest, run: SuiteRun, lookups: Lookups) -> bool:
    is_file = part.name == part.failure.file and not run.rebasing
    return is_file and lookups.is_gone(part.name) and bool(lookups.tests_changed(part.failed.snapshot))


def _loads_again(part: FailingTest, run: SuiteRun) -> bool:
    outcome, asked = run.outcome, run.selection
    if any(not other.name for other in outcome.unloaded):
        return False
    if not any(same_suite(asked, failed_under) for failed_under in part.selections):
        return False
    if not part.name or part.name in outcome.finished_units or _has_results(part.name, run):
        return True
    # Filters choose among the tests that were loaded, unless they choose files.
    if run.shifting or any(_may_leave_out(word, part.name) for word in asked.filters):
        return False
    unfiltered = asked._replace(filters=())
    return holds(unfiltered, part.failure) or any(covers(unfiltered, other) for other in part.selections)


def _has_results(file: str, run: SuiteRun) -> bool:
    starts = (f"{file}::", f"{file} ")
    return any(name.startswith(starts) for names in (run.outcome.failing, run.outcome.passed_names) for name in names)


def _may_leave_out(word: str, file: str) -> bool:
    option = word.partition("=")[0].lower()
    is_operand = not word.startswith("-") and not word.startswith(file)
    return is_operand or any(sign in option for sign in ("ignore", "exclude", "path", "project", "package"))

"""Keeps track of the files, packages and suites that do not load or build."""

from clawd_wrap.compare.evidence import SuiteRun
from clawd_wrap.compare.selections import covers, holds, same_suite
from clawd_wrap.compare.suite import FailingTest, Seen, Suite


def unloaded_after(suite: Suite, run: SuiteRun) -> dict[str, FailingTest]:
    parts = {name: part for name, part in suite.unloaded.items() if not _loads_again(part, run)}
    for failure in run.outcome.unloaded:
        known = suite.unloaded.get(failure.name) or FailingTest(failure, frozenset(), run.seen.at, passed=_last(suite))
        selections = known.selections | {run.selection}
        parts[failure.name] = known._replace(failure=failure, selections=selections, failed=run.seen)
    return parts


def _last(suite: Suite) -> Seen | None:
    """The latest run in which everything that it asked for loaded."""
    return max((each.seen for each in suite.attempts.values() if each.finished), key=lambda seen: seen.at, default=None)


def _loads_again(part: FailingTest, run: SuiteRun) -> bool:
    outcome, asked = run.outcome, run.selection
    if part.failed.at > run.seen.at or any(not other.name for other in outcome.unloaded):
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

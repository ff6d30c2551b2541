"""Whether a run in which a known failing test did not fail has cleared that test."""

from clawd_wrap.compare.coverage import covers, holds, same_suite
from clawd_wrap.compare.suite import FailingTest, Round, Suite
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection


def clears(suite: Suite, run: Round, test: FailingTest) -> bool:
    outcome, failure = run.outcome, test.failure
    if failure.name in outcome.passed_names:
        return True
    if not (outcome.complete or failure.unit in outcome.finished_units):
        return False
    return any(_must_include(suite, run, failure, selection) for selection in test.selections)


def _must_include(suite: Suite, run: Round, test: Failure, failed_under: Selection) -> bool:
    asked = run.selection
    if asked == failed_under:
        return True
    if not same_suite(asked, failed_under) or _ran_less_than_asked(suite, run, test, failed_under):
        return False
    whole_unit = test.unit in run.outcome.finished_units and not asked.filters and not asked.target
    return covers(asked, failed_under) or holds(asked, test) or whole_unit


def _ran_less_than_asked(suite: Suite, run: Round, test: Failure, failed_under: Selection) -> bool:
    """A configuration or a script can narrow what looks like everything, and the output may give that away."""
    outcome, scripted = run.outcome, run.selection.target not in ("", failed_under.target)
    if outcome.narrowed and (scripted or not set(failed_under.filters) <= set(run.selection.filters)):
        return True
    if outcome.roots and test.file and not holds(Selection(outcome.roots), test):
        return True
    earlier = suite.attempts.get(failed_under)
    return bool(
        scripted and earlier and earlier.ran and run.ran is not None and run.ran + (outcome.skipped or 0) < earlier.ran
    )

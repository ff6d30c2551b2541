"""Whether a run in which a known failing test did not fail must have reached that test."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from clawd_wrap.compare.evidence import Lookups, SuiteRun
from clawd_wrap.compare.selections import covers, holds, same_suite
from clawd_wrap.compare.suite import Attempt, FailingTest, Suite
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection

_INTO_A_GROUP = re.compile(r" [›>] |::")
_INTO_AN_IDENTIFIER = re.compile(r"[/.#\[]| [(\[]")


class Reach(NamedTuple):
    reached: list[str]
    by_filter: set[str]
    """Those of `reached` for which the counts must agree."""
    open: list[str]
    """The run may have passed them."""


def reach_of(suite: Suite, run: SuiteRun, absent: Sequence[FailingTest], lookups: Lookups) -> Reach:
    outcome, attempt = run.outcome, run.as_attempt()
    hidden = _hidden(suite, run, absent)
    reached, undecided, left_open = [], [], []
    for test in absent:
        if test.name in outcome.passed_names:
            reached.append(test.name)
        elif test.name in hidden or not (outcome.complete or test.failure.unit in outcome.finished_units):
            continue
        elif must_include(suite, run.selection, attempt, test) or _is_in_same_shard(suite, run, test, lookups):
            reached.append(test.name)
        elif run.selection.filters and _may_include(run, test):
            undecided.append(test)
        elif outcome.narrowed and must_include(suite, run.selection, attempt._replace(narrowed=False), test):
            left_open.append(test.name)  # it may or may not be one that the configuration left out
    picked = lookups.picked([test.failure for test in undecided]) if undecided else {}
    chosen = [test.name for test in undecided if picked.get(test.name) and not _may_be_deselected(suite, run, test)]
    by_filter = set(chosen)
    left_open += [test.name for test in undecided if test.name not in by_filter and picked.get(test.name) is not False]
    return Reach(reached + chosen, by_filter, left_open)


def must_include(suite: Suite, asked: Selection, attempt: Attempt, test: FailingTest) -> bool:
    """By the selections alone, without reading a filter."""
    if attempt.shifting:
        return False
    if asked in test.selections:
        return True
    whole_unit = test.failure.unit in attempt.finished_units and not asked.filters and not asked.target
    return any(
        same_suite(asked, failed_under)
        and (whole_unit or covers(asked, failed_under) or holds(asked, test.failure))
        and not leaves_out(asked, attempt, test.failure, _lasting(suite, failed_under))
        and not _is_smaller_script(asked, attempt, failed_under, suite)
        for failed_under in test.selections
    )


def leaves_out(asked: Selection, attempt: Attempt, test: Failure, fails_under: Selection) -> bool:
    """A configuration or a script can narrow what looks like everything, and the output may give that away."""
    scripted = asked.target not in ("", fails_under.target)
    if attempt.narrowed and (scripted or not set(fails_under.filters) <= set(asked.filters)):
        return True
    return bool(attempt.roots and test.file and not holds(Selection(attempt.roots), test))


def parents_of(name: str) -> Iterator[str]:
    """The names that its groups, or the test of which it is a subtest, would have."""
    yield from (name[: match.start()] for match in _INTO_A_GROUP.finditer(name))
    first_word_ends = len(name.partition(" ")[0])
    yield from (name[: match.start()] for match in _INTO_AN_IDENTIFIER.finditer(name, 0, first_word_ends + 2))


def with_failing_children(names: Collection[str], failing: Collection[str]) -> set[str]:
    return {parent for name in failing for parent in parents_of(name) if parent in names} if names else set()


def _is_smaller_script(asked: Selection, attempt: Attempt, failed_under: Selection, suite: Suite) -> bool:
    earlier = suite.attempts.get(failed_under)
    if asked.target in ("", failed_under.target) or not earlier or attempt.total is None:
        return False
    return attempt.total < (earlier.ran or 0)


def _hidden(suite: Suite, run: SuiteRun, absent: Sequence[FailingTest]) -> set[str]:
    """The tests behind a broken set-up or a parent that failed by itself."""
    outcome = run.outcome
    if not absent or not (outcome.unreached or outcome.failures):
        return set()
    failing = set(outcome.failing)
    # Some runners name a parent whenever one of its subtests fails.
    parents = failing - with_failing_children(failing & suite.failing.keys(), failing)
    starts, lengths = set(outcome.unreached), set(map(len, outcome.unreached))
    return {
        test.name
        for test in absent
        if any(test.name[:length] in starts for length in lengths) or not parents.isdisjoint(parents_of(test.name))
    }


def _is_in_same_shard(suite: Suite, run: SuiteRun, test: FailingTest, lookups: Lookups) -> bool:
    """The same tests are dealt out in the same way."""
    earlier = suite.attempts.get(run.selection)
    if not (run.shifting and earlier and earlier.total and run.selection in test.selections):
        return False
    same_size = earlier.seen == test.failed and earlier.total == run.as_attempt().total
    return same_size and lookups.tests_changed(test.failed.snapshot) is False


def _may_include(run: SuiteRun, test: FailingTest) -> bool:
    file, unfiltered = test.failure.file, run.selection._replace(filters=())
    paths_tell = unfiltered.paths and "*" not in "".join(unfiltered.paths) and file and test.name.startswith(file)
    if paths_tell and not holds(unfiltered, test.failure):
        return False
    everywhere = unfiltered._replace(paths=())
    return any(covers(everywhere, failed_under) for failed_under in test.selections)


def _may_be_deselected(suite: Suite, run: SuiteRun, test: FailingTest) -> bool:
    """A test that has only ever run under `-m slow` may be one that the configuration leaves out."""
    if not run.outcome.narrowed:
        return False
    return not any(options_of(_lasting(suite, each)) <= options_of(run.selection) for each in test.selections)


def _lasting(suite: Suite, failed_under: Selection) -> Selection:
    """`--lf` or a shard chooses among the usual tests, and brings in none that a configuration leaves out."""
    earlier = suite.attempts.get(failed_under)
    is_only_shifting = earlier and earlier.shifting and len(failed_under.filters) == 1
    return failed_under._replace(filters=()) if is_only_shifting else failed_under


def options_of(selection: Selection) -> set[str]:
    return {word.partition("=")[0] for word in selection.filters if word.startswith("-")}

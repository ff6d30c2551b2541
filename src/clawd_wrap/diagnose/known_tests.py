"""The tests that the ledger knows by name, for the commands that take a TEST."""

from collections.abc import Iterable
from typing import NamedTuple

from clawd_wrap.compare.suite import FailingTest, Seen, Suite
from clawd_wrap.diagnose import naming
from clawd_wrap.ledger.history import Story, names_in, story_of
from clawd_wrap.ledger.last import with_every_cause
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.store import Db, runs, suites
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.runs import RunRecord

RECENT = "recently failed test"

_RUNS_SEARCHED = 200


class KnownTest(NamedTuple):
    key: SuiteKey
    test: FailingTest


def current_suites(db: Db, project: str) -> dict[SuiteKey, Suite]:
    """Those of the branch that is checked out, the latest first."""
    return {key: suites.load(db, key).suite for key in suites.keys_in(db, project)}


def failing_in(current: dict[SuiteKey, Suite]) -> list[KnownTest]:
    """With the files that do not load."""
    return [
        KnownTest(key, test)
        for key, suite in current.items()
        for test in (*suite.unloaded.values(), *suite.failing.values())
    ]


def failed_lately(db: Db, project: str, limit: int = _RUNS_SEARCHED) -> list[KnownTest]:
    """Each as it last failed, or passed only on a retry."""
    found: dict[tuple[SuiteKey, str], KnownTest] = {}
    for run in runs.latest(db, project, limit):
        key, selections = run.key, frozenset([run.selection])
        seen = Seen(run.started_at, run.snapshot, run.commit, run.id)
        for failure in (*run.outcome.failures, *map(_retried, run.outcome.retried)):
            if (key, failure.name) not in found:
                found[key, failure.name] = KnownTest(key, FailingTest(failure, selections, seen.at, seen))
    return list(found.values())


def _retried(name: str) -> Failure:
    return Failure(name, naming.file_of(name))


def named(words: str, known: list[KnownTest], kind: str = "failing test") -> list[KnownTest]:
    """One test with its cases, or a file's tests. Raises a ChoiceError otherwise."""
    names = set(naming.some_tests(words, (each.test.name for each in known if each.test.name), kind))
    return [each for each in known if each.test.name in names]


def last_failures_of(db: Db, project: str, words: str) -> tuple[RunRecord, list[Failure]]:
    """The latest run in which a test that `words` fits failed, and that test's cases."""
    passed_over: dict[str, None] = {}
    for run in runs.latest(db, project, _RUNS_SEARCHED):
        failures = {failure.name: failure for failure in (*run.outcome.failures, *run.outcome.unloaded)}
        if naming.matching(words, (name for name in failures if name not in passed_over)):
            failures |= {failure.name: failure for failure in with_every_cause(db, run).outcome.failures}
            return run, [failures[name] for name in naming.cases_of_one_test(words, failures)]
        passed_over |= dict.fromkeys(failures)
    raise naming.unknown(words, passed_over, RECENT)


def story_named(words: str, newest_first: Iterable[RunRecord], current: dict[SuiteKey, Suite]) -> Story:
    """The names that one test has had are no rivals."""
    records = list(newest_first)
    names = names_in(records)
    if not (matches := naming.matching(words, names)):
        raise naming.unknown(words, names, "recorded test")
    story = story_of(records, matches[0], current)
    if not story.names.issuperset(matches):
        raise naming.ambiguous(words, matches, "recorded test")
    return story

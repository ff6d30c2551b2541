"""Plans a rematch: which failing tests are meant, and the commands that rerun them."""

import os
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.cmdline.declarations import bosses
from clawd_wrap.compare.suite import FailingTest, Suite
from clawd_wrap.diagnose import naming
from clawd_wrap.diagnose.known_tests import RECENT, KnownTest, current_suites, failed_lately, failing_in, named
from clawd_wrap.diagnose.rerun import Reruns
from clawd_wrap.diagnose.rerun_step import RerunStep
from clawd_wrap.ledger.lookups import gone_from_code
from clawd_wrap.store import Db, runs
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.runs import RunRecord


class Rematch(NamedTuple):
    tests: list[KnownTest]
    steps: list[RerunStep]
    whole_suite: list[RerunStep]
    """The commands under which the tests failed. Empty if other tests would still fail there."""


def plan_rematch(db: Db, project: str, words: Sequence[str] = ()) -> Rematch | None:
    """Each of `words` names a test or a boss. Without any, the latest suite that fails. None if nothing does."""
    current = current_suites(db, project)
    failing, wanted = failing_in(current), set(words) - {""}
    meant = [each for each in failing if each.test.name in wanted] if words else _of_boss(current)
    exact = {test.name for _, test in meant} & wanted
    meant += [test for word in words if word not in exact for test in _meant(db, project, current, word)]
    chosen: dict[SuiteKey, dict[str, FailingTest]] = {}
    for key, test in meant:
        chosen.setdefault(key, {})[test.name] = test
    plan = Rematch([], [], [])
    for key, tests in chosen.items():
        suite, reruns = current.get(key, Suite()), Reruns(db, project, key)
        present = _still_there(project, key, _less_hidden(list(tests.values()), suite), suite)
        plan.tests.extend(KnownTest(key, test) for test in present)
        plan.steps.extend(reruns.steps(present))
        if (suite.hp or suite.unloaded) and tests.keys() >= {*suite.failing, *suite.unloaded}:
            plan.whole_suite.extend(reruns.whole_suite(list(tests.values())))
    return plan if chosen else None


def runs_since(db: Db, project: str, moment: float) -> list[RunRecord]:
    return list(takewhile(lambda run: run.finished_at >= moment, runs.latest(db, project)))


def passed_since(db: Db, project: str, moment: float) -> bool:
    """There was a run since then, and each was green."""
    return {"passed" if run.is_gated else run.outcome.verdict for run in runs_since(db, project, moment)} == {"passed"}


def _meant(db: Db, project: str, current: dict[SuiteKey, Suite], word: str) -> list[KnownTest]:
    """A test that has stopped failing can be named too, as a flaky one often has."""
    if any(key.boss.upper() == word.upper() for key in current):
        return _of_boss(current, word)
    failing = failing_in(current)
    names = [test.name for _, test in failing]
    if any(naming.is_whole_name(word, name) for name in naming.matching(word, names)):
        return named(word, failing)
    keys, known = {key[2:]: key for key in current}, {(key[2:], test.name) for key, test in failing}
    past = [
        KnownTest(keys[key[2:]], test)
        for key, test in failed_lately(db, project)
        if key[2:] in keys and (key[2:], test.name) not in known
    ]
    if any(naming.is_whole_name(word, name) for name in naming.matching(word, (test.name for _, test in past))):
        return named(word, past, RECENT)
    if naming.matching(word, names):
        return named(word, failing)
    return [] if word.upper() in bosses() else named(word, failing + past, RECENT if past else "failing test")


def _of_boss(current: dict[SuiteKey, Suite], boss: str = "") -> list[KnownTest]:
    for key, suite in current.items():
        if (suite.hp or suite.unloaded) and boss.upper() in ("", key.boss.upper()):
            if not (suite.failing or suite.unloaded):
                raise ClawdError(f"{key.boss} counted its failures but did not name them, so rerun the whole suite")
            return failing_in({key: suite})
    return []


def _less_hidden(tests: list[FailingTest], suite: Suite) -> list[FailingTest]:
    """A file that is retried whole runs its own tests."""
    whole = {test.name for test in tests if test.name in suite.unloaded}
    if "" in whole:
        return [suite.unloaded[""]]
    return [test for test in tests if test.name in whole or whole.isdisjoint((test.failure.file, test.failure.unit))]


def _still_there(project: str, key: SuiteKey, tests: list[FailingTest], suite: Suite) -> list[FailingTest]:
    """Asking for a test that is gone would stop some runners before any other."""
    gone = gone_from_code(project, key, [test for test in tests if test.name not in suite.unloaded])
    files = (name for name, part in suite.unloaded.items() if part.failure.file == name)
    gone |= {file for file in files if not os.path.exists(os.path.join(key.folder(project), file))}
    if not (present := [test for test in tests if test.name not in gone]):
        raise ClawdError("the failing tests are no longer in their files, so rerun the whole suite")
    return present

"""Works out the commands that rerun only a boss's failing tests."""

import os
from collections import defaultdict
from collections.abc import Collection
from itertools import takewhile
from typing import NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.secrets import MARK
from clawd_wrap.cmdline.detect import detect_argv
from clawd_wrap.compare.selections import covers, holds
from clawd_wrap.compare.suite import FailingTest, Suite
from clawd_wrap.diagnose.replay import was_run_here
from clawd_wrap.ledger.lookups import gone_from_code
from clawd_wrap.registry.plugins import installed
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.store import Db, runs, suites
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.runs import RunRecord

_RUNS_SEARCHED = 300
_ARGUMENT_BYTES = 100_000  # Linux refuses a single argument over 128 KiB


class Step(NamedTuple):
    cwd: str
    argv: tuple[str, ...]
    original: RunRecord
    """The run whose surroundings it needs."""


class Rematch(NamedTuple):
    key: SuiteKey
    steps: list[Step]
    whole_suite: list[Step]
    """The commands under which the tests failed."""


def plan_rematch(db: Db, project: str, boss: str | None) -> Rematch | None:
    """For the latest suite that has failing tests; None if there is none."""
    for key in suites.keys_in(db, project):
        suite = suites.load(db, key).suite
        if (suite.hp or suite.unloaded) and (boss or key.boss).upper() == key.boss.upper():
            if not (suite.failing or suite.unloaded):
                raise ClawdError(f"{key.boss} counted its failures but did not name them, so rerun the whole suite")
            return _plan(key, project, suite, _replayable(db, key, project))
    return None


def passed_since(db: Db, project: str, moment: float) -> bool:
    """There was a run since then, and each was green."""
    recent = takewhile(lambda run: run.finished_at >= moment, runs.latest(db, project, _RUNS_SEARCHED))
    return {"passed" if run.is_gated else run.outcome.verdict for run in recent} == {"passed"}


def _replayable(db: Db, key: SuiteKey, project: str) -> list[RunRecord]:
    """Whole-suite runs first, then the latest. Only what clawd itself ran: never a command from a log or an import."""
    mine = [
        run
        for run in runs.latest(db, project, _RUNS_SEARCHED)
        if (run.boss, run.root) == (key.boss, key.folder(project))
    ]
    ran = [run for run in mine if was_run_here(run) and run.result.event != "nothing"]
    return sorted(ran, key=lambda run: (run.variables is None, bool(run.selection.filters), bool(run.selection.paths)))


def _plan(key: SuiteKey, project: str, suite: Suite, candidates: list[RunRecord]) -> Rematch:
    tests = [
        *suite.unloaded.values(),
        *(test for test in suite.failing.values() if test.failure.file not in suite.unloaded),
    ]
    groups: defaultdict[int, list[Failure]] = defaultdict(list)
    for test in tests:
        index = next((index for index, run in enumerate(candidates) if _includes(run, test)), None)
        if index is None:
            raise ClawdError(f"these failures did not come from `clawd run`, so run {key.boss} through it once first")
        groups[index].append(test.failure)
    gone = gone_from_code(project, key, tests)  # asking for one of these would stop some runners before any test
    left = {index: [failure for failure in failures if failure.name not in gone] for index, failures in groups.items()}
    unnamed = {name for name, part in suite.unloaded.items() if not part.failure.file}
    steps = [
        step for index, failures in left.items() if failures for step in _steps(candidates[index], failures, unnamed)
    ]
    if not steps:
        raise ClawdError("the failing tests are no longer in their files, so rerun the whole suite")
    return Rematch(key, steps, [_as_it_was(candidates[index]) for index in groups])


def _as_it_was(run: RunRecord) -> Step:
    return Step(run.cwd, run.argv, run)


def _includes(run: RunRecord, test: FailingTest) -> bool:
    return any(covers(run.selection, selection) for selection in test.selections) or holds(run.selection, test.failure)


def _steps(run: RunRecord, failures: list[Failure], no_file: Collection[str]) -> list[Step]:
    # The runner knows a masked name by another, and what does not load may be a package or the whole suite.
    if any(MARK in failure.name or failure.name in no_file for failure in failures):
        return [_as_it_was(run)]
    found = detect_argv(run.argv)
    invocation = next((each for each in found if each.boss == run.boss), next(iter(found), None))
    commands = None
    if invocation and invocation.folder is not None:
        folder = os.path.realpath(os.path.join(run.cwd, invocation.folder))
        commands = installed().rematch(run.boss, invocation, [_seen_from(folder, run.root, each) for each in failures])
    if not commands or invocation is None:
        raise ClawdError(f"cannot pick single {run.boss} tests through `{run.command}`; rerun that command instead")
    if any(sum(map(len, command)) > _ARGUMENT_BYTES for command in commands):
        return [_as_it_was(run)]
    # A command taken out of `bash -c 'cd x && ...'` has lost its cd; one with -C still moves by itself.
    moves_itself = invocation.argv == run.argv or detect_argv(invocation.argv)[0].folder != "."
    return [Step(run.cwd if moves_itself else folder, tuple(command), run) for command in commands]


def _seen_from(folder: str, root: str, failure: Failure) -> Failure:
    """The ledger keeps paths from the suite root; the runner wants them from where it works."""
    if not failure.file or not os.path.isfile(os.path.join(root, failure.file)):
        return failure
    file = os.path.relpath(os.path.join(root, failure.file), folder)
    name = file + failure.name[len(failure.file) :] if failure.name.startswith(failure.file) else failure.name
    return failure._replace(name=name, file=file)

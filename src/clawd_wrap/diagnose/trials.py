"""Runs some tests on one tree after another, in a scratch copy. These runs are no part of the ledger."""

import functools
import os
import shlex
import time
from collections.abc import Sequence
from typing import Protocol

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode
from clawd_wrap.base.secrets import mask
from clawd_wrap.cmdline.detect import detect_argv
from clawd_wrap.compare.cut_names import with_known_spellings
from clawd_wrap.diagnose.past_command import PastCommand
from clawd_wrap.diagnose.replay import environment_for, replayable_argv
from clawd_wrap.diagnose.rerun_step import RerunStep
from clawd_wrap.diagnose.trial_process import run_unseen
from clawd_wrap.diagnose.trial_results import Finding, findings
from clawd_wrap.ledger.commands import with_invocation
from clawd_wrap.ledger.places import Place, rebase_outcome
from clawd_wrap.ledger.run import Run
from clawd_wrap.ledger.snapshots import snapshot_now
from clawd_wrap.output.scanner import Scanner
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.store import Db, runs
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.masking import masked_outcome
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.worktree.position import Location
from clawd_wrap.worktree.scratch.copy import Command, ScratchCopy
from clawd_wrap.worktree.scratch.tree import Tree

_RUNS_SEARCHED = 500
_SNAPSHOT_SECONDS = 120
_FIRST_SECONDS, _LATER_SECONDS, _TIMES_SLOWER = 1800, 60, 10


class UnknownError(ClawdError):
    """Why an experiment has no answer."""


class Progress(Protocol):
    def replaying(self, steps: Sequence[RerunStep]) -> None:
        """Before these commands run for the first time."""

    def began(self, label: str) -> None: ...

    def ended(self, found: Sequence[Finding], seconds: float) -> None: ...


def tree_of_today(location: Location) -> Tree:
    if (snapshot := snapshot_now(location, _SNAPSHOT_SECONDS)) is None:
        raise UnknownError("there is no snapshot of the files: snapshots are off, or the project is too large")
    return Tree.load(location, snapshot)


def runs_of(db: Db, project: str, key: SuiteKey) -> list[RunRecord]:
    """The suite's runs in this work tree, newest first."""
    recent = runs.latest(db, project, _RUNS_SEARCHED)
    return [run for run in recent if (run.boss, run.root) == (key.boss, key.folder(project))]


def run_to_replay(known: Sequence[RunRecord], name: str) -> RunRecord:
    """The latest in which that test failed."""
    for run in known:
        if name in run.outcome.failing and replayable_argv(run):
            if any(invocation.contained for invocation in detect_argv(replayable_argv(run))):
                raise UnknownError(f"`{run.command}` runs in a container or as another user, out of a copy's reach")
            return run
    raise UnknownError(f"{name} has not failed in a command that clawd may replay; run it through `clawd run` once")


def _picking(run: RunRecord, tests: list[Failure]) -> list[RerunStep]:
    """Nothing for a shell script, whose other commands may build the code or set variables."""
    argv = replayable_argv(run)
    if [invocation.argv for invocation in detect_argv(argv)] != [argv]:
        return []
    command = PastCommand(run, argv)
    return command.picking(tests) or command.widened(tests)


class Trials:
    """Of tests that failed in `run`. Nothing is copied before the first."""

    def __init__(self, folder: str, today: Tree, run: RunRecord, tests: Sequence[Failure], progress: Progress) -> None:
        self._folder, self._today, self._run, self._progress = folder, today, run, progress
        self._variables = environment_for(run)
        self._whole = [RerunStep(run.cwd, replayable_argv(run), run)]
        self._narrow = _picking(run, list(tests)) or self._whole
        self._shown: list[RerunStep] = []
        self._slowest: dict[bool, float] = {}

    @property
    def can_widen(self) -> bool:
        return [step.argv for step in self._narrow] != [step.argv for step in self._whole]

    @property
    def left_out(self) -> str:
        """An end for a sentence that says that the copy is at fault."""
        too_large = self._copy.ignored.too_large
        return f" (too large to copy: {', '.join(too_large[:3])})" if too_large else ""

    def run(self, tree: Tree, tests: Sequence[Failure], label: str, *, whole: bool = False) -> dict[str, Finding]:
        """With `whole`, by the command under which they failed, which may run other tests too."""
        steps = self._whole if whole else self._narrow
        if steps != self._shown:
            self._progress.replaying(steps)
            self._shown = steps
        self._progress.began(label)
        started, commands = time.monotonic(), self._copy.commands[:1] if whole else self._copy.commands[1:]
        try:
            self._copy.check_out(tree)
            found = self._findings(commands, tests, self._patience(whole))
        except OSError as error:
            found = {test.name: Finding("does not run", detail=str(error)) for test in tests}
        seconds = time.monotonic() - started
        self._slowest.setdefault(whole, seconds)
        self._progress.ended(list(found.values()), seconds)
        return found

    @functools.cached_property
    def _copy(self) -> ScratchCopy:
        commands = [Command(step.cwd, step.argv, self._variables) for step in (*self._whole, *self._narrow)]
        return ScratchCopy(self._folder, self._today, commands)

    def _patience(self, whole: bool) -> float:
        """Old code may hang. The first run, which builds everything, tells how long one can take."""
        least = max(_LATER_SECONDS, _TIMES_SLOWER * self._slowest[whole]) if whole in self._slowest else _FIRST_SECONDS
        return max(least, 2 * (self._run.duration or 0))

    def _findings(self, commands: Sequence[Command], tests: Sequence[Failure], seconds: float) -> dict[str, Finding]:
        results = [self._outcome(command, seconds) for command in commands]
        outcomes = [with_known_spellings(outcome, {test.name for test in tests}) for outcome, _ in results]
        return findings(outcomes, tests, results[-1][1])

    def _outcome(self, command: Command, seconds: float) -> tuple[Outcome, str]:
        """With the names that the ledger would give, and the last line of the output."""
        invocations, boss = detect_argv(command.argv), self._run.boss
        scanner, tail = Scanner(invocations, runner=None if invocations else boss), bytearray()

        def feed(data: bytes) -> None:
            scanner.feed(data)
            tail[:] = (tail + data)[-2000:]

        if (status := run_unseen(command, feed, seconds)) is None:
            raise TimeoutError(f"it did not end in {seconds:.0f} s")
        outcome = next((each for each in scanner.finish(status) if each.boss == boss), Outcome(boss, "crashed"))
        folder = with_invocation(Run(outcome, "wrapper", command.cwd, 0), invocations).folder
        root = self._copy.relocation.text(self._run.root)
        place = Place(str(self._copy.top), root, os.path.realpath(os.path.join(command.cwd, folder)), True)
        last_words = decode(bytes(tail)).strip().rpartition("\n")[2].replace(self._copy.relocation.folder, "")
        return rebase_outcome(masked_outcome(outcome, shlex.join(command.argv)), place), mask(last_words)

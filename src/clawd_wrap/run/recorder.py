"""Watches a run's output, after the user has seen it, and enters what it finds in the ledger."""

import os
import shlex
import signal
import time
from contextlib import suppress

from clawd_wrap.agents.calling_session import calling_session
from clawd_wrap.agents.catch_up import catch_up
from clawd_wrap.agents.spool import set_room
from clawd_wrap.base import faults
from clawd_wrap.base.environment import in_agents_sandbox, spool_folder
from clawd_wrap.base.folders import state_path
from clawd_wrap.cmdline.detect import detect_argv
from clawd_wrap.ledger.commands import with_environment, with_invocation
from clawd_wrap.ledger.duplicates import Digest
from clawd_wrap.ledger.entries import prepare
from clawd_wrap.ledger.logs import RunLog
from clawd_wrap.ledger.places import locate
from clawd_wrap.ledger.recording import enter, unrecorded
from clawd_wrap.ledger.run import Run
from clawd_wrap.ledger.sandbox_spool import spool
from clawd_wrap.ledger.upkeep import prune_later_if_due
from clawd_wrap.ledger.variables import capture
from clawd_wrap.ledger.waiting import keep_for_later
from clawd_wrap.output.scanner import Scanner
from clawd_wrap.run.cycles import Cycle
from clawd_wrap.run.options import Options
from clawd_wrap.run.progress import ProgressWriter
from clawd_wrap.run.report_file import write_report
from clawd_wrap.run.summary import print_summary
from clawd_wrap.sdk.outcome import Outcome, Progress
from clawd_wrap.settings import load_settings
from clawd_wrap.store import StoreError, StoreRebuiltError, reading, writing
from clawd_wrap.store.masking import masked_outcome
from clawd_wrap.store.runs import RunRecord, latest
from clawd_wrap.worktree.position import Position, position_at

_STORE_PATIENCE = 3
_RECORDING_SECONDS = 120

_RECENT_RUNS = 3


class Recorder:
    def __init__(self, options: Options, started: float, position: Position) -> None:
        """`position` is that of the working folder, as the command began."""
        self._options = options
        self._cwd = os.getcwd()
        self._session = calling_session()
        self._invocations = detect_argv(options.argv)
        first = self._invocations[0] if self._invocations else None
        folder = os.path.join(self._cwd, (first and first.folder) or ".")
        location = locate(folder, first.boss if first else "").location
        position = position if position.location == location else position_at(location)
        self._cycle = Cycle(position, started, takes_snapshots=not options.nested)
        self._settings = load_settings()
        self._log = RunLog(self._settings, shlex.join(options.argv))
        self._variables = None if options.nested else capture(os.environ)
        self._scanner = Scanner(self._invocations, runner=options.runner)
        self._digests = {1: Digest(), 2: Digest()}
        self._scanner.warm_up(recent_bosses(folder, first.boss) if first and first.launcher else ())
        self._progress = ProgressWriter(folder)
        self._last_round: list[Outcome] = []
        self._records: list[RunRecord] = []
        self._resting_at: Progress | None = None
        prune_later_if_due(location.repository)

    def feed(self, data: bytes, stream: int) -> None:
        self._cycle.hear_output()
        self._scanner.feed(data, stream)
        self._digests[stream].feed(data)
        self._log.feed(data)
        self._settle_rounds()  # at once, before the next edit

    def tick(self) -> None:
        self._settle_rounds()
        progress = self._scanner.progress()
        if progress and progress != self._resting_at and not self._options.nested:
            self._progress.write(progress)

    def finish(self, exit_code: int, *, interrupted: bool, fresh_line: bool) -> None:
        self._settle_rounds()
        outcomes = self._scanner.finish(exit_code)
        if self._last_round and all(outcome.verdict in ("crashed", "empty") for outcome in outcomes):
            outcomes = []  # leaving watch mode is no round of its own
        self._write_report([_unless_killed(each, exit_code) for each in outcomes] or self._last_round, exit_code)
        # A Ctrl-C that the runner swallowed, as a debugger does, interrupted nothing.
        stopped = exit_code > 128 or not all(outcome.complete for outcome in outcomes)
        self._settle(outcomes, interrupted=interrupted and stopped)
        for problem in self._settings.problems:
            faults.warn(problem)
        if not self._options.quiet:
            print_summary(self._records, self._settings, fresh_line=fresh_line, exit_code=exit_code)

    def _settle_rounds(self) -> None:
        for outcome in self._scanner.rounds():
            self._settle([outcome], interrupted=False)
            self._resting_at = self._scanner.progress()

    def _settle(self, outcomes: list[Outcome], *, interrupted: bool) -> None:
        ended_at, self._last_round = time.time(), outcomes or self._last_round
        if self._options.nested or not (outcomes or self._progress.started):
            return
        # The watchdog is for readers that hang. Comparing 100,000 failures takes longer than it allows.
        signal.setitimer(signal.ITIMER_REAL, _RECORDING_SECONDS)
        log, snapshot = (self._log.save(), self._cycle.snapshot()) if outcomes else (None, None)
        runs = [self._as_run(each, ended_at)._replace(log=log, snapshot=snapshot) for each in outcomes]
        runs = [run._replace(interrupted=interrupted) for run in runs]
        self._cycle.begin_next(ended_at)
        catch_up(patience=1)
        try:
            try:
                self._enter(runs)
            except StoreRebuiltError:
                self._enter(runs)
        except StoreError as error:
            self._records = [unrecorded(run) for run in runs]
            self._keep_for_later(runs, error)

    def _enter(self, runs: list[Run]) -> None:
        entries = prepare(runs, _STORE_PATIENCE)
        with writing(patience=_STORE_PATIENCE) as db:
            self._progress.stop(db)
            records = enter(db, entries)
            if records and self._session:
                set_room(self._session, 0)  # its next hook has news to carry
        self._records = records or self._records

    def _as_run(self, outcome: Outcome, ended_at: float) -> Run:
        command, argv = shlex.join(self._options.argv), self._options.lasting_argv()
        run = Run(outcome, "wrapper", self._cwd, ended_at, command, argv)._replace(
            duration=max(ended_at - self._cycle.started_at, 0),
            position=self._cycle.position,
            tips=self._cycle.tips,
            session=self._session,
            variables=self._variables,
            aliases=tuple(digest.key for digest in self._digests.values()),
        )
        return with_environment(with_invocation(run, self._invocations), os.environ)

    def _keep_for_later(self, runs: list[Run], error: StoreError) -> None:
        if self._session and in_agents_sandbox(state_path()):
            for run in runs:
                spool(spool_folder(os.environ.get("TMPDIR", "/tmp"), self._session), run)
        elif runs and all(map(keep_for_later, runs)):
            faults.warn(f"{error}; this run waits for the next command", error)
        else:
            faults.warn(str(error), error)

    def _write_report(self, outcomes: list[Outcome], exit_code: int) -> None:
        if not (path := self._options.report):
            return
        partial = any(invocation.partial for invocation in self._invocations)
        masked = [masked_outcome(outcome, shlex.join(self._options.argv)) for outcome in outcomes]
        write_report(path, masked, partial=partial, exit_code=exit_code)


def _unless_killed(outcome: Outcome, exit_code: int) -> Outcome:
    """A command that a signal ended may have had more to run than the summary that it printed."""
    killed = exit_code > 128 and outcome.verdict == "passed"
    return outcome._replace(verdict="crashed", complete=False) if killed else outcome


def recent_bosses(folder: str, launcher: str) -> set[str]:
    """The runners that a launcher is likely to start, so that their readers can be loaded while it runs."""
    # A store that cannot be used is reported once, when the run is recorded.
    with suppress(StoreError), reading(patience=0.05) as db:
        return {run.boss for run in latest(db, locate(folder, launcher).project, _RECENT_RUNS)}
    return set()

"""The test runs found in a log so far."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.logs.project_files import ProjectFiles
from clawd_wrap.logs.runs import CommandLine, LoggedRun
from clawd_wrap.logs.summary import added
from clawd_wrap.output.scanner import Scanner
from clawd_wrap.registry import catalog
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.sdk.tally import FAILING_CHARACTERS, PASSING_CHARACTERS, Room

RUN_LIMIT = 20_000
OPEN_LIMIT = 2000
_SUMMED_AT_ONCE = 2000
_CAUSE_CHARACTERS = 8_000_000


class Place(NamedTuple):
    """Where in a log some text stands."""

    findings: Findings
    job: str = ""
    call: CommandLine = CommandLine()
    """The command that it is taken to be under, unless the log shows another."""
    depth: int = 0

    def inside(self, name: str) -> Place:
        return self._replace(job=" / ".join(filter(None, (self.job, name))), depth=self.depth + 1)


class Findings:
    def __init__(self, keep: Callable[[bytes], None]) -> None:
        self.runs: list[LoggedRun] = []
        self.keep = keep
        """Takes the text of the runs."""
        self.files = ProjectFiles()
        self.unread: dict[str, str] = {}
        """The files that look like reports and could not be read, with the reason."""
        self.steps_with_runs = self.steps_read = 0
        self.last_exit: int | None = None
        """The exit status that the user gave, from when the end of the log is reached."""
        self._likeliest: tuple[tuple[bool, bool, int], Callable[[int], list[LoggedRun]]] | None = None
        catalog.offers()  # a broken plugin is named before any progress is shown
        self._rooms = Room(FAILING_CHARACTERS), Room(PASSING_CHARACTERS)
        self._readers_room = Room(PASSING_CHARACTERS)  # or each job collects as many names as the whole log may keep
        self._cause_room = Room(_CAUSE_CHARACTERS)
        self._overflow: dict[Hashable, list[LoggedRun]] = {}
        self._jobs = 0

    def scanner(self, call: CommandLine) -> Scanner:
        self.steps_read += 1
        return Scanner(call.invocations, room=self._readers_room)

    def count_job(self, change: int) -> None:
        self._jobs += change
        if self._jobs > OPEN_LIMIT:
            raise ClawdError(f"it has more than {OPEN_LIMIT:,} jobs or containers at once")

    def add(self, runs: Sequence[LoggedRun]) -> None:
        self.steps_with_runs += bool(runs)
        for run in runs:
            run = run._replace(outcome=self._within_room(run.outcome))
            if len(self.runs) < RUN_LIMIT:
                self.runs.append(run)
            else:
                self._add_up(run)

    def not_read(self, name: str, reason: str) -> None:
        self.unread[name] = reason

    def offer(self, rank: tuple[bool, bool, int], judge: Callable[[int], list[LoggedRun]]) -> None:
        """A step whose exit status the log does not show: the one that the user gave may be its."""
        if self._likeliest is None or rank > self._likeliest[0]:
            self._likeliest = rank, judge

    def settle(self) -> list[LoggedRun]:
        runs = [*self.runs, *map(_sum, self._overflow.values())]
        if self.last_exit is not None and self._likeliest:
            (has_runs, _, _), judge = self._likeliest
            if self.steps_with_runs == int(has_runs):
                runs = judge(self.last_exit)
        return [run._replace(outcome=_in_doubt(run.outcome)) for run in runs] if self.unread else runs

    def _add_up(self, run: LoggedRun) -> None:
        """Runs that would add up in the end anyway are kept as their sum."""
        if run.report or len(self._overflow) >= RUN_LIMIT:
            run = run._replace(job="", call=run.call if run.report else CommandLine())
        key = run.outcome.boss, run.job, run.call.line, run.report, run.own_spelling
        alike = self._overflow.setdefault(key, [])
        alike.append(run)
        if len(alike) > _SUMMED_AT_ONCE:
            alike[:] = [_sum(alike)]

    def _within_room(self, outcome: Outcome) -> Outcome:
        failing, passing = self._rooms
        return outcome._replace(
            failures=tuple(map(self._cause_within_room, outcome.failures[: len(failing.take(outcome.failing))])),
            unloaded=tuple(map(self._cause_within_room, outcome.unloaded)),
            passed_names=frozenset(passing.take(outcome.passed_names)),
            skipped_names=frozenset(passing.take(outcome.skipped_names)),
        )

    def _cause_within_room(self, failure: Failure) -> Failure:
        if not failure.cause or self._cause_room.take([failure.cause.report]):
            return failure
        return failure._replace(cause=failure.cause._replace(report=""))


def _sum(runs: list[LoggedRun]) -> LoggedRun:
    return runs[0]._replace(outcome=added([run.outcome for run in runs]))


def _in_doubt(outcome: Outcome) -> Outcome:
    """The report that was not read may be the one in which a test fails."""
    outcome = outcome._replace(complete=False, passed_names=frozenset(), finished_units=frozenset())
    return outcome if outcome.verdict == "failed" else outcome._replace(verdict="crashed", failed=None)

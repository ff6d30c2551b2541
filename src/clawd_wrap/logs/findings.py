"""The test runs found in a log so far."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.output.report import unite
from clawd_wrap.output.scanner import Scanner
from clawd_wrap.registry import catalog
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.sdk.selection import Invocation
from clawd_wrap.sdk.tally import FAILING_CHARACTERS, PASSING_CHARACTERS, Room

RUN_LIMIT = 10_000
OPEN_LIMIT = 2000
_COMMAND_LIMIT = 20_000


class Call(NamedTuple):
    """A command line, and the test commands in it."""

    line: str = ""
    invocations: Sequence[Invocation] = ()


def call_of(line: str) -> Call:
    return Call(line, detect_line(line) if len(line) <= _COMMAND_LIMIT else ())


class LoggedRun(NamedTuple):
    outcome: Outcome
    job: str = ""
    call: Call = Call()
    report: bool = False
    """It comes from JUnit XML, where a job is only a file."""
    own_spelling: bool = True
    """Its tests are named as the reader of its boss would name them."""


class Findings:
    def __init__(self, keep: Callable[[bytes], None]) -> None:
        self.runs: list[LoggedRun] = []
        self.keep = keep
        """Takes the text of the runs."""
        self.steps_with_runs = self.steps_read = 0
        self.last_exit: int | None = None
        """The exit status that the user gave, from when the end of the log is reached."""
        self._likeliest: tuple[tuple[bool, bool, int], Callable[[int], list[LoggedRun]]] | None = None
        catalog.offers()  # a broken plugin is named before any progress is shown
        self._rooms = Room(FAILING_CHARACTERS), Room(PASSING_CHARACTERS)
        self._latest: dict[str | None, int] = {}
        self._jobs = 0

    def scanner(self, call: Call) -> Scanner:
        self.steps_read += 1
        return Scanner(call.invocations)

    def count_job(self, change: int) -> None:
        self._jobs += change
        if self._jobs > OPEN_LIMIT:
            raise ClawdError(f"it has more than {OPEN_LIMIT:,} jobs or containers at once")

    def add(self, runs: Sequence[LoggedRun]) -> None:
        self.steps_with_runs += bool(runs)
        for run in runs:
            outcome = self._within_room(run.outcome)
            if len(self.runs) >= RUN_LIMIT and (at := self._latest.get(outcome.boss)) is not None:
                self.runs[at] = LoggedRun(unite([self.runs[at].outcome, outcome]))
            else:
                self._latest[outcome.boss] = len(self.runs)
                self.runs.append(run._replace(outcome=outcome))

    def offer(self, rank: tuple[bool, bool, int], judge: Callable[[int], list[LoggedRun]]) -> None:
        """A step whose exit status the log does not show: the one that the user gave may be its."""
        if self._likeliest is None or rank > self._likeliest[0]:
            self._likeliest = rank, judge

    def settle(self) -> list[LoggedRun]:
        if self.last_exit is not None and self._likeliest:
            (has_runs, _, _), judge = self._likeliest
            if self.steps_with_runs == int(has_runs):
                return judge(self.last_exit)
        return self.runs

    def _within_room(self, outcome: Outcome) -> Outcome:
        failing, passing = self._rooms
        return outcome._replace(
            failures=outcome.failures[: len(failing.take(outcome.failing))],
            passed_names=frozenset(passing.take(outcome.passed_names)),
            skipped_names=frozenset(passing.take(outcome.skipped_names)),
        )

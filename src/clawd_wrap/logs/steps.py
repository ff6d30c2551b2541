"""The steps of a job: the output of one command each, as its markers open and end them."""

from collections.abc import Callable
from typing import Protocol

from clawd_wrap.logs.findings import Place
from clawd_wrap.logs.runs import CommandLine, LoggedRun
from clawd_wrap.logs.saved_text import without_trailing_spaces
from clawd_wrap.output.scanner import Scanner

_HELD_LIMIT = 1 << 18


class Nested(Protocol):
    """Takes out of a step's output the lines of the containers that it runs."""

    def divert(self, block: bytes) -> bytes: ...

    def close(self) -> bool:
        """Whether any of them ran tests."""


class Step:
    def __init__(self, place: Place, shown: CommandLine, nested: Callable[[Place], Nested]) -> None:
        self.closed = self.has_runs = self._has_own_runs = False
        self.is_test = bool(shown.invocations)
        self.owns_exit = self.is_test and shown.invocations[-1].owns_exit
        """The status with which the step ends is a test command's."""
        self._place = place._replace(call=shown) if self.is_test or not place.call.line else place
        self._nested = nested(self._place)
        self._scanner: Scanner | None = None
        self._held = bytearray()
        self._size = 0

    def feed(self, block: bytes) -> None:
        block = without_trailing_spaces(self._nested.divert(block))
        if not self._scanner:
            if not block.strip():
                return
            self._scanner, block = self._place.findings.scanner(self._place.call), block.removeprefix(b"\n")
        self._scanner.feed(block)
        self._size += len(block)
        self._held += block
        if self._size > _HELD_LIMIT:
            self._release()

    def close(self, exit_code: int | None = None, *, cut_short: bool = False) -> None:
        if self.closed:
            return
        self.closed, findings = True, self._place.findings
        self.has_runs = self._nested.close()
        if self.has_runs or not self.owns_exit:
            exit_code = None
        if exit_code is None and self._scanner and findings.steps_read == 1:
            exit_code = findings.last_exit
        if self._scanner or exit_code is not None:
            self._report(exit_code, cut_short)
        if exit_code is None:
            findings.offer((self._has_own_runs, self.is_test, self._size), lambda given: self._runs(given, cut_short))

    def _report(self, exit_code: int | None, cut_short: bool) -> None:
        findings, runs = self._place.findings, self._runs(exit_code, cut_short)
        findings.add(runs)
        if runs:
            self.has_runs = self._has_own_runs = True
            self._held += b"" if self._held.endswith(b"\n") else b"\n"
            self._release()

    def _runs(self, exit_code: int | None, cut_short: bool) -> list[LoggedRun]:
        findings, job, call, _ = self._place
        outcomes = (self._scanner or findings.scanner(call)).finish(exit_code, truncated=cut_short, separate=True)
        return [LoggedRun(outcome, job, call) for outcome in outcomes]

    def _release(self) -> None:
        self._place.findings.keep(bytes(self._held))
        self._held.clear()


class Steps:
    def __init__(self, place: Place, nested: Callable[[Place], Nested]) -> None:
        self._given = self._place = place
        self._nested = nested
        self._jobs = 0
        self._aside: Step | None = None
        self._has_runs = False
        self.current = Step(place, CommandLine(), nested)

    def open(self, shown: CommandLine | None = None) -> Step:
        self._close(self.current)
        self.current = Step(self._place, shown or CommandLine(), self._nested)
        return self.current

    def end(self, step: Step | None, exit_code: int | None = None, *, cut_short: bool = False) -> None:
        """Does nothing to a step that other markers have ended."""
        if step:
            self._close(step, exit_code, cut_short=cut_short)
        if step is self.current:
            self.open()

    def set_aside(self) -> Step:
        """Leave the step open while other text passes: its exit status comes later."""
        self.end(self._aside)
        self._aside, self.current = self.current, Step(self._place, CommandLine(), self._nested)
        return self._aside

    def keep(self, text: str) -> None:
        """What looked like a marker is output after all."""
        self.current.feed(f"\n{text}".encode())

    def next_job(self) -> None:
        self.end(self._aside)
        self._jobs += 1
        self._place = self._given.inside(f"job {self._jobs}") if self._jobs > 1 else self._given
        self.open()

    def name_job(self, name: str) -> None:
        if not self._given.depth:
            self._place = self._given._replace(job=name.strip())

    def close(self) -> bool:
        """Whether any step ran tests."""
        for step in filter(None, (self._aside, self.current)):
            self._close(step)
        return self._has_runs

    def _close(self, step: Step, exit_code: int | None = None, *, cut_short: bool = False) -> None:
        step.close(exit_code, cut_short=cut_short)
        self._has_runs |= step.has_runs

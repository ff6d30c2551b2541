"""One job's steps, as its markers open and end them."""

from collections.abc import Callable

from clawd_wrap.logs.findings import Call
from clawd_wrap.logs.step import Nested, Place, Step


class Steps:
    def __init__(self, place: Place, nested: Callable[[Place], Nested]) -> None:
        self._given = self._place = place
        self._nested = nested
        self._jobs = 0
        self._aside: Step | None = None
        self._has_runs = False
        self.current = Step(place, Call(), nested)

    def open(self, shown: Call | None = None) -> Step:
        self._close(self.current)
        self.current = Step(self._place, shown or Call(), self._nested)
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
        self._aside, self.current = self.current, Step(self._place, Call(), self._nested)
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

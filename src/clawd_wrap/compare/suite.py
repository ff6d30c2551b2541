"""What the ledger knows about one suite: a project, a runner and a suite root."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from clawd_wrap.compare.coverage import count_distinct
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.sdk.selection import Selection

_NOTHING: Mapping[Any, Any] = MappingProxyType({})


class Sighting(NamedTuple):
    """A test, looked up in its file."""

    state: str
    """One of "live", "skipped" and "missing"."""
    tests_in_file: int = 0

    @property
    def live(self) -> bool:
        return self.state == "live"


class FailingTest(NamedTuple):
    failure: Failure
    selections: frozenset[Selection]
    """Every selection that it failed under."""
    since: float
    tree: str | None = None
    """The work tree on which it last failed."""
    in_source: Sighting | None = None
    """What its file showed then."""


class Attempt(NamedTuple):
    """How far the runs of one selection have got."""

    command: str
    finished: bool
    finished_units: frozenset[str] = frozenset()
    ran: int | None = None
    """Passed plus failed, when it last finished."""
    unnamed: int = 0
    """Failures that it counted but did not name."""
    tree: str | None = None


class Suite(NamedTuple):
    failing: Mapping[str, FailingTest] = _NOTHING
    attempts: Mapping[Selection, Attempt] = _NOTHING
    """Oldest first."""
    peak: int = 0
    """The boss's peak HP; 0 when no boss is out."""
    unpaid: int = 0
    """HP that this boss lost to tests that paid nothing."""
    fought_at: float = 0
    flips: Mapping[str, str] = _NOTHING
    """Tests whose result has flipped once, each with the work tree on which it did."""
    flaky: frozenset[str] = frozenset()
    paid: frozenset[str] = frozenset()
    """Failing tests whose fix has been paid in a suite above or below this one."""

    @property
    def unnamed(self) -> int:
        return count_distinct({selection: attempt.unnamed for selection, attempt in self.attempts.items()})

    @property
    def hp(self) -> int:
        return len(self.failing) + self.unnamed


class Round(NamedTuple):
    """One run, with its paths and names rebased onto the suite root."""

    outcome: Outcome
    selection: Selection = Selection()
    command: str = ""
    tree: str | None = None
    """A fingerprint of the work tree, if known."""
    in_source: Mapping[str, Sighting] = _NOTHING
    """The tests that were looked up in their files."""
    afresh: bool = False
    """The first run after a switch to another line of work."""
    rematch: bool = False
    """It reran only the failing tests, which says nothing of the others."""

    @property
    def failed(self) -> int:
        return max(self.outcome.failed or 0, len(self.outcome.failures))

    @property
    def clean(self) -> bool:
        return self.outcome.verdict == "passed" and not self.failed and not self.outcome.exit

    @property
    def decides(self) -> bool:
        """False for a run that crashed, was interrupted or ran no test."""
        return self.clean or (self.outcome.verdict == "failed" and self.failed > 0)

    @property
    def ran(self) -> int | None:
        outcome = self.outcome
        if outcome.passed is None or not outcome.complete:
            return None
        return outcome.passed + self.failed if outcome.tests_run is None else outcome.tests_run

"""What the ledger knows about one suite: a repository, a branch, a runner and a suite root."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from clawd_wrap.compare.selections import count_distinct
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection

THIS_RUN = 0
"""Stands for the id of the run that is being entered, until the store has given it one."""

_NOTHING: Mapping[Any, Any] = MappingProxyType({})


class Seen(NamedTuple):
    """When a result was seen, and on which code. None is unknown."""

    at: float = 0
    """The start of the run."""
    snapshot: str | None = None
    commit: str | None = None
    run: int | None = None


class FailingTest(NamedTuple):
    failure: Failure
    """With its latest cause, less the report, which is kept beside the run's log."""
    selections: frozenset[Selection]
    """Every selection that it failed under."""
    since: float
    failed: Seen = Seen()
    """The last time."""
    passed: Seen | None = None
    origin: str | None = None
    """Either "yours", or "inherited" if it also fails on the base branch or without the edits."""
    paid: bool = False
    """Its fix has been paid in a suite above or below this one."""

    @property
    def name(self) -> str:
        return self.failure.name


class Attempt(NamedTuple):
    """How far the runs of one selection have got."""

    command: str
    finished: bool
    finished_units: frozenset[str] = frozenset()
    ran: int | None = None
    """Passed plus failed, when it last finished."""
    unnamed: int = 0
    """Failures that it counted but did not name."""
    seen: Seen = Seen()
    folder: str = "."
    """Where the command was typed, from the top of the work tree."""
    failed: int = 0
    skipped: int = 0
    narrowed: bool = False
    roots: tuple[str, ...] = ()
    unreached: tuple[str, ...] = ()
    shifting: bool = False

    @property
    def total(self) -> int | None:
        return None if self.ran is None else self.ran + self.skipped


class Cleared(NamedTuple):
    """How a test left the failing set."""

    seen: Seen
    passed: bool


class Flaky(NamedTuple):
    flips: int = 0
    """How often its result changed on one snapshot."""
    retries: int = 0
    """How often it passed only when the runner tried it again."""
    last_at: float = 0


class Suite(NamedTuple):
    failing: Mapping[str, FailingTest] = _NOTHING
    attempts: Mapping[Selection, Attempt] = _NOTHING
    """Oldest first."""
    unloaded: Mapping[str, FailingTest] = _NOTHING
    """The files and packages that do not load. The name is empty for the whole suite."""
    cleared: Mapping[str, Cleared] = _NOTHING
    """The tests that most recently stopped failing."""
    flips: Mapping[str, str] = _NOTHING
    """Tests whose result has flipped, each with the snapshot on which it did."""
    flaky: Mapping[str, Flaky] = _NOTHING
    latest: Seen = Seen()
    """The newest run that counted."""

    @property
    def unnamed(self) -> int:
        return count_distinct({selection: attempt.unnamed for selection, attempt in self.attempts.items()})

    @property
    def hp(self) -> int:
        return len(self.failing) + self.unnamed

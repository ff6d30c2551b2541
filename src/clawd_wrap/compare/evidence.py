"""What a comparison goes by: the run, and the answers to its questions about the code."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clawd_wrap.compare.result import Judgement
from clawd_wrap.compare.suite import Attempt, FailingTest, Seen
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.sdk.selection import Selection

_UNREACHED_KEPT = 200


class SuiteRun(NamedTuple):
    """One run, with its paths and names rebased onto the suite root."""

    outcome: Outcome
    selection: Selection = Selection()
    command: str = ""
    seen: Seen = Seen()
    folder: str = "."
    """Where the command was typed, from the top of the work tree."""
    shifting: bool = False
    """Its filters pick other tests as files or results change, as a shard does."""
    rebasing: bool = False
    narrowing_variables: tuple[str, ...] = ()
    """The names of those in its environment that narrowed it."""
    code_to_come: bool = False
    """Nothing was edited at this stop of a rebase, and what broke a test may be yet to be applied."""

    @property
    def failed(self) -> int:
        return max(self.outcome.failed or 0, len(self.outcome.failures))

    @property
    def clean(self) -> bool:
        return self.outcome.verdict == "passed" and not self.failed and not self.outcome.exit

    @property
    def has_result(self) -> bool:
        """False for a run that crashed, was interrupted or ran no test, and named nothing."""
        red = self.outcome.verdict == "failed" and (self.failed > 0 or self.outcome.gated)
        return self.clean or red or bool(self.outcome.unloaded)

    @property
    def ran(self) -> int | None:
        outcome = self.outcome
        if outcome.passed is None or not outcome.complete:
            return None
        return outcome.passed + self.failed if outcome.tests_run is None else outcome.tests_run

    def as_attempt(self) -> Attempt:
        outcome = self.outcome
        return Attempt(
            self.command,
            outcome.complete,
            outcome.finished_units,
            self.ran,
            seen=self.seen,
            folder=self.folder,
            failed=self.failed,
            skipped=outcome.skipped or 0,
            narrowed=outcome.narrowed,
            roots=outcome.roots,
            unreached=outcome.unreached if len(outcome.unreached) <= _UNREACHED_KEPT else ("",),
            shifting=self.shifting,
        )

    def stopped_early(self) -> "SuiteRun":
        return self._replace(outcome=self.outcome._replace(complete=False, finished_units=frozenset()))


class Lookups:
    """Questions about the code that a run tested. These answers all say "unknown"; the ledger has better ones."""

    def picked(self, failures: Sequence[Failure]) -> Mapping[str, bool]:
        """Whether the run's filters must have picked each test, or cannot have."""
        return {}

    def picked_under(self, selection: Selection, failures: Sequence[Failure]) -> Mapping[str, bool]:
        """The same for another command in the run's folder."""
        return {}

    def judge(self, tests: Sequence[FailingTest]) -> Mapping[str, Judgement]:
        """What became of each test since the snapshot on which it last failed."""
        return {}

    def existed(self, failures: Sequence[Failure], snapshot: str | None) -> Mapping[str, bool]:
        return {}

    def tests_changed(self, snapshot: str | None) -> bool | None:
        """Whether any test, or the tests' configuration, differs from that snapshot."""
        return None

    def is_written(self, text: str, file: str | None) -> bool | None:
        return None

    def is_gone(self, file: str | None) -> bool:
        return False

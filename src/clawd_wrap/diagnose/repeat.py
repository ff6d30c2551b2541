"""Counts how often tests fail when they are run again and again."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from clawd_wrap.compare.suite import Flaky, Suite
from clawd_wrap.diagnose.known_tests import KnownTest
from clawd_wrap.render.look import GREEN, RED, YELLOW, Look
from clawd_wrap.store import Db, suites
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.runs import RunRecord


@dataclass
class Count:
    """The results of one test. A round that did not reach it is in none of them."""

    key: SuiteKey
    name: str
    results: list[tuple[bool, str | None]] = field(default_factory=list)
    """Whether it failed, and on which snapshot."""
    retried: int = 0
    is_gone: bool = False

    @property
    def failed(self) -> int:
        return sum(failed for failed, _ in self.results)

    @property
    def is_flaky(self) -> bool:
        """Two results on different code are no sign of it."""
        on_one = any(snapshot and (not failed, snapshot) in self.results for failed, snapshot in set(self.results))
        return on_one or bool(self.retried)


class Repeats:
    def __init__(self, tests: Iterable[KnownTest]) -> None:
        self.counts = [Count(key, test.name) for key, test in tests]

    def add_round(self, db: Db, records: list[RunRecord]) -> bool | None:
        """Whether any of the tests failed in these runs. None if they tell nothing of any."""
        results = []
        for key in {count.key for count in self.counts}:
            own = [run for run in records if run.key[2:] == key[2:] and run.result.event != "nothing"]
            if own:
                told = _Round(own, suites.load(db, own[0].key).suite)
                results += [told.enter(count) for count in self.counts if count.key == key]
        return None if set(results) <= {None} else any(results)

    def note_flaky(self, db: Db, records: list[RunRecord]) -> None:
        """The ledger waits for a second flip, as one may be a database that was started. Here that was asked."""
        for run in {run.key: run for run in records}.values():
            stored = suites.load(db, run.key)
            found = [count.name for count in self.counts if count.key[2:] == run.key[2:] and count.is_flaky]
            if new := {name: Flaky(1, 0, run.started_at) for name in found if name not in stored.suite.flaky}:
                suite = stored.suite._replace(flaky={**stored.suite.flaky, **new})
                suites.save(db, run.key, stored._replace(suite=suite))


class _Round:
    def __init__(self, records: list[RunRecord], suite: Suite) -> None:
        self._suite, self._snapshot = suite, records[0].snapshot
        self._renamed = {old: new for run in records for old, new in run.result.renamed}
        self._retried = {name for run in records for name in run.outcome.retried}
        self._vanished = {name for run in records for name in run.result.vanished.names}
        self._failed = {each.name for run in records for each in (*run.outcome.failures, *run.outcome.unloaded)}
        self._got_through = all(_ran_to_its_end(run) for run in records)

    def enter(self, count: Count) -> bool | None:
        name = count.name = self._renamed.get(count.name, count.name)
        count.is_gone |= name in self._vanished
        count.retried += name in self._retried
        failed = name in self._failed
        if not failed and (count.is_gone or name in self._suite.failing or not self._got_through):
            return None
        count.results.append((failed, self._snapshot))
        return failed


def _ran_to_its_end(run: RunRecord) -> bool:
    """With a name for each failure, and with a pass if it counts those."""
    outcome = run.outcome
    has_names = len(outcome.failures) >= (outcome.failed or 0) or outcome.tests_run is not None
    return outcome.complete and has_names and bool(outcome.failures or outcome.passed != 0)


def count_lines(counts: list[Count], look: Look) -> list[str]:
    return [_count_line(count, look) for count in sorted(counts, key=lambda count: (not count.is_flaky, -count.failed))]


def _count_line(count: Count, look: Look) -> str:
    name, rounds = look.safe(count.name or "the whole suite"), len(count.results)
    if not rounds:
        return f"{look.paint('?', YELLOW, bold=True)} {name}: not seen to run"
    mark = look.paint("~", YELLOW, bold=True) if count.is_flaky else round_mark(bool(count.failed), look)
    facts = [
        look.paint(f"failed {count.failed:,} of {rounds:,}", bold=True),
        f"{count.retried:,} passed only on a retry" if count.retried else "",
        look.paint("flaky", YELLOW) if count.is_flaky else "",
    ]
    return f"{mark} {name}: {look.dotted(facts)}"


def round_mark(failed: bool, look: Look) -> str:
    return look.paint(look.pick("✗", "x"), RED) if failed else look.paint(look.pick("✓", "."), GREEN)

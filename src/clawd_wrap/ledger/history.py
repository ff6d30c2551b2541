"""Past runs, grouped into fights or followed for one test."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import shorten
from clawd_wrap.ledger.last import pick_failure
from clawd_wrap.store.runs import RunRecord

_FAILING = "began to fail"


class Filters(NamedTuple):
    boss: str | None = None
    verdict: str | None = None
    since: float = 0

    def keep(self, runs: Iterable[RunRecord]) -> Iterator[RunRecord]:
        for run in runs:
            wanted = (self.boss or run.boss).upper() == run.boss.upper() and self.verdict in (None, run.outcome.verdict)
            if wanted and run.finished_at >= self.since:
                yield run


class Fight(NamedTuple):
    rounds: list[RunRecord]
    """Oldest first, from the boss's appearance."""

    @property
    def hp(self) -> list[int]:
        return [run.result.hp for run in self.rounds]

    @property
    def ending(self) -> str:
        """One of "ko", "fled" and "open"."""
        event = self.rounds[-1].result.event
        return event if event in ("ko", "fled") else "open"

    @property
    def duration(self) -> float:
        first, last = self.rounds[0], self.rounds[-1]
        return max(last.finished_at - first.finished_at, 0) + (first.duration or 0)

    def fields(self) -> dict[str, Any]:
        first = self.rounds[0]
        return {
            "boss": first.boss,
            "started_at": first.finished_at,
            "duration": self.duration,
            "hp": self.hp,
            "ending": self.ending,
            "xp": sum(run.result.xp for run in self.rounds),
        }


def fights_of(newest_first: Iterable[RunRecord]) -> list[Fight]:
    """Newest first."""
    fights: list[Fight] = []
    going: dict[tuple[str, str], Fight] = {}
    for run in reversed(list(newest_first)):
        suite = (run.boss, run.root)
        if run.result.event == "appeared":
            going[suite] = Fight([run])
            fights.append(going[suite])
        elif run.result.event in ("fought", "ko", "fled") and suite in going:
            going[suite].rounds.append(run)
    return fights[::-1]


class Story(NamedTuple):
    """What happened to one test."""

    name: str
    turns: list[tuple[RunRecord, str]]
    """Oldest first: each run that changed its state, with a word from `_what_became_of`."""

    @property
    def failing_since(self) -> float | None:
        run, what = self.turns[-1]
        return run.finished_at if what == _FAILING else None


def story_of(newest_first: Iterable[RunRecord], words: str) -> Story:
    runs = [run for run in newest_first if run.result.event != "nothing"]
    failures = {failure.name: failure for run in runs for failure in run.outcome.failures if words in failure.name}
    failure = pick_failure(tuple(failures.values()), words)
    if failure is None:
        raise ClawdError(f"no test named like {shorten(words, 80)!r} has failed in this project's recorded runs")
    homes = {(run.boss, run.root) for run in runs if failure.name in run.outcome.failing}
    turns: list[tuple[RunRecord, str]] = []
    for run in (run for run in reversed(runs) if (run.boss, run.root) in homes):
        what = _what_became_of(failure.name, run, was_failing=bool(turns) and turns[-1][1] == _FAILING)
        if what and (not turns or turns[-1][1] != what):
            turns.append((run, what))
    return Story(failure.name, turns)


def _what_became_of(name: str, run: RunRecord, *, was_failing: bool) -> str:
    if name in run.outcome.failing:
        return _FAILING
    if name in run.result.fixed.names:
        return "fixed"
    if name in run.result.vanished.names:
        return "vanished"
    if name in dict(run.result.renamed):
        return "renamed"
    return "other branch" if was_failing and run.result.afresh else ""

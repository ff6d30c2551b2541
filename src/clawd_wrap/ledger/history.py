"""Past runs, grouped into fights or followed for one test."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.compare.suite import Suite
from clawd_wrap.game.moments import Victory
from clawd_wrap.store import Db, runs
from clawd_wrap.store.keys import SuiteKey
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
            "branch": self.rounds[-1].branch,
            "started_at": first.finished_at,
            "duration": self.duration,
            "hp": self.hp,
            "ending": self.ending,
            "xp": sum(run.result.xp for run in self.rounds),
        }


def fights_of(newest_first: Iterable[RunRecord]) -> list[Fight]:
    """Newest first."""
    fights: list[Fight] = []
    going: dict[tuple[str, str, float | str], Fight] = {}
    for run in reversed(list(newest_first)):
        by_place = (run.boss, run.key.root, run.project)  # all that store format 1 tells a fight by
        which = by_place if run.result.fight is None else (run.boss, run.key.root, run.result.fight)
        if run.result.event == "appeared":
            going.pop(by_place, None)
            going[which] = Fight([run])
            fights.append(going[which])
        elif run.result.max_hp and run.result.event != "nothing" and (fight := going.get(which, going.get(by_place))):
            fight.rounds.append(run)
    return fights[::-1]


class Story(NamedTuple):
    """What happened to one test, under all its names and on all branches."""

    name: str
    """The latest."""
    turns: list[tuple[RunRecord, str]]
    """Oldest first: each run that changed its state on a branch, with a word from `_what_became_of`."""
    failing_since: float | None
    """On the current branch."""
    flaky: bool
    names: set[str]


def story_of(newest_first: Iterable[RunRecord], name: str, current: Mapping[SuiteKey, Suite]) -> Story:
    """`current` holds the suites of the branch that is checked out."""
    runs = [run for run in reversed(list(newest_first)) if run.result.event != "nothing"]
    names = _names_of(runs, name)
    homes = {run.key[2:] for run in runs if not names.isdisjoint(_given(run))}
    runs = [run for run in runs if run.key[2:] in homes]
    known = [suite for key, suite in current.items() if key[2:] in homes]
    since = [suite.failing[name].since for suite in known for name in names if name in suite.failing]
    latest = next(name for run in reversed(runs) for name in _given(run) if name in names)
    flaky = any(name in suite.flaky for suite in known for name in names)
    turns = _turns(runs, names)
    return Story(latest, _without_luck(turns) if flaky else turns, min(since, default=None), flaky, names)


def names_in(runs: Iterable[RunRecord]) -> list[str]:
    """Of the tests that have a story."""
    return list(dict.fromkeys(name for run in runs if run.result.event != "nothing" for name in _given(run)))


def _without_luck(turns: list[tuple[RunRecord, str]]) -> list[tuple[RunRecord, str]]:
    """A first flip looks like a fix, until the second shows what it was."""
    told = turns[:1]
    for (before, _), (run, what) in pairwise(turns):
        if what in ("fixed", _FAILING) and run.snapshot and run.snapshot == before.snapshot:
            what = "flaky"
        if what != "flaky" or told[-1][1] != "flaky":
            told.append((run, what))
    return told


def _names_of(runs: list[RunRecord], name: str) -> set[str]:
    names, moves = {name}, [set(pair) for run in runs for pair in _moves(run)]
    for pair in (*moves, *reversed(moves), *moves):
        names |= pair if pair & names else set()
    return names


def _given(run: RunRecord) -> list[str]:
    return [*run.outcome.failing, *run.outcome.retried, *(new for _, new in _moves(run))]


def _moves(run: RunRecord) -> list[tuple[str, str]]:
    return [*run.result.renamed, *((name, each.new_name) for name, each in run.result.judgements if each.new_name)]


def _turns(runs: list[RunRecord], names: set[str]) -> list[tuple[RunRecord, str]]:
    turns: list[tuple[RunRecord, str]] = []
    states: dict[str, str] = {}
    for run in runs:
        what, before = _what_became_of(names, run), states.get(run.key.branch)
        if what == _FAILING and before is None and not names.isdisjoint(run.result.still.names) and turns:
            states[run.key.branch] = before = what  # the branch took the failure over from another
        if what and (what != before or what == "renamed"):
            turns.append((run, what))
            states[run.key.branch] = _FAILING if what == "renamed" else what
    return turns


def _what_became_of(names: set[str], run: RunRecord) -> str:
    result = run.result
    states = {
        "flaky": result.flaky,
        "renamed": [old for old, _ in result.renamed],
        _FAILING: run.outcome.failing,
        "fixed": result.fixed.names,
        "rewritten": result.rewritten.names,
        "vanished": result.vanished.names,
    }
    return next((what for what, tests in states.items() if not names.isdisjoint(tests)), "")


def victory_of(db: Db, knockout: RunRecord) -> Victory:
    fights = fights_of(runs.outlines_up_to(db, knockout, since=knockout.result.fight or 0))
    # Its first rounds may have been pruned.
    fight = next((each for each in fights if each.rounds[-1].id == knockout.id), Fight([knockout]))
    pay = sum(run.result.xp for run in fight.rounds)
    return Victory(knockout.boss, tuple(fight.hp), max(knockout.result.max_hp, 1), fight.duration, pay)


def last_victory(db: Db, project: str) -> Victory:
    if (knockout := runs.last_knockout(db, project)) is None:
        raise ClawdError("no boss has been knocked out in this project yet; `clawd card` draws the pet")
    return victory_of(db, knockout)

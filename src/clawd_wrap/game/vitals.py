"""A repository's four vitals and its mood, as pure functions of its signals. None means "cannot be had"."""

from collections.abc import Iterable
from typing import NamedTuple

from clawd_wrap.game.pet import DAY

MOODS = ("thriving", "content", "hungry", "grubby", "lonely", "sick", "critical")
STARVES_AFTER = 7 * DAY
STALE_AFTER = 30 * DAY
RECENT_RUNS = 10
THRIVING, CONTENT, DIRE = 80, 50, 20

XP_PER_COVERAGE_POINT = 10
XP_PER_STREAK = 10
STREAK = 10

_AILMENTS = {"health": "sick", "hunger": "hungry", "hygiene": "grubby", "social": "lonely"}
_WORST_WHILE_RED, _BEST_WHILE_RED = 15, 45
_FILLING_WEEK = 7


class Signals(NamedTuple):
    failing: int | None = None
    """Tests that fail now, over all the project's suites."""
    tests: int | None = None
    recent_runs: int | None = None
    recent_green: int | None = None
    coverage: float | None = None
    """Percent."""
    actions_green: bool | None = None
    quiet_seconds: int | None = None
    """Since the latest commit."""
    commits_this_week: int | None = None
    markers: int | None = None
    files: int | None = None
    stale_branches: int | None = None
    unpushed: int | None = None
    unloaded: int | None = None
    """Test files, packages or suites that do not load."""


class Vitals(NamedTuple):
    health: int | None = None
    hunger: int | None = None
    hygiene: int | None = None
    social: int | None = None


class Earnings(NamedTuple):
    commits: int = 0
    commit_xp: int = 0
    coverage_xp: int = 0
    streak_xp: int = 0

    @property
    def xp(self) -> int:
        return self.commit_xp + self.coverage_xp + self.streak_xp


def vitals_of(signals: Signals) -> Vitals:
    return Vitals(health(signals), hunger(signals), hygiene(signals), social(signals))


def mood_of(vitals: Vitals) -> str:
    known = {name: value for name, value in vitals._asdict().items() if value is not None}
    if not known:
        return "content"
    lowest = min(known, key=known.__getitem__)
    if known[lowest] >= CONTENT:
        return "thriving" if known[lowest] >= THRIVING else "content"
    # A repository that is merely at rest is hungry, not dying.
    dire = [name for name, value in known.items() if value < DIRE]
    return "critical" if "health" in dire or len(dire) > 1 else _AILMENTS[lowest]


def health(signals: Signals) -> int | None:
    """A weighted mean, which good coverage cannot lift above a red suite or a red workflow."""
    tests = _tests_score(signals)
    actions = None if signals.actions_green is None else 100 if signals.actions_green else _BEST_WHILE_RED
    record = 100 * (signals.recent_green or 0) / signals.recent_runs if signals.recent_runs else None
    coverage = None if signals.coverage is None else 40 + 0.6 * signals.coverage
    parts = ((tests, 4), (actions, 2), (coverage, 2), (record, 1))
    known = [(score, weight) for score, weight in parts if score is not None]
    if not known:
        return None
    mean = sum(score * weight for score, weight in known) / sum(weight for _, weight in known)
    return round(min(score for score in (mean, tests, actions) if score is not None))


def _tests_score(signals: Signals) -> float | None:
    if signals.unloaded:
        return _WORST_WHILE_RED if signals.failing else _BEST_WHILE_RED
    if not signals.failing:
        return None if signals.failing is None else 100
    if signals.tests is None:
        return _BEST_WHILE_RED
    failing_share = signals.failing / max(signals.tests, signals.failing)
    return _BEST_WHILE_RED - (_BEST_WHILE_RED - _WORST_WHILE_RED) * failing_share


def hunger(signals: Signals) -> int | None:
    """100 is well fed."""
    if signals.quiet_seconds is None:
        return None
    recency = min(max(1 - signals.quiet_seconds / STARVES_AFTER, 0), 1)
    frequency = 1 if signals.commits_this_week is None else min(signals.commits_this_week / _FILLING_WEEK, 1)
    return round(recency * (80 + 20 * frequency))


def hygiene(signals: Signals) -> int | None:
    if signals.markers is None or not signals.files:
        return None
    halved_by = 20 + signals.files / 5
    return int(100 * 0.5 ** (signals.markers / halved_by))


def social(signals: Signals) -> int | None:
    if signals.stale_branches is None and signals.unpushed is None:
        return None
    return max(100 - min(10 * (signals.stale_branches or 0), 60) - min(5 * (signals.unpushed or 0), 60), 0)


def coverage_xp(best: int | None, percent: float) -> int:
    """The first reading only sets the mark."""
    return 0 if best is None else XP_PER_COVERAGE_POINT * max(int(percent) - best, 0)


def extend_streak(streak: int, greens: Iterable[bool]) -> tuple[int, int]:
    """The streak after these runs, oldest first, and the XP that they earn."""
    xp = 0
    for green in greens:
        streak = streak + 1 if green else 0
        if green and streak % STREAK == 0:
            xp += XP_PER_STREAK
    return streak, xp

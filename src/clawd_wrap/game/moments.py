"""The moments of a fight that get a scene, and when a scene would only repeat itself."""

from collections.abc import Sequence
from typing import NamedTuple

_REMEMBERED_SECONDS = 30 * 60
_MOST_SHOWN = 3
_MOST_REMEMBERED = 20


class Victory(NamedTuple):
    boss: str
    hp: tuple[int, ...]
    """After each round. The first is the run that summoned the boss, unless that has been pruned."""
    peak: int
    seconds: float
    xp: int
    """Of the whole fight."""


class Showing(NamedTuple):
    """A scene that was drawn."""

    tests: Sequence[int]
    """Checksums of the names of the tests that it was about."""
    shown_at: float
    recurred_at: float


def note_moment(earlier: Sequence[Showing], latest: Showing) -> tuple[bool, list[Showing]]:
    """Whether to draw the `latest`, and what to remember. The `earlier` are of the same boss and event.

    The same tests get no second scene until they have kept still for half an hour. Others get three in that time.
    """
    now = latest.shown_at
    kept = [each for each in earlier if abs(now - each.recurred_at) < _REMEMBERED_SECONDS]
    tests = set(latest.tests)
    repeated = [each for each in kept if not (tests and each.tests) or not tests.isdisjoint(each.tests)]
    if repeated:
        return False, [each._replace(recurred_at=now) if each in repeated else each for each in kept]
    if sum(now - each.shown_at < _REMEMBERED_SECONDS for each in kept) >= _MOST_SHOWN:
        return False, kept
    return True, [*kept, latest][-_MOST_REMEMBERED:]

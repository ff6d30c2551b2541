"""What a run changed."""

from typing import NamedTuple


class Tests(NamedTuple):
    """Some tests. There are fewer names than `total` where the runner gave only counts."""

    names: tuple[str, ...] = ()
    total: int = 0

    def __bool__(self) -> bool:
        return self.total > 0


def some_tests(names: list[str], unnamed: int = 0) -> Tests:
    return Tests(tuple(names), len(names) + unnamed)


class ChangedLine(NamedTuple):
    sign: str
    path: str
    number: int
    text: str


class Judgement(NamedTuple):
    """What two snapshots say of a test that no longer fails."""

    state: str
    """One of "fixed", "rewritten" and "vanished"."""
    reason: str = ""
    lines: tuple[ChangedLine, ...] = ()
    new_name: str | None = None
    checks_kept: bool = False
    """Rewritten only because no code changed: it checks what it did, as after mending a fixture."""


class Result(NamedTuple):
    event: str = "nothing"
    """One of "nothing", "clean", "gated", "unloaded", "appeared", "fought", "down", "ko" and "fled"."""
    fixed: Tests = Tests()
    broke: Tests = Tests()
    revealed: Tests = Tests()
    vanished: Tests = Tests()
    still: Tests = Tests()
    """Failing before the run, which named them again or left them out."""
    rewritten: Tests = Tests()
    new: Tests = Tests()
    """Failing, and only just written."""
    unconfirmed: Tests = Tests()
    """Failing before the run, which may or may not have passed them."""
    renamed: tuple[tuple[str, str], ...] = ()
    flaky: tuple[str, ...] = ()
    """These are in none of the lists of tests that turned."""
    removed: tuple[str, ...] = ()
    """The vanished tests that are known to be skipped or gone from the code."""
    unloaded: tuple[str, ...] = ()
    """What is known not to load, after the run."""
    judgements: tuple[tuple[str, Judgement], ...] = ()
    """Of the tests that were rewritten, vanished, or were fixed under a new name. The store keeps the first few."""
    compared: bool = False
    """There were snapshots to tell a rewritten test by."""
    paid_before: int = 0
    """How many of the fixes were paid on another branch or in another suite, or are none of this branch's doing."""
    hp: int = 0
    max_hp: int = 0
    xp: int = 0
    fight: float | None = None
    """When the fight began of which this run is a round."""
    finish_with: str = ""
    """After a green run: a command that would clear `finishes` tests or, with none left, win the K.O."""
    finishes: int = 0
    aside: str = ""
    """Why a run with a result changed nothing: "stashed", "older" or "elsewhere"."""


TEST_LISTS = ("fixed", "rewritten", "broke", "new", "revealed", "vanished", "still", "unconfirmed")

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


class Result(NamedTuple):
    event: str = "nothing"
    """One of "nothing", "clean", "appeared", "fought", "ko" and "fled"."""
    fixed: Tests = Tests()
    broke: Tests = Tests()
    revealed: Tests = Tests()
    vanished: Tests = Tests()
    still: Tests = Tests()
    """Failing before the run, and not cleared by it."""
    renamed: tuple[tuple[str, str], ...] = ()
    flaky: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    """The vanished tests that are known to be skipped or gone from their files."""
    hp: int = 0
    max_hp: int = 0
    xp: int = 0
    finish_with: str = ""
    """After a green run that left tests uncleared: a command that would clear them."""
    afresh: bool = False
    stashed: bool = False
    """It ran while the work was in git's stash, and so changed nothing."""

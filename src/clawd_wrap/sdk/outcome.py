"""What a test run came to."""

from typing import Literal, NamedTuple

from clawd_wrap.sdk.cause import Cause

Verdict = Literal["failed", "passed", "crashed", "empty"]


class Failure(NamedTuple):
    """One failing test."""

    name: str
    """Unique within the suite, and the same from run to run whatever the verbosity."""
    file: str | None = None
    """The test's file as the runner printed it. A name that starts with it is rebased along with it."""
    line: int | None = None
    unit: str | None = None
    """The package, binary or module that holds the test, where a run finishes those one by one."""
    cause: Cause | None = None


class Outcome(NamedTuple):
    """The result of one run of one runner. None always means that the output does not say."""

    boss: str | None = None
    verdict: Verdict | None = None
    failed: int | None = None
    passed: int | None = None
    skipped: int | None = None
    failures: tuple[Failure, ...] = ()
    """The failing tests that the output names; may be fewer than `failed`."""
    passed_names: frozenset[str] = frozenset()
    """Tests that the output names as passed, spelt like `Failure.name`."""
    skipped_names: frozenset[str] = frozenset()
    complete: bool = True
    """False if the run stopped early, or part of the suite did not load or build."""
    finished_units: frozenset[str] = frozenset()
    """The units that ran to their end."""
    exit: int | None = None
    tests_run: int | None = None
    """How many tests passed or failed, where one test can be counted more than once: subtests, a failed teardown."""
    narrowed: bool = False
    """The runner says that it left tests out, which its configuration may have asked for."""
    roots: tuple[str, ...] = ()
    """The only folders that its configuration let it look in, if it says so."""
    unloaded: tuple[Failure, ...] = ()
    """The test files and packages that did not load or build. The name is empty if it is the whole suite."""
    unreached: tuple[str, ...] = ()
    """The starts of the names of tests that a broken set-up may have kept from running."""
    retried: tuple[str, ...] = ()
    """The tests that failed, and passed when the runner tried them again."""
    gated: bool = False
    """The tests ran to their end, and then a check of the whole run failed, such as its coverage."""

    @property
    def failing(self) -> list[str]:
        return [failure.name for failure in self.failures]


class Progress(NamedTuple):
    """The counts of a run that is still going."""

    boss: str
    failed: int
    passed: int

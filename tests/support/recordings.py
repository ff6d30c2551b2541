"""The recorded runs, for the tests of each runner."""

from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
RUNS = TESTS / "corpus" / "runs"


def recorded(case):
    """The bytes of a case such as "pytest/default-pipe"."""
    return (RUNS / f"{case}.out").read_bytes()


def captured(name):
    """The bytes of tests/runners/fixtures/NAME.out."""
    return (TESTS / "runners" / "fixtures" / f"{name}.out").read_bytes()

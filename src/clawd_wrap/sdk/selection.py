"""What a command asks to run."""

from typing import NamedTuple

DEFAULT_TARGET = "test"
WIDER = "+"


class Selection(NamedTuple):
    """The part of a suite that a command asks for. Display flags are no part of it."""

    paths: tuple[str, ...] = ()
    """Files and folders as typed, or (".",) for a runner that runs what is under the working folder.

    A folder holds everything under it. Empty means the whole suite, wherever the command was typed.
    """
    filters: tuple[str, ...] = ()
    """Whatever else narrows the run, in one spelling each: "-k=login", "--last-failed", "a.py::test_b"."""
    target: str = ""
    """The script or target of a launcher: DEFAULT_TARGET for its usual one, empty for a runner called directly."""
    variants: tuple[str, ...] = ()
    """What picks another suite, such as a config file. One that starts with WIDER only adds tests.

    Detection moves these out of `filters`, by the command's declaration.
    """


class Invocation(NamedTuple):
    """A test command found in a command line."""

    boss: str
    argv: tuple[str, ...]
    """The simple command as it would be executed, launchers included."""
    arguments_at: int
    """Where the runner's own arguments, verbs included, start in `argv`."""
    selection: Selection = Selection()
    partial: bool = False
    """The command itself narrows the suite."""
    folder: str | None = "."
    """Where the runner works, after `cd` and options such as -C; None if that cannot be told."""
    launcher: bool = False
    """It starts other runners, so the output decides which boss is fought."""
    fail_fast: bool = False
    """A red run stops before the end of the selection."""
    owns_exit: bool = True
    """The line's exit status is this command's: no pipe or later command hides it."""
    piped: bool = False
    """Its output goes through a pipe or to a file, so a reader of the line's output may see only part."""
    contained: bool = False
    """It runs under sudo or in a container."""
    wrapped: bool = False
    """It already runs under `clawd run`."""
    offset: int | None = None
    """Where `clawd run -- ` can be inserted in the line, if anywhere."""

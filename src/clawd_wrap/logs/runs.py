"""A test run in a log, and the command line behind it."""

from collections.abc import Sequence
from typing import NamedTuple

from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.sdk.selection import Invocation

_COMMAND_LIMIT = 20_000


class CommandLine(NamedTuple):
    """A command line, and the test commands in it."""

    line: str = ""
    invocations: Sequence[Invocation] = ()


def command_line_of(line: str) -> CommandLine:
    return CommandLine(line, detect_line(line) if len(line) <= _COMMAND_LIMIT else ())


class LoggedRun(NamedTuple):
    outcome: Outcome
    job: str = ""
    call: CommandLine = CommandLine()
    report: bool = False
    """It comes from a report, where a job is only a file."""
    own_spelling: bool = True
    """Its tests are named as the reader of its boss would name them."""

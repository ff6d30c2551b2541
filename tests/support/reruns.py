"""Asks the plugins for a failure's report, and for the commands that rerun it."""

import json

from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.output.lines import Lines
from clawd_wrap.registry.plugins import installed
from clawd_wrap.testing import read
from tests.support.recordings import RUNS, recorded


def outcome_of(case):
    """What a recording such as "maven/pass-pty" comes to under its own command."""
    truth = json.loads((RUNS / f"{case}.json").read_bytes())
    return read(recorded(case), truth["command"], truth["exit"])


def report_of(case, part):
    """The report of the first failure with `part` in its name."""
    outcome = outcome_of(case)
    failure = next(failure for failure in outcome.failures if part in failure.name)
    return report_in(recorded(case), outcome.boss, failure)


def report_in(output, boss, failure):
    stream = Lines()
    lines = [line.rpartition("\r")[2].expandtabs() for line in (stream.feed(output) + stream.flush()).split("\n")]
    return "\n".join(installed().excerpt(boss, failure, lines) or ())


def rerun(line, *failures):
    """Each command's words joined by spaces; None if the failures cannot be picked."""
    (invocation,) = detect_line(line)
    commands = installed().rematch(invocation.boss, invocation, failures)
    return commands and [" ".join(command) for command in commands]


def picks(line, failure):
    """Whether the command must have run the test (True), cannot have (False), or neither is known (None)."""
    (invocation,) = detect_line(line)
    selection = invocation.selection._replace(paths=tuple(set(invocation.selection.paths) - {"."}))
    return installed().selected(invocation.boss, selection, ".", [failure]).get(failure.name)

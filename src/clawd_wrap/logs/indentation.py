"""Finds the margin of a log that was indented or quoted for a ticket."""

import re

from clawd_wrap.logs.findings import Findings, Place
from clawd_wrap.logs.job import Job
from clawd_wrap.logs.runs import CommandLine

_MARGIN = re.compile(rb"[ \t]{0,20}(?:> ?){0,5}[ \t]{0,20}")
_USUAL_MARGINS = (b"    ", b"\t", b"> ", b"  ", b"        ")
_CODE_INDENT = 4
_SAMPLE = 2048


def margin_of(start: bytes, call: CommandLine, *, may_have_prose: bool) -> bytes:
    """Some runners indent all their lines, so the margin is the one without which `start` reads best."""
    if common := _common_margin(start[:_SAMPLE].rpartition(b"\n")[0]) and _common_margin(start):
        own_indent = (len(common) - len(common.rstrip(b" "))) % _CODE_INDENT
        usual = common[: len(common) - own_indent]
        margins = [usual, *(common[:end] for end in range(len(common), max(len(common) - _CODE_INDENT, -1), -1))]
    elif may_have_prose and (margins := [one for one in _USUAL_MARGINS if start.count(b"\n" + one) > 1]):
        if any(_reading(start, call)):
            return b""
        margins.insert(0, b"")
    else:
        return b""
    return max(dict.fromkeys(margins), key=lambda margin: _reading(without_margin(start, margin), call))


def without_margin(block: bytes, margin: bytes) -> bytes:
    if bare := margin.rstrip():  # a quoted line that is empty has lost its space
        return re.sub(b"\n(?:%s|%s *+$)" % (re.escape(margin), re.escape(bare)), b"\n", block, flags=re.MULTILINE)
    return block.replace(b"\n" + margin, b"\n") if margin else block


def _common_margin(text: bytes) -> bytes:
    lines = [line for line in text.split(b"\n") if line.strip(b"> \t")]
    first, last = min(lines, default=b""), max(lines, default=b"")
    margin = found[0] if (found := _MARGIN.match(first)) else b""
    while not last.startswith(margin):
        margin = margin[:-1]
    return margin


def _reading(text: bytes, call: CommandLine) -> tuple[int, int, int]:
    """How much the readers make of a text."""
    findings = Findings(lambda _: None)
    job = Job(Place(findings, call=call))
    job.feed(text)
    job.close()
    outcomes = [run.outcome for run in findings.runs]
    complete = sum(outcome.complete for outcome in outcomes)
    return complete, sum(len(one.failures) + len(one.passed_names) for one in outcomes), len(outcomes)

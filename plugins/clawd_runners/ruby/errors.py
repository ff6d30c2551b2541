"""What Ruby prints about an exception, and the checks that run after the tests."""

import re
from collections.abc import Sequence

from clawd_runners._explaining import Place, places

COVERAGE_GATE = r"SimpleCov failed with exit \d++ due to a coverage|(?:\w++ c|C)overage \([\d.]++%\) is below the "
FRAME = re.compile(r"[ \t]*+(?:# |from )?(?P<file>[^\s:<#][^:\n]*+):(?P<line>\d{1,9})(?:$|:in )")
_PROGRAM = re.compile(r"(?:^|/)(?:bin|exe)/\w++$")
_SYNTAX_ERROR = re.compile(r"(?<![^ ])(?P<file>[^\s:]++):(?P<line>\d{1,9}): syntax error")


def frames(report: Sequence[str]) -> list[Place]:
    """The place of a syntax error is in its message, and its trace shows only who loaded the file."""
    unparsed = next(filter(None, (_SYNTAX_ERROR.search(line) for line in report if "syntax error" in line)), None)
    traced = [place for place in places(FRAME.match, report) if not _PROGRAM.search(place[0])]
    return ([(unparsed["file"], int(unparsed["line"]))] if unparsed else []) + traced

"""What C and C++ compilers, assertions and sanitizers print."""

import re
from collections.abc import Sequence
from itertools import takewhile

from clawd_runners._explaining import Explanation, first_paragraph, places

PLACE = r"(?P<file>(?:[A-Z]:)?[^\s:(]++)[:(](?P<line>\d{1,9})\)?"
COMPILER_ERROR = rf"{PLACE}(?::\d++)?: (?P<message>(?:fatal )?error\b.*)"
CHECK_FAILED = rf"(?:{PLACE}|unknown file): (?:Failure$|FAILED:$|error: )"
_CHECK = re.compile(rf"{CHECK_FAILED}(?P<message>.*)")
_ABORT = re.compile(rf"(?:[^\s:]++: )?{PLACE}:(?:\d++:)? (?:.*: )?(?P<message>(?:Assertion .|runtime error: ).*)")
_SANITIZER = re.compile(r"SUMMARY: (?P<message>\w++: \S++)")
_FRAME = re.compile(r" ++#\d++ 0x[\da-f]++ in .* (?P<file>[^\s:(]++):(?P<line>\d{1,9})")
_AFTER_MESSAGE = re.compile(rf"\[[ A-Z=-]{{10}}\]|{CHECK_FAILED}")


def explained(report: Sequence[str], otherwise: str = "") -> Explanation:
    """By the first failed check in a test program's output."""
    for at, line in enumerate(report):
        if check := _CHECK.match(line):
            rest = takewhile(lambda text: not _AFTER_MESSAGE.match(text), report[at + 1 : at + 9])
            message = first_paragraph([check["message"], *rest], 6)
            return Explanation(message, places(_CHECK.match, [line] if check["file"] else []), report)
        if aborted := _ABORT.match(line):
            return Explanation(aborted["message"], places(_ABORT.match, [line]), report)
        if sanitizer := _SANITIZER.match(line):
            return Explanation(sanitizer["message"], places(_FRAME.match, report), report)
    return Explanation(otherwise, (), report)


def compiler_error(match: re.Match[str]) -> Explanation:
    return Explanation(match["message"], [(match["file"], int(match["line"]))], [match.string])

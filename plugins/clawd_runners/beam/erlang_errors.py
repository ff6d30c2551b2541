"""The messages and stacks in Erlang's reports, which are mostly printed terms."""

import re
from collections.abc import Sequence
from itertools import takewhile

from clawd_runners._explaining import Explanation, Place, first_paragraph, first_text

_FRAME = re.compile(r'\{file, *+"([^"\s]++)"\}, *+\{line,(\d{1,9})\}|\(([^\s(),]++), line (\d{1,9})\)')
_AFTER_MESSAGE = re.compile(r" *+(?:%% |[Oo]utput:|line: \d)")
_LEAD = re.compile(r" *+(?:Failure/Error: |\*\*|%%% \w++ ==> )")
_STACK = re.compile(r"\[\{[\w']++,[^,\[{]++, ?[\d\[]")
_COMPILER_ERROR = re.compile(r"(?P<file>[^\s:]++):(?P<line>\d{1,9}):(?:\d++:)? (?!Warning)(?P<message>.*)")
_DRAWN_ERROR = re.compile(r" ++│ ++╰── (?!Warning)(?P<message>.*)")


def explained(report: Sequence[str]) -> Explanation:
    body = report[1:]
    start = next((at for at, line in enumerate(body) if _LEAD.match(line)), 0)
    said = takewhile(lambda line: not _AFTER_MESSAGE.match(line), body[start : start + 8])
    text = first_paragraph(map(_unled, said), 8)
    stack = _STACK.search(text)
    return Explanation(text[: stack.start()].rstrip(", ").removeprefix("{") if stack else text, _frames(body), report)


def _unled(line: str) -> str:
    return line[lead.end() :] if (lead := _LEAD.match(line)) else line


def _frames(body: Sequence[str]) -> list[Place]:
    """OTP's own modules are named without a folder."""
    found = ((match[1] or match[3], int(match[2] or match[4])) for match in _FRAME.finditer(" ".join(body)))
    return [(file, line) for file, line in found if "/" in file]


def compiler_error(file: str, report: Sequence[str]) -> Explanation:
    """On one line, or drawn under the source line."""
    for at, line in enumerate(report):
        if error := _COMPILER_ERROR.match(line):
            return Explanation(error["message"], [(error["file"], int(error["line"]))], report)
        if error := _DRAWN_ERROR.match(line):
            number = re.match(r" *+(\d{1,9}) │", report[at - 1])
            return Explanation(error["message"], [(file, int(number[1]) if number else None)], report)
    return Explanation(first_text(report[1:]) or report[0], [(file, None)], report)

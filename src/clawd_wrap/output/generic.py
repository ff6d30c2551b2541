"""A cautious reading of the end of a failed test command's output, when no reader knows its format."""

import re
from collections import deque

from clawd_wrap.sdk.outcome import Failure, Outcome

TAIL = 128_000
_NUMBER = r"(?<![\w.:/#-])(\d{1,9})"
# The most specific first: "2 of 9 failed" also holds "9 failed".
_COUNTS = (
    r"\bFailures: (\d{1,9}), Errors: (\d{1,9})",
    rf"{_NUMBER} (?:out )?of \d{{1,9}} (?:tests? )?failed\b",
    rf"{_NUMBER} (?:tests? )?(?:failed|failing|failures?|fail)\b(?![:=]| to )(?:, (\d{{1,9}}) errors?\b)?",
    r"(?<!expected )\bfailures=(\d{1,9})(?:, errors=(\d{1,9}))?",
    r"(?<!\S)\+\d{1,9}(?: ~\d{1,9})? -(\d{1,9})(?=:|$)",
)
_NOT_TESTS = r"(?i)\b(?:suites?|files?|snapshots?|tasks?|targets?|packages?|steps?|builds?|assertions?):|^\W*test files"
_NAMES = (r"(?m)^--- FAIL: (\S+)", r"(?m)^[ \t]*+[✗✘✕] ++(.+)")


class Tail:
    """The last TAIL characters of the output."""

    def __init__(self) -> None:
        self._blocks: deque[str] = deque()
        self._size = 0

    def feed(self, block: str) -> None:
        self._blocks.append(block)
        self._size += len(block)
        while self._size - len(self._blocks[0]) >= TAIL:
            self._size -= len(self._blocks.popleft())

    def text(self) -> str:
        return "".join(self._blocks)[-TAIL:].partition("\n")[2]


def guess(text: str) -> Outcome:
    names = next(filter(None, (re.findall(pattern, text) for pattern in _NAMES)), [])
    failures = tuple(Failure(name) for name in dict.fromkeys(map(_untimed, names)))
    counts = (_count(line) for line in reversed(text.split("\n")))
    failed = next((count for count in counts if count is not None), len(failures))
    if not failed:
        return Outcome(verdict="crashed", complete=False)
    return Outcome(verdict="failed", failed=failed, failures=failures if len(failures) <= failed else ())


def _untimed(name: str) -> str:
    return re.sub(r" [(\[][\d.]+ ?m?s[)\]]$", "", name.rstrip())


def _count(line: str) -> int | None:
    if "ail" not in line and " -" not in line:
        return None
    match = next(filter(None, (re.search(pattern, line) for pattern in _COUNTS)), None)
    if not match or re.search(_NOT_TESTS, line[: match.start()]):
        return None
    return sum(int(number or 0) for number in match.groups())

"""Name patterns: those that pick known tests, and what a given one picks."""

import functools
import re
from collections.abc import Iterable, Sequence

from clawd_runners._selecting import Answer, searches
from clawd_runners._shared import literal
from clawd_wrap.api import untwinned

# A report's heading ends at a blank line, though the title may go on.
_START, _END = r"^\s*(?:", r")(?:\s*$|\n\s*\n)"
_OPTIONAL = re.compile(r"\(\?: (?:[›>]|#\d++)\)\?")


def one_line(lines: Sequence[str]) -> str:
    """A title that spans lines, as it is spelt in a name."""
    return "\\n".join(lines).rstrip()


def name_pattern(titles: Iterable[str], separator: str = " ") -> str:
    """Matches these tests alone. Runners join a test's titles with a space, and a title may hold the separator."""
    return _START + "|".join(dict.fromkeys(_title_pattern(title, separator) for title in titles)) + _END


def picks(pattern: str, title: str, separator: str = " ", *, ignore_case: bool = False) -> Answer:
    """Whether a name pattern matches the test whose titles, joined by `separator`, are `title`."""
    if (choices := _choices(pattern, ignore_case)) is not None:
        own = _OPTIONAL.sub("", _title_pattern(title, separator))
        return (own.lower() if ignore_case else own) in choices
    name = untwinned(title)[0]
    if "\\n" in name:
        return None
    answer = searches(pattern, name.replace(separator, " "), ignore_case=ignore_case)
    # What looks like a separator or a namesake's number may be part of a title.
    return None if answer is False and searches(pattern, title, ignore_case=ignore_case) else answer


def _title_pattern(title: str, separator: str) -> str:
    name, number = untwinned(title)
    joint = f"(?:{separator.rstrip()})? " if separator.strip() else " "
    pattern = joint.join(map(literal, name.split(separator))).replace(r"\\n", r"\\?[n\n]")
    return pattern + (f"(?: #{number})?" if number > 1 else "")


@functools.lru_cache(maxsize=8)
def _choices(pattern: str, ignore_case: bool) -> frozenset[str] | None:
    """The titles in one of `name_pattern`'s patterns, which may be too many to try one by one."""
    if not (pattern.startswith(_START) and pattern.endswith(_END)):
        return None
    listed = _OPTIONAL.sub("", pattern[len(_START) : -len(_END)])
    return frozenset(re.findall(r"(?:\\.|[^|\\])+", listed.lower() if ignore_case else listed))

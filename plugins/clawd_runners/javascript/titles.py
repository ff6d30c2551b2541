"""Name patterns: those that pick known tests, and what a given one picks."""

import functools
import re
from collections.abc import Iterable, Sequence

from clawd_runners._selecting import Answer, searches
from clawd_runners._shared import literal
from clawd_wrap.api import Failure, untwinned

# A report's heading ends at a blank line, though the title may go on.
_START, _END = r"^\s*(?:", r")(?:\s*$|\n\s*\n)"
_OPTIONAL = re.compile(r"\(\?: (?:[›>]|#\d++)\)\?")


def one_line(lines: Sequence[str]) -> str:
    """A title that spans lines, as it is spelt in a name."""
    return "\\n".join(lines).rstrip()


def project_of(failure: Failure) -> str:
    """For the runners whose names and units end in " [project]"."""
    label = re.search(r" \[([^\[\]]*)\]$", failure.unit or "")
    return label[1] if label else ""


def title_of(failure: Failure, separator: str) -> str:
    """The name without its file and project."""
    name, nth = untwinned(failure.name)
    return name.partition(separator)[2].removesuffix(f" [{project_of(failure)}]") + (f" #{nth}" if nth > 1 else "")


def name_pattern(titles: Iterable[str], separator: str = " ") -> str:
    """Matches these tests alone. Runners join a test's titles with a space, and a title may hold the separator."""
    return _START + any_title(titles, separator) + _END


def any_title(titles: Iterable[str], separator: str) -> str:
    return "|".join(dict.fromkeys(_title_pattern(title, separator) for title in titles))


def picks(pattern: str, title: str, separator: str = " ", *, ignore_case: bool = False) -> Answer:
    """Whether a name pattern matches the test whose titles, joined by `separator`, are `title`."""
    if pattern.startswith(_START) and pattern.endswith(_END):
        return is_among(pattern, (_START, _END), title, separator, ignore_case)
    name = untwinned(title)[0]
    if "\\n" in name:
        return None
    answer = searches(pattern, name.replace(separator, " "), ignore_case=ignore_case)
    # What looks like a separator or a namesake's number may be part of a title.
    return None if answer is False and searches(pattern, title, ignore_case=ignore_case) else answer


def is_among(pattern: str, ends: tuple[str, str], title: str, separator: str, ignore_case: bool) -> bool:
    """Whether `title` is in a pattern that is `any_title` between `ends`. They may be too many to try one by one."""
    return _choices(_title_pattern(title, separator), ignore_case) <= _listed(pattern, ends, ignore_case)


def picks_as_literal(pattern: str, title: str) -> Answer:
    """The same where a pattern may be written as `/tax/i`."""
    written = re.fullmatch(r"/(.*)/([a-z]*+)", pattern)
    if not written:
        return picks(pattern, title)
    return picks(written[1], title, ignore_case="i" in written[2]) if set(written[2]) <= set("gi") else None


def _title_pattern(title: str, separator: str) -> str:
    name, number = untwinned(title)
    joint = f"(?:{separator.rstrip()})? " if separator.strip() else " "
    pattern = joint.join(map(literal, name.split(separator))).replace(r"\\n", r"\\?[n\n]")
    return pattern + (f"(?: #{number})?" if number > 1 else "")


def _choices(titles: str, ignore_case: bool) -> frozenset[str]:
    listed = _OPTIONAL.sub("", titles)
    return frozenset(re.findall(r"(?:\\.|[^|\\])+", listed.lower() if ignore_case else listed))


@functools.lru_cache(maxsize=8)
def _listed(pattern: str, ends: tuple[str, str], ignore_case: bool) -> frozenset[str]:
    return _choices(pattern.removeprefix(ends[0]).removesuffix(ends[1]), ignore_case)

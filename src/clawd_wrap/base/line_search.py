"""Joins many line patterns into one search, so that no Python code runs for the lines that none of them wants.

Text travels in blocks of whole lines, each led by its newline, which lets `re` skip from line to line.
"""

import re
from collections.abc import Iterable

from clawd_wrap.base.regex_facts import NUMBER, head, may_be_indented, spellings

_GROUP_NAME = re.compile(r"\(\?P<\w+>")


def any_line(patterns: Iterable[str], unless: str = "") -> re.Pattern[str]:
    """One search for a line that starts with any of the patterns; `which` tells the first that does."""
    patterns = list(patterns)
    guard = f"(?!{unless})" if unless else ""
    every = _either(_labelled(*pair) for pair in enumerate(patterns))
    # Much of what tests print is indented, and most patterns cannot match that.
    indented = [_labelled(number, pattern, 1) for number, pattern in enumerate(patterns) if may_be_indented(pattern)]
    if len(indented) * 2 > len(patterns):
        return re.compile(f"\n{guard}{every}", re.MULTILINE)
    rest = f"|(?= ){guard}{_either(indented)}" if indented else ""
    return re.compile(f"\n(?:(?! ){guard}{every}{rest})", re.MULTILINE)


def any_indented_line(patterns: Iterable[str]) -> re.Pattern[str]:
    """The same after any indentation, and in no order: patterns that start alike are ruled out together."""
    groups: dict[str, list[str]] = {}
    for number, pattern in enumerate(patterns):
        for way, spelling in enumerate(spellings(pattern)):
            shared = head(spelling)
            groups.setdefault(shared, []).append(_labelled(number, spelling[len(shared) :], way))
    headless = groups.pop("", [])
    # `re` rules out a branch without entering it only if it starts with a character or a set.
    headed = [(r"\d\d*+" if shared == NUMBER else shared) + _either(rests) for shared, rests in groups.items()]
    return re.compile(f"\n[ \t]*+{_either(headed + headless)}", re.MULTILINE)


def which(match: re.Match[str] | re.Match[bytes]) -> int:
    return int((match.lastgroup or "").split("_")[1])


def line_end(text: str, start: int) -> int:
    end = text.find("\n", start + 1)
    return len(text) if end < 0 else end


def _labelled(number: int, pattern: str, way: int = 0) -> str:
    return f"(?:{_GROUP_NAME.sub('(?:', pattern)})(?P<_{number}_{way}>)"


def _either(branches: Iterable[str]) -> str:
    return f"(?:{'|'.join(branches) or '(?!)'})"

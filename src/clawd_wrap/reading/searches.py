"""Joins many line patterns into one search, so that no Python code runs for the lines that none of them wants.

Text travels in blocks of whole lines, each led by its newline, which lets `re` skip from line to line.
"""

import re
from collections.abc import Iterable

_NUMBER = r"\d+"
_GROUP_NAME = re.compile(r"\(\?P<\w+>")
_SET = r"\[\^?\]?(?:\\.|[^\]\\])*+\]"
_LITERAL = r"\\\W|[^\\.^$*+?{\[(|]"
_HEAD = re.compile(rf"\\d\+(?=[ /%](?![*?{{]))|(?:{_LITERAL})(?![*+?{{])")
_FIRST_CHARACTER = re.compile(rf"(?:(?P<literal>{_LITERAL})|\\[dwS]|{_SET})(?![*?{{])")
_LEADING_CHOICE = re.compile(r"(?:\(\?:(?P<words>[^\\()\[]++)\)|\[(?P<characters>[^\\^\[\]-]++)\])(?![*+?{])")
_TOKEN = re.compile(rf"\\.|{_SET}?|[()|]")  # a set that is never closed runs to the end


def any_line(patterns: Iterable[str], unless: str = "") -> re.Pattern[str]:
    """One search for a line that starts with any of the patterns; `which` tells the first that does."""
    guard = f"(?!{unless})" if unless else ""
    return re.compile(f"\n{guard}{_either(_labelled(*pair) for pair in enumerate(patterns))}", re.MULTILINE)


def any_indented_line(patterns: Iterable[str]) -> re.Pattern[str]:
    """The same after any indentation, and in no order: patterns that start alike are ruled out together."""
    groups: dict[str, list[str]] = {}
    for number, pattern in enumerate(patterns):
        for way, spelling in enumerate(_spellings(pattern)):
            shared = _head(spelling)
            groups.setdefault(shared, []).append(_labelled(number, spelling[len(shared) :], way))
    headless = groups.pop("", [])
    # `re` rules out a branch without entering it only if it starts with a character or a set.
    headed = [(r"\d\d*+" if shared == _NUMBER else shared) + _either(rests) for shared, rests in groups.items()]
    return re.compile(f"\n[ \t]*+{_either(headed + headless)}", re.MULTILINE)


def which(match: re.Match[str] | re.Match[bytes]) -> int:
    return int((match.lastgroup or "").split("_")[1])


def may_start_with(pattern: str, characters: str) -> bool:
    """False only if no match of the pattern can start with one of the characters."""
    return any(_spelling_may_start_with(spelling, characters) for spelling in _spellings(pattern))


def line_end(text: str, start: int) -> int:
    end = text.find("\n", start + 1)
    return len(text) if end < 0 else end


def _spelling_may_start_with(spelling: str, characters: str) -> bool:
    first = _FIRST_CHARACTER.match(spelling)
    if not first or _has_top_level_choice(spelling):
        return True
    return first[0][-1] in characters if first["literal"] else bool(re.search(first[0], characters))


def _head(pattern: str) -> str:
    """The literal character or the number with which every match starts; "" if there is none."""
    head = _HEAD.match(pattern)
    return head[0] if head and not _has_top_level_choice(pattern) else ""


def _spellings(pattern: str) -> list[str]:
    """A leading choice of words or of characters as one pattern each, so that each has a head."""
    choice = _LEADING_CHOICE.match(pattern)
    if not choice or _has_top_level_choice(pattern):
        return [pattern]
    starts = choice["words"].split("|") if choice["words"] else map(re.escape, choice["characters"])
    return [start + pattern[choice.end() :] for start in starts]


def _labelled(number: int, pattern: str, way: int = 0) -> str:
    return f"(?:{_GROUP_NAME.sub('(?:', pattern)})(?P<_{number}_{way}>)"


def _either(branches: Iterable[str]) -> str:
    return f"(?:{'|'.join(branches) or '(?!)'})"


def _has_top_level_choice(pattern: str) -> bool:
    depth = 0
    for token in _TOKEN.findall(pattern) if "|" in pattern else ():
        depth += (token == "(") - (token == ")")
        if token == "|" and not depth:
            return True
    return False

"""What the text of a regular expression tells about its matches. Where it is hard to tell, the answer is cautious."""

import re

NUMBER = r"\d+"

_SET = r"\[\^?\]?(?>(?:\\.|[^\]\\])*)\]"
_LITERAL = r"\\\W|[^\\.^$*+?{\[()|]"
_OPENING = r"\((?:\?:|\?P<\w++>|(?!\?))"  # of a group that only groups or captures
_NEEDED = r"(?![*?{])"
_ONCE = r"(?![*+?{])"
_HEAD = re.compile(rf"\\d\+(?=[ /%]{_NEEDED})|(?:{_LITERAL}){_ONCE}")
_FIRST_CHARACTER = re.compile(rf"(?:(?P<literal>{_LITERAL})|\\[dwS]|{_SET}){_NEEDED}")
_LEADING_CHOICE = re.compile(rf"(?:{_OPENING}(?P<words>[^\\()\[]++)\)|\[(?P<characters>[^\\^\[\]-]++)\]){_ONCE}")
_BRACKETS = re.compile(rf"\\.|{_SET}?|[()|]")


def head(pattern: str) -> str:
    """The literal character or the NUMBER with which every match starts; "" if there is none."""
    found = _HEAD.match(pattern)
    return found[0] if found and not _has_top_level_choice(pattern) else ""


def spellings(pattern: str) -> list[str]:
    """A leading choice of words or of characters as one pattern each, so that each has a head."""
    choice = _LEADING_CHOICE.match(pattern)
    if not choice or _has_top_level_choice(pattern):
        return [pattern]
    starts = choice["words"].split("|") if choice["words"] else map(re.escape, choice["characters"])
    return [start + pattern[choice.end() :] for start in starts]


def may_start_with(pattern: str, characters: str) -> bool:
    """False only if no match can start with one of the characters."""
    return any(_spelling_may_start_with(spelling, characters) for spelling in spellings(pattern))


def _spelling_may_start_with(spelling: str, characters: str) -> bool:
    first = _FIRST_CHARACTER.match(spelling)
    if not first or _has_top_level_choice(spelling):
        return True
    return first[0][-1] in characters if first["literal"] else bool(re.search(first[0], characters))


def _has_top_level_choice(pattern: str) -> bool:
    depth = 0
    for token in _BRACKETS.findall(pattern) if "|" in pattern else ():
        depth += (token == "(") - (token == ")")
        if token == "|" and not depth:
            return True
    return False

"""What the text of a regular expression tells about its matches. Where it is hard to tell, the answer is cautious."""

import re
from collections.abc import Iterator

NUMBER = r"\d+"

_RARE_LENGTH = 8
_SET = r"\[\^?\]?(?>(?:\\.|[^\]\\])*)\]"
_LITERAL = r"\\\W|[^\\.^$*+?{\[()|]"
_OPENING = r"\((?:\?:|\?P<\w++>|(?!\?))"  # of a group that only groups or captures
_NEEDED = r"(?![*?{])"
_ONCE = r"(?![*+?{])"
_HEAD = re.compile(rf"\\d\+(?=[ /%]{_NEEDED})|(?:{_LITERAL}){_ONCE}")
_LEADING_CHOICE = re.compile(rf"(?:{_OPENING}(?P<words>[^\\()\[]++)\)|\[(?P<characters>[^\\^\[\]-]++)\]){_ONCE}")
_BRACKETS = re.compile(rf"\\.|{_SET}?|[()|]")
_ESCAPE = r"\\(?:N\{[^}]*+\}?|[xuU\d][\da-fA-F]*+|.)"
_PIECE = re.compile(  # an unclosed set runs to the end
    rf"({_OPENING}|\(\?(?:>|<?[=!])|{_ESCAPE}|{_SET}?|.)((?:[*+?]|\{{[\d,]*+\}})?[+?]?)", re.DOTALL
)
_ONE_CHARACTER = re.compile(rf"(?P<literal>{_LITERAL})|\\[dDsSwW]|{_SET}")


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


def literal_runs(pattern: str) -> list[str]:
    """Pieces of text that every match holds. It starts with the first, which may be empty."""
    runs, depth = [""], 0
    for atom, repeat in () if _has_top_level_choice(pattern) else _PIECE.findall(pattern):
        depth += atom.startswith("(") - (atom == ")")
        if not (depth or repeat) and (one := _ONE_CHARACTER.fullmatch(atom)) and one["literal"]:
            runs[-1] += atom[-1]
        else:
            runs.append("")
    return runs


def needed_text(pattern: str) -> str:
    """For a pattern with no fixed start, which is tried on every line: text without which it cannot match, or ""."""
    if all(map(head, spellings(pattern))):
        return ""
    longest = max(literal_runs(pattern), key=len)
    return longest if len(longest) >= _RARE_LENGTH else ""


def may_be_indented(pattern: str) -> bool:
    """False only if it matches no line that starts with a space."""
    return any(_start_of_group(iter(_PIECE.findall(pattern))))


def _start_of_group(pieces: Iterator[tuple[str, str]]) -> tuple[bool, bool]:
    """Whether what comes before the closing bracket may start with a space, and whether it may be empty."""
    space, empty, at_start = False, False, True
    for atom, repeat in pieces:
        optional = repeat.startswith(("*", "?", "{"))
        if atom == ")":
            return space, empty or at_start or optional
        if atom == "|":
            empty, at_start = empty or at_start, True
        elif atom.startswith("(") and atom.endswith(("=", "!")):
            allows_space = any(_start_of_group(pieces))
            at_start &= allows_space or atom != "(?="
        elif atom.startswith("("):
            inner_space, inner_empty = _start_of_group(pieces)
            space |= at_start and (inner_space or repeat == "?")  # `(?` with flags, a comment or a reference
            at_start &= inner_empty
        else:
            space |= at_start and _may_be_space(atom)
            at_start &= optional
    return space, empty or at_start


def _may_be_space(atom: str) -> bool:
    one = _ONE_CHARACTER.fullmatch(atom)
    # A given pattern: one character of a rule.
    return not one or (atom[-1] == " " if one["literal"] else bool(re.match(atom, " ")))


def _has_top_level_choice(pattern: str) -> bool:
    depth = 0
    for token in _BRACKETS.findall(pattern) if "|" in pattern else ():
        depth += (token == "(") - (token == ")")
        if token == "|" and not depth:
            return True
    return False

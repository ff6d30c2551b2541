"""Markdown in which other people's text stays text."""

from collections.abc import Iterable, Sequence

from clawd_wrap.base.text import shorten

_TEXT_LENGTH = 300
_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in "\\`*_[]<>&|~!#$@:"}


def literal(text: str) -> str:
    """For a heading or a table's cell, where a code span would not survive a `|`."""
    return shorten(text, _TEXT_LENGTH).translate(_ENTITIES)


def code(text: str) -> str:
    """A code span, which GitHub also keeps free of links, mentions and emoji."""
    text, fence = shorten(text, _TEXT_LENGTH), "`"
    while fence in text:
        fence += "`"
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *rows))


def block(lines: Iterable[str]) -> str:
    """Indented, so that no line can end it."""
    return "\n".join(f"    {line}".rstrip() for line in lines)

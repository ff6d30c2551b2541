"""Breaks painted lines between words, where a terminal would break them inside one."""

import re
from collections.abc import Iterable, Iterator

from clawd_wrap.render.look import Look

_PAINT = re.compile(r"\x1b\[[\d;]*+m")
# What is read as one: a command in backticks, and a number with the word after it.
_PHRASE = re.compile(r" *+(?:[^ `]{0,20}+`[^`]{1,200}+`|(?:\x1b\[[\d;]*+m)?[+(]?\d[\d,]*+ )?[^ ]*+")
_WORD = re.compile(r" *+[^ ]++")
_NAME_PART = re.compile(r"[^:]*+:*+")
_PATH_PART = re.compile(r"[^/]*+/*+")
_PIECES = (_PHRASE, _WORD, _NAME_PART, _PATH_PART)
_SHELL_WORD = re.compile(r"""(?:'[^']*+'|"[^"]*+"|[^ ])+""")
_LAST_COLUMN = re.compile(r" *+(?:[^\w ]{1,2} )?(?:[^ ]++(?: [^ ]++){0,2}  ++)*")


def unpainted(text: str) -> str:
    return _PAINT.sub("", text)


def cells_of(text: str, look: Look) -> int:
    return look.width(unpainted(text))


def wrapped(line: str, look: Look, columns: int) -> list[str]:
    """Later lines hang under an indented line's text, or under a table's column. Only one long word can overflow."""
    if cells_of(line, look) <= columns:
        return [line]
    indent = " " * _hang(unpainted(line)[: columns // 2], look)
    pieces = _pieces(line, look, columns - len(indent))
    return _filled(pieces, look, columns, indent)


def packed(parts: Iterable[str], look: Look, columns: int) -> list[str]:
    """Dotted parts, as many to a line as fit. A part is broken only if it is longer than a line."""
    lines: list[str] = []
    for part in filter(None, parts):
        longer = look.dotted([*lines[-1:], part])
        if cells_of(part, look) <= columns < cells_of(longer, look):
            lines.append(part)
        else:
            lines[-1:] = wrapped(longer, look, columns)
    return lines


def continued(command: str, look: Look, columns: int) -> list[str]:
    """A shell command, indented, over lines that still run when they are pasted."""
    words = (f" {word}" for word in _SHELL_WORD.findall(command))
    *first, last = _filled([" ", *words], look, columns - 2, "  ")
    return [*(f"{line} \\" for line in first), last]


def _hang(start: str, look: Look) -> int:
    match = _LAST_COLUMN.match(start)
    return look.width(match[0]) if match else 0


def _pieces(text: str, look: Look, room: int, level: int = 0) -> Iterator[str]:
    """Each with the spaces before it. A phrase that is too long falls into words, and a test's name into parts."""
    for piece in _PIECES[level].findall(text):
        if level + 1 < len(_PIECES) and cells_of(piece.lstrip(" "), look) > room:
            yield from _pieces(piece, look, room, level + 1)
        else:
            yield piece


def _filled(pieces: Iterable[str], look: Look, columns: int, indent: str) -> list[str]:
    lines, used, has_text = [""], 0, False
    for piece in pieces:
        text = unpainted(piece)
        if not text.strip() and has_text:
            piece = piece.strip(" ") if used + len(text) > columns else piece
        elif has_text and used + look.width(text) > columns:
            piece, used = indent + piece.lstrip(" "), 0
            lines.append("")
        lines[-1] += piece
        used += cells_of(piece, look)
        has_text = has_text or bool(text.strip())
    return lines

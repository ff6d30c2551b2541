"""How to draw for this user's terminal: colour, glyphs, cell widths and language."""

import os
import sys
import unicodedata
from functools import cache
from typing import NamedTuple

from clawd_wrap.base.text import inert
from clawd_wrap.settings import Settings

# xterm-256 colours that read on dark and light backgrounds.
RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE = 203, 209, 178, 71, 74, 140

_ASCII_STAND_INS = str.maketrans({"·": "-", "…": "...", "›": ">", "→": "->", "’": "'", "«": '"', "»": '"', "œ": "oe"})


class Look(NamedTuple):
    colour: bool = True
    ascii: bool = False
    ambiguous_width: int = 1
    language: str = "en"

    def paint(
        self,
        text: str,
        colour: int | None = None,
        *,
        bold: bool = False,
        dim: bool = False,
        reverse: bool = False,
        background: int | None = None,
    ) -> str:
        codes = [code for code, wanted in (("1", bold), ("2", dim), ("7", reverse)) if wanted]
        if colour is not None:
            codes.append(f"38;5;{colour}")
        if background is not None:
            codes.append(f"48;5;{background}")
        return f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if self.colour and codes and text else text

    def pick(self, glyphs: str, plain: str) -> str:
        return plain if self.ascii else glyphs

    def safe(self, text: str) -> str:
        """Anyone's text, made inert and, in ASCII mode, ASCII."""
        text = inert(text)
        if not self.ascii or text.isascii():
            return text
        letters = unicodedata.normalize("NFKD", text.translate(_ASCII_STAND_INS))
        return "".join(c if c.isascii() else "?" for c in letters if not unicodedata.combining(c))

    def width(self, text: str) -> int:
        """The cells that unpainted, inert text takes."""
        return len(text) if text.isascii() else _width(text, self.ambiguous_width)

    def cut(self, text: str, cells: int) -> str:
        """The longest start of `text` that fits."""
        text = text[: max(cells, 0) * 4]
        while text and (excess := self.width(text) - cells) > 0:
            text = text[: -max(excess // 2, 1)]  # no character is wider than two cells
        return text

    def clip(self, text: str, cells: int) -> str:
        """Like `cut`, but an ellipsis shows that there was more."""
        if self.cut(text, cells) == text:
            return text
        ellipsis = self.pick("…", "...")
        return self.cut(self.cut(text, cells - self.width(ellipsis)).rstrip() + ellipsis, cells)

    def wrap(self, text: str, cells: int, most: int) -> list[str]:
        """Up to `most` lines, broken at spaces where there are any. The last is clipped."""
        lines: list[str] = []
        while len(lines) < most - 1 and (line := self.cut(text, cells)) not in ("", text):
            line = text[: len(line) + 1].rpartition(" ")[0] or line
            lines.append(line)
            text = text[len(line) :].lstrip(" ")
        return [*lines, last] if most > 0 and (last := self.clip(text, cells)) else lines

    def pad(self, text: str, cells: int) -> str:
        """Exactly `cells` wide."""
        text = self.cut(text, cells)
        return text + " " * (cells - self.width(text))

    def dotted(self, parts: list[str]) -> str:
        """Those that are not empty, on one line."""
        return self.paint(self.pick(" · ", " - "), dim=True).join(filter(None, parts))


@cache
def _width(text: str, ambiguous_width: int) -> int:
    kinds = [unicodedata.east_asian_width(c) for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf")]
    extra = kinds.count("A") * (ambiguous_width - 1)
    if len(kinds) == len(text) and max(text) <= "\uffff":
        return len(kinds) + kinds.count("W") + kinds.count("F") + extra
    from wcwidth import wcswidth  # slow to import, and needed only for emoji and combining marks

    return max(int(wcswidth(text)), 0) + extra


def look_for(settings: Settings, *, terminal: bool) -> Look:
    """`terminal` says whether the destination shows colour; Claude Code's statusline does, though it is a pipe."""
    plain, language = settings.values["ascii"], settings.text("language")
    if language == "auto":
        language = "fr" if _locale("LC_MESSAGES").startswith("fr") else "en"
    return Look(
        colour=terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
        ascii=not _is_utf8() if plain == "auto" else plain,
        ambiguous_width=settings.whole("ambiguous_width"),
        language=language,
    )


def _locale(category: str) -> str:
    return os.environ.get("LC_ALL") or os.environ.get(category) or os.environ.get("LANG", "")


def _is_utf8() -> bool:
    # In the C locale Python sets LC_CTYPE to C.UTF-8 itself, which says nothing about the terminal.
    coerced = sys.flags.utf8_mode and not os.environ.get("PYTHONUTF8") and not os.environ.get("LC_ALL")
    if coerced and os.environ.get("LC_CTYPE") in ("C.UTF-8", "C.utf8"):
        return "utf8" in os.environ.get("LANG", "").lower().replace("-", "")
    return "utf8" in _locale("LC_CTYPE").lower().replace("-", "")

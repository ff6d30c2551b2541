"""A boss as terminal cells: half blocks where there is colour, and line art elsewhere."""

from itertools import groupby
from typing import NamedTuple

from clawd_wrap.render.bosses.figure import WOUND, Figure
from clawd_wrap.render.look import RED, Look
from clawd_wrap.render.sprites import is_plain

_ASHEN = {"#": 245, "-": 240, "+": 248, "r": 240, WOUND: 236}


class _Glyph(NamedTuple):
    text: str
    colour: int | None = None
    background: int | None = None


def boss_rows(figure: Figure, look: Look) -> list[str]:
    """`figure.height` painted rows, each `figure.width` cells wide. A beaten boss is grey, with crosses for eyes."""
    if figure.beaten:
        figure = figure._replace(colours={**figure.colours, **_ASHEN})
    if is_plain(look) or not look.colour:
        return [_painted([_letter(figure, letter) for letter in line], look) for line in figure.lines]
    pairs = zip(figure.pixels[::2], figure.pixels[1::2], strict=True)
    return [_painted([_block(figure, *cell) for cell in zip(*pair, strict=True)], look) for pair in pairs]


def _painted(glyphs: list[_Glyph], look: Look) -> str:
    runs = groupby(glyphs, key=lambda glyph: glyph[1:])
    return "".join(
        look.paint("".join(glyph.text for glyph in run), colour, background=background)
        for (colour, background), run in runs
    )


def _block(figure: Figure, top: str, bottom: str) -> _Glyph:
    upper, lower = figure.colours.get(top), figure.colours.get(bottom)
    if figure.beaten and "e" in (top, bottom):
        return _Glyph("X", figure.colours["k"], figure.colours["w"])
    if upper is None:
        return _Glyph(" " if lower is None else "▄", lower)
    if lower is None:
        return _Glyph("▀", upper)
    return _Glyph("▄", lower, upper)  # the background also fills any gap between a terminal's lines


def _letter(figure: Figure, letter: str) -> _Glyph:
    if letter == "E":
        return _Glyph("x" if figure.beaten else "O", RED)
    return _Glyph(letter, None if letter == " " else RED if letter == "%" else figure.colour)

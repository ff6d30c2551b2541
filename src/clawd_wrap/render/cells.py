"""Text that is measured and cut before it is painted: a cell is a list of spans."""

from functools import cache
from typing import NamedTuple

from clawd_wrap.render.look import Look

BAR_CELLS = 10


class Span(NamedTuple):
    text: str
    colour: int | None = None
    bold: bool = False
    dim: bool = False
    reverse: bool = False


Cell = list[Span]


def bar(value: int, full: int, colour: int, look: Look) -> Cell:
    """Empty only at zero, and full only at `full`."""
    filled = min(max(value * BAR_CELLS // full, value > 0), BAR_CELLS)
    return [Span(look.pick("▰", "#") * filled, colour), Span(look.pick("▱", ".") * (BAR_CELLS - filled), dim=True)]


def separator(look: Look) -> str:
    return look.pick(" ┃ ", " | ")


def joined(cells: list[Cell], look: Look) -> Cell:
    """Those that are not empty, with separators between them."""
    between = Span(separator(look), dim=True)
    return [span for cell in cells if cell for span in (between, *cell)][1:]


def width_of(cell: Cell, look: Look) -> int:
    return sum(look.width(span.text) for span in cell)


def draw(cell: Cell, look: Look, width: int, *, pad: bool = False) -> str:
    """A cell, painted and cut to `width`."""
    return _drawn(tuple(cell), look, width, pad)


@cache  # few cells change from one frame to the next
def _drawn(cell: tuple[Span, ...], look: Look, width: int, pad: bool) -> str:
    drawn = ""
    for span in cell:
        text = look.cut(span.text, width)
        width -= look.width(text)
        blank = not text.strip()
        drawn += text if blank else look.paint(text, span.colour, bold=span.bold, dim=span.dim, reverse=span.reverse)
    return drawn + " " * width if pad else drawn.rstrip(" ")

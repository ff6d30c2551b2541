"""Letters and character art as SVG shapes, so that the card looks the same whatever fonts a viewer has.

strokes.json holds one pen path per glyph, in a cell 10 wide and 20 high with the baseline at 15.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from html import escape

from clawd_wrap.base.text import inert
from clawd_wrap.render import data_file
from clawd_wrap.render.characters.blocks import QUADRANTS, inlaid
from clawd_wrap.render.look import Look

_STROKES: dict[str, str] = data_file("card/strokes")
FONTS = "Noto Sans, Noto Sans CJK SC, PingFang SC, Hiragino Sans, Microsoft YaHei, DejaVu Sans, Arial, sans-serif"


def cells(text: str) -> int:
    return Look().width(text)


def clip(text: str, limit: int) -> str:
    """Inert text of at most `limit` cells."""
    return Look().clip(inert(text), limit)


def has_strokes(text: str) -> bool:
    return all(glyph == " " or glyph in _STROKES for glyph in unicodedata.normalize("NFD", text))


class Pen:
    """Draws text, and remembers which glyphs the picture must define."""

    def __init__(self) -> None:
        self._used: set[str] = set()

    def definitions(self) -> str:
        return "".join(f'<path id="g{ord(glyph)}" d="{_STROKES[glyph]}"/>' for glyph in sorted(self._used))

    def write(
        self, text: str, x: float, y: float, cell: float, ink: str, *, align: float = 0, bold: bool = False
    ) -> str:
        """One line on the baseline `y`. `align` is 0 to start at `x`, 0.5 to centre on it and 1 to end there."""
        if has_strokes(text):
            shapes = "".join(self._letter(letter, 10 * index) for index, letter in enumerate(_composed(text)))
        else:
            shapes = _typeset(text, ink)
        return _group(shapes, x - align * cells(text) * cell, y - 1.5 * cell, cell, ink, 1.7 if bold else 1.25, text)

    def draw(self, rows: Sequence[str], x: float, y: float, cell: float, inks: Sequence[str], paper: str) -> str:
        """Character art with its top left corner at `x`, `y`, and an ink for each row."""
        return "".join(
            _group("".join(self._art(row, ink, paper)), x, y + 2 * cell * index, cell, ink, 1.5, "")
            for index, (row, ink) in enumerate(zip(rows, inks, strict=True))
        )

    def _art(self, row: str, ink: str, paper: str) -> Iterator[str]:
        if blocks := "".join(_blocks(row)):
            yield f'<path d="{blocks}" fill="{ink}" stroke-width=".8"/>'
        for index, glyph in enumerate(row):
            shape = self._letter(glyph, 10 * index)
            yield f'<g stroke="{paper}">{shape}</g>' if inlaid(row, index) else shape

    def _letter(self, letter: str, x: int) -> str:
        base, *accents = list(unicodedata.normalize("NFD", letter))
        if base == "i" and accents:
            base = "ı"
        lift = 3 if base.isupper() else 0
        placed = [(base, 0), *((accent, 0 if accent == "\u0327" else -lift) for accent in accents)]
        self._used.update(glyph for glyph, _ in placed if glyph in _STROKES)
        return "".join(f'<use href="#g{ord(glyph)}" x="{x}" y="{top}"/>' for glyph, top in placed if glyph in _STROKES)


def _composed(text: str) -> str:
    """One character a cell."""
    return "".join(letter for letter in unicodedata.normalize("NFC", text) if not unicodedata.combining(letter))


def _typeset(text: str, ink: str) -> str:
    """Other scripts need the viewer's fonts. The text is held to its cells, so that no font can overflow."""
    return (
        f'<text y="15" font-size="16" font-weight="600" font-family="{FONTS}" fill="{ink}" stroke="none" '
        f'textLength="{cells(text) * 9}" lengthAdjust="spacingAndGlyphs">{escape(text)}</text>'
    )


def _blocks(row: str) -> Iterator[str]:
    for left, glyph in enumerate(row):
        filled = QUADRANTS["█"] if inlaid(row, left) else QUADRANTS.get(glyph, "")
        for quarter in (quarter for quarter, bit in enumerate(filled) if bit == "1"):
            yield f"M{10 * left + 5 * (quarter % 2)} {10 * (quarter // 2)}h5v10h-5z"


def _group(shapes: str, x: float, y: float, cell: float, ink: str, weight: float, label: str) -> str:
    name = f' aria-label="{escape(label)}"' if label else ""
    place = f"translate({x:.1f} {y:.1f}) scale({cell / 10:.3f})"
    return f'<g{name} transform="{place}" stroke="{ink}" stroke-width="{weight}">{shapes}</g>'

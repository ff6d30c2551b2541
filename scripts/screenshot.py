"""A terminal's screen as SVG."""

import re
from itertools import accumulate, groupby
from typing import Any
from xml.sax.saxutils import escape

_CELL, _ROW, _MARGIN = 8.4, 19, 18
_BACKGROUND, _FOREGROUND = "#1b1d24", "#d8dae3"
_NAMED = {
    "default": _FOREGROUND,
    "red": "#ff6b6b",
    "green": "#69c869",
    "brown": "#e0b341",
    "blue": "#6aa7ff",
    "cyan": "#56c2d6",
}
# Drawn as shapes, since a font's glyphs leave gaps between rows. In halves of a cell, from its top left corner.
_BLOCKS = {"▀": (0, 0, 2, 1), "▄": (0, 1, 2, 1), "█": (0, 0, 2, 2), "▌": (0, 0, 1, 2)}
_STROKES = {
    "─": "M0 1H2",
    "│": "M1 0V2",
    "┬": "M0 1H2M1 1V2",
    "╭": "M2 1Q1 1 1 1.5V2",
    "╮": "M0 1Q1 1 1 1.5V2",
    "╰": "M2 1Q1 1 1 .5V0",
    "╯": "M0 1Q1 1 1 .5V0",
}
_FONTS = "ui-monospace,'SF Mono',Menlo,Consolas,'DejaVu Sans Mono',monospace"


def to_svg(screen: Any, title: str) -> str:
    """`screen` is pyte's. Blank rows at the bottom are left out."""
    return _picture(screen.columns, _height(screen), title, _rows(screen))


def to_animated_svg(frames: list[tuple[Any, float]], title: str) -> str:
    """Each frame is a screen and its seconds. A viewer that plays nothing shows the first."""
    total = sum(seconds for _, seconds in frames)
    ends = list(accumulate(100 * seconds / total for _, seconds in frames))
    styles, groups = [], []
    for at, ((screen, _), start, end) in enumerate(zip(frames, [0, *ends], ends, strict=False)):
        steps = f"0%{{opacity:0}}{start:.2f}%{{opacity:1}}{end:.2f}%{{opacity:0}}"
        styles.append(f"@keyframes f{at}{{{steps}}}#f{at}{{animation:f{at} {total:g}s step-end infinite}}")
        groups.append(f'<g id="f{at}" opacity="{int(at == 0)}">\n{_rows(screen)}\n</g>')
    height = max(_height(screen) for screen, _ in frames)
    return _picture(frames[0][0].columns, height, title, "\n".join(["<style>", *styles, "</style>", *groups]))


def _picture(columns: int, rows: int, title: str, content: str) -> str:
    size = f'width="{columns * _CELL + 2 * _MARGIN:.0f}" height="{rows * _ROW + 2 * _MARGIN}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{_FONTS}" font-size="14">\n'
        f'<title>{escape(title)}</title>\n<rect {size} rx="10" fill="{_BACKGROUND}"/>\n{content}\n</svg>\n'
    )


def _height(screen: Any) -> int:
    return max(y for y, row in enumerate(screen.display) if row.strip()) + 1


def _rows(screen: Any) -> str:
    return "\n".join(_row([screen.buffer[y][x] for x in range(screen.columns)], y) for y in range(_height(screen)))


def _row(cells: list[Any], y: int) -> str:
    # Each word, and each glyph that may come from another font, is placed on its own cell.
    def run_of(x: int) -> tuple[object, ...]:
        data = cells[x].data
        return cells[x][1:], data in (" ", "─") and data, None if data == "─" or (data.isascii() and data) else x

    runs = (list(run) for _, run in groupby(range(len(cells)), run_of))
    return "".join(_run(cells[run[0]], "".join(cells[x].data for x in run), run[0], y) for run in runs)


def _run(style: Any, text: str, column: int, y: int) -> str:
    x, top = _MARGIN + column * _CELL, _MARGIN + y * _ROW
    colour, behind = _colour(style.fg), None if style.bg == "default" else _colour(style.bg)
    if style.reverse:
        colour, behind = behind or _BACKGROUND, colour
    drawn = _block(x, top, (0, 0, 2 * max(len(text), 1), 2), behind) if behind else ""
    if text in _BLOCKS:
        return drawn + _block(x, top, _BLOCKS[text], colour)
    if text[:1] in _STROKES:
        return drawn + _stroke(x, top, text, colour)
    if not text.strip():
        return drawn
    extras = ' font-weight="bold"' * style.bold + ' opacity=".5"' * style.italics
    extras += f' textLength="{len(text) * _CELL:.1f}"' * (len(text) > 1)
    return f'{drawn}<text x="{x:.1f}" y="{top + 14}" fill="{colour}"{extras}>{escape(text)}</text>'


def _colour(name: str) -> str:
    return _NAMED.get(name.removeprefix("bright"), f"#{name}")


def _block(x: float, top: float, halves: tuple[int, int, int, int], colour: str) -> str:
    left, down, width, height = halves
    size = f'width="{width * _CELL / 2 + 0.5:.1f}" height="{height * _ROW / 2 + 0.5}"'
    return f'<rect x="{x + left * _CELL / 2:.1f}" y="{top + down * _ROW / 2}" {size} fill="{colour}"/>'


def _stroke(x: float, top: float, text: str, colour: str) -> str:
    def scaled(step: re.Match[str]) -> str:
        origins = {"H": [(x, _CELL * len(text))], "V": [(top, _ROW)]}.get(step[1], [(x, _CELL), (top, _ROW)] * 2)
        points = zip(step[2].split(), origins, strict=False)
        return step[1] + " ".join(f"{start + float(half) * cell / 2:.1f}" for half, (start, cell) in points)

    path = re.sub("([A-Z])([^A-Z]+)", scaled, _STROKES[text[0]])
    return f'<path d="{path}" fill="none" stroke="{colour}"/>'

"""What both cards are made of: the sheet, its colours, boxes and the pet."""

from html import escape

from clawd_wrap.render.card.lettering import Pen, cells
from clawd_wrap.render.creature import GLINT, Creature
from clawd_wrap.render.look import GREEN, RED, YELLOW
from clawd_wrap.render.sprites import Expression, body, trimmed

WIDTH, HEIGHT = 1200, 630
NAME_CELLS = 24
PAPER, PANEL, TRACK, MUTED, BRIGHT = "#14121c", "#1e1b2a", "#353048", "#9d96b5", "#f6f2ff"
TONES = {GREEN: "#6fdc8c", YELLOW: "#f5c451", RED: "#ff6b6b"}
GOLD = GLINT[1]
STAGE_MIDDLE, FLOOR, LEFT, RIGHT = 300, 500, 610, 1150


def sheet(title: str, glow: str, pen: Pen, shapes: list[str]) -> str:
    """The whole SVG. The `pen` has drawn all of the `shapes`."""
    gradient = (
        f'<radialGradient id="glow" cy=".62" r=".62"><stop stop-color="{glow}" stop-opacity=".26"/>'
        f'<stop offset="1" stop-color="{glow}" stop-opacity="0"/></radialGradient>'
    )
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'role="img" fill="none" stroke-linecap="round" stroke-linejoin="round">'
    )
    definitions = f"<defs>{gradient}{pen.definitions()}</defs>"
    return "\n".join([head, f"<title>{escape(title)}</title>", definitions, *shapes, "</svg>\n"])


def backdrop(pen: Pen, motto: str, edge: str) -> list[str]:
    """The paper, and the stage on its left."""
    return [
        box(0, 0, WIDTH, HEIGHT, 0, PAPER),
        box(40, 40, 520, 550, 28, PANEL),
        box(40, 40, 520, 550, 28, "url(#glow)", f' stroke="{edge}" stroke-width="3"'),
        pen.write(f"clawd · {motto}", STAGE_MIDDLE, 565, 11, MUTED, align=0.5),
    ]


def shadow(middle: float, reach: float) -> str:
    return f'<ellipse cx="{middle}" cy="{FLOOR + 10}" rx="{reach}" ry="13" fill="{PAPER}" opacity=".6"/>'


def standing_pet(
    pen: Pen, creature: Creature, expression: Expression, middle: float, room: tuple[float, float]
) -> tuple[str, float]:
    """The pet on the floor, as large as the `room` allows, and where its head ends."""
    rows, colours = trimmed(body(creature, expression, 0)), creature.character.colours
    width = max(*map(len, rows), 1)
    cell = min(48, room[0] / width, room[1] / 2 / len(rows))
    top = FLOOR - 2 * cell * len(rows)
    inks = [readable(colours[index % len(colours)]) for index in reversed(range(len(rows)))]
    return pen.draw(rows, middle - width * cell / 2, top, cell, inks, PAPER), top


def tile(pen: Pen, column: int, top: float, figure: str, label: str, ink: str = BRIGHT) -> list[str]:
    """One of three in a row."""
    left = LEFT + 185 * column
    return [
        box(left, top, 170, 124, 18, PANEL),
        pen.write(figure, left + 85, top + 64, cell_for(figure, 146, 36), ink, align=0.5, bold=True),
        pen.write(label, left + 85, top + 95, 11, MUTED, align=0.5, bold=True),
    ]


def cell_for(text: str, room: float, largest: float) -> float:
    return min(largest, room / max(cells(text), 1))


def readable(colour: str) -> str:
    """Lightened if it would vanish on the dark card."""
    channels = bytes.fromhex(colour[1:])
    lift = max(0xAF - max(channels), 0)
    return "#" + bytes(channel + lift for channel in channels).hex()


def box(x: float, y: float, width: float, height: float, radius: float, fill: str, more: str = "") -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{radius:g}" fill="{fill}"{more}/>'

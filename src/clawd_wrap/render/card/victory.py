"""The card of a victory, as SVG: the beaten boss, its HP by round, the time and the pay."""

from collections.abc import Iterator
from itertools import groupby

from clawd_wrap.game.moments import Victory
from clawd_wrap.render import data_file
from clawd_wrap.render.bosses.figure import Figure, figure_of
from clawd_wrap.render.card import shapes
from clawd_wrap.render.card.lettering import Pen, clip
from clawd_wrap.render.card.picture import Card
from clawd_wrap.render.card.shapes import (
    BRIGHT,
    FLOOR,
    GOLD,
    LEFT,
    MUTED,
    NAME_CELLS,
    PAPER,
    RIGHT,
    TONES,
    box,
    cell_for,
)
from clawd_wrap.render.creature import rgb_of
from clawd_wrap.render.decorations import CONFETTI_COLOURS, scatter
from clawd_wrap.render.formatting import duration, thinned
from clawd_wrap.render.look import GREEN, RED
from clawd_wrap.render.sprites import Expression

_PET_MIDDLE, _BOSS_MIDDLE = 160, 408
_CHART_FLOOR, _CHART_HEIGHT = 562, 104
_MOST_BARS, _MOST_LABELLED = 40, 12
_SCRAPS = 46


def victory_svg(card: Card, victory: Victory) -> str:
    pen, words, figure = Pen(), data_file("card/words")[card.language], figure_of(victory.boss, 0, victory.peak)
    name, boss = clip(card.pet.name.upper(), NAME_CELLS), clip(victory.boss, NAME_CELLS)
    colour, title = shapes.readable(rgb_of(figure.colour)), figure.titles[card.language]
    credit = words["beaten_by"].format(pet=name, repository=clip(card.repository, NAME_CELLS))
    parts = [
        *shapes.backdrop(pen, words["motto"], GOLD),
        *_confetti(),
        f'<g transform="rotate(-6 300 160)">{pen.write("K.O.!", 300, 200, 78, GOLD, align=0.5, bold=True)}</g>',
        shapes.shadow(_PET_MIDDLE, 95),
        shapes.standing_pet(pen, card.creature, Expression("reactions", "ko"), _PET_MIDDLE, (200, 190))[0],
        shapes.shadow(_BOSS_MIDDLE, 125),
        *_boss(figure),
        pen.write(boss, LEFT - 4, 112, cell_for(boss, 540, 50), BRIGHT, bold=True),
        pen.write(title, LEFT, 160, cell_for(title, 540, 18), colour, bold=True),
        pen.write(credit, LEFT, 201, cell_for(credit, 540, 14), MUTED),
        *shapes.tile(pen, 0, 232, f"{len(victory.hp)}", words["rounds"]),
        *shapes.tile(pen, 1, 232, duration(victory.seconds), words["time"]),
        *shapes.tile(pen, 2, 232, f"+{victory.xp}", "XP", GOLD),
        *_chart(pen, victory, words["hp_by_round"]),
    ]
    return shapes.sheet(f"K.O.! {boss}, {credit}", colour, pen, parts)


def _confetti() -> Iterator[str]:
    for number in range(1, _SCRAPS):
        x, y = 66 + scatter(number, 460), 62 + scatter(number + 500, 220)
        colour, turn = rgb_of(CONFETTI_COLOURS[number % len(CONFETTI_COLOURS)]), scatter(number + 900, 180)
        yield box(x, y, 12, 5, 2, colour, f' opacity=".7" transform="rotate({turn} {x} {y})"')


def _boss(figure: Figure) -> Iterator[str]:
    side = min(250 // figure.width, 20)
    left, top = _BOSS_MIDDLE - figure.width * side // 2, FLOOR + 8 - len(figure.pixels) * side
    yield f'<g transform="translate({left} {top}) scale({side})" shape-rendering="crispEdges">'
    crosses = ""
    for y, row in enumerate(figure.pixels):
        for pixel, run in groupby(enumerate(row), key=lambda each: each[1]):
            columns = [x for x, _ in run]
            if pixel in figure.colours:
                yield box(columns[0], y, len(columns), 1, 0, rgb_of(figure.colours["k" if pixel == "e" else pixel]))
            if pixel == "e":
                crosses += f"M{columns[0] + len(columns) / 2 - 0.5:g} {y}l1 1m0-1l-1 1"
    for ink, weight in ((PAPER, 0.6), (BRIGHT, 0.3)):
        yield f'<path d="{crosses}" stroke="{ink}" stroke-width="{weight}" shape-rendering="auto"/>'
    yield "</g>"


def _chart(pen: Pen, victory: Victory, heading: str) -> Iterator[str]:
    yield pen.write(heading, LEFT, 402, 11, MUTED, bold=True)
    values = thinned(victory.hp, _MOST_BARS)
    step, highest = (RIGHT - LEFT) / len(values), max(*values, 1)
    for index, hp in enumerate(values):
        middle, height, width = LEFT + step * (index + 0.5), max(_CHART_HEIGHT * hp / highest, 5), min(step * 0.7, 90)
        ink, top = TONES[RED if hp else GREEN], _CHART_FLOOR - height
        yield box(middle - width / 2, top, width, height, min(width / 4, 5), ink)
        if len(values) <= _MOST_LABELLED or index in (values.index(max(values)), len(values) - 1):
            cell = cell_for(str(hp), max(step, 42), 14)
            yield pen.write(str(hp), middle, top - 10, cell, BRIGHT, align=0.5, bold=True)
        if len(values) <= _MOST_LABELLED or index in (0, len(values) - 1):
            number = len(victory.hp) if index == len(values) - 1 else index + 1
            yield pen.write(str(number), middle, _CHART_FLOOR + 24, 10, MUTED, align=0.5)

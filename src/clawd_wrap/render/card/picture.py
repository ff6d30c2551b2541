"""The card as SVG. It reads no clock, so the same state gives the same bytes."""

import math
import textwrap
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from clawd_wrap.game.identity import RARITIES, identity
from clawd_wrap.game.pet import XP_PER_LEVEL, Pet
from clawd_wrap.render import data_file
from clawd_wrap.render.card import shapes
from clawd_wrap.render.card.lettering import Pen, cells, clip
from clawd_wrap.render.card.shapes import (
    BRIGHT,
    FLOOR,
    GOLD,
    LEFT,
    MUTED,
    NAME_CELLS,
    PAPER,
    RIGHT,
    STAGE_MIDDLE,
    TONES,
    TRACK,
    box,
    cell_for,
)
from clawd_wrap.render.characters.loader import crack_marks
from clawd_wrap.render.creature import Creature
from clawd_wrap.render.phrases import lines
from clawd_wrap.render.sprites import Expression, mark
from clawd_wrap.render.vitals import mood_colour, vital_colour

_BUBBLE_CELLS = 30
_SPOKEN_AS = {"thriving": "content", "critical": "ko"}

_EGG_OUTLINE = "M0-280C70-280 112-175 112-108 112-42 64 0 0 0-64 0-112-42-112-108-112-175-70-280 0-280z"
_EGG_SPECKLES = ((-38, -212, 11), (44, -92, 17), (-56, -76, 12), (50, -196, 7), (-4, -44, 8), (78, -128, 6))
_EGG_CRACKS = ("M-100-168l34 26 24-32 28 34", "M-14-140l30-36 26 30", "M42-146l24-30 34 12M16-176l-6-30 14-20")


class Card(NamedTuple):
    pet: Pet
    creature: Creature
    repository: str
    vitals: Mapping[str, int | None]
    mood: str
    """The repository's."""
    language: str = "en"


def card_svg(card: Card) -> str:
    return _Painter(card).svg()


class _Painter:
    def __init__(self, card: Card) -> None:
        self.card, self.pet, self.pen, self.words = card, card.pet, Pen(), data_file("card/words")[card.language]
        self.character = card.creature.character
        self.colour = shapes.readable(self.character.colours[0])
        self.name = clip(card.pet.name.upper(), NAME_CELLS)

    def svg(self) -> str:
        parts = (self._stage(), self._creature(), self._bubble(), self._heading(), self._tallies(), self._vitals())
        drawn = [shape for part in parts for shape in part]
        return shapes.sheet(
            f"{self.name}, {self.words['level'].lower()} {self.pet.level}", self.colour, self.pen, drawn
        )

    def _stage(self) -> Iterator[str]:
        shiny = self.card.creature.shiny
        yield from shapes.backdrop(self.pen, self.words["motto"], GOLD if shiny else TRACK)
        yield shapes.shadow(STAGE_MIDDLE, 190)
        for x, y in ((66, 200), (520, 420), (54, 440)) if shiny else ():
            yield self.pen.write("✦", x, y, 24, GOLD)

    def _creature(self) -> Iterator[str]:
        if self.pet.form == "egg":
            yield from eggshell(self.pet.xp, STAGE_MIDDLE, FLOOR + 8, self.colour, PAPER)
            return
        creature, expression = self.card.creature, Expression("repository", self.card.mood)
        drawn, top = shapes.standing_pet(self.pen, creature, expression, STAGE_MIDDLE, (430, 290))
        yield drawn
        yield self.pen.write(mark(creature, expression, 0), 470, top - 8, 24, BRIGHT, align=0.5, bold=True)

    def _bubble(self) -> Iterator[str]:
        rows = _wrapped(self._flavour())
        if not rows:
            return
        width, height = max(max(map(cells, rows)) * 14 + 48, 110), 30 * len(rows) + 28
        top = 152 - height
        yield box(STAGE_MIDDLE - width / 2, top, width, height, 20, BRIGHT)
        yield f'<path d="M{STAGE_MIDDLE - 14} 151l10 18 18-18z" fill="{BRIGHT}"/>'
        for index, row in enumerate(rows):
            yield self.pen.write(row, STAGE_MIDDLE, top + 36 + 30 * index, 14, PAPER, align=0.5, bold=True)

    def _flavour(self) -> str:
        mood, language = self.card.mood, self.card.language
        shared = [] if self.pet.form == "egg" else self.words["flavour"].get(mood)
        options = shared or lines(self.character, "moods", _SPOKEN_AS.get(mood, mood), language)
        options = options or lines(self.character, "moods", "content", language)
        return options[(self.pet.level + self.pet.kos) % len(options)] if options else ""

    def _heading(self) -> Iterator[str]:
        pet, words, pen = self.pet, self.words, self.pen
        yield pen.write(self.name, LEFT - 4, 112, cell_for(self.name, 540, 50), BRIGHT, bold=True)
        kind = words["kind"].format(form=words["forms"][pet.form], species=self.character.title(self.card.language))
        kind = f"{clip(kind.strip(), 30)} · {words['generation']} {pet.generation}"
        yield pen.write(kind, LEFT, 160, cell_for(kind, 540, 18), self.colour, bold=True)
        if pet.form != "egg":
            born = identity(pet.seed)
            yield from (_star(LEFT + 14 + 31 * index, 193, index < born.stars) for index in range(len(RARITIES)))
            rarity = words["rarities"][born.rarity] + (f" · {words['shiny']}" if born.shiny else "")
            yield pen.write(rarity, LEFT + 166, 201, 14, GOLD if born.shiny else MUTED)

    def _tallies(self) -> Iterator[str]:
        for index, field in enumerate(("level", "kos", "commits")):
            yield from shapes.tile(self.pen, index, 232, str(getattr(self.pet, field)), self.words[field])
        yield _meter(LEFT + 25, 338, 120, 5, self.pet.xp % XP_PER_LEVEL / XP_PER_LEVEL, self.colour)

    def _vitals(self) -> Iterator[str]:
        pen, mood = self.pen, self.card.mood
        yield pen.write(clip(self.card.repository, NAME_CELLS), LEFT, 408, 15, BRIGHT, bold=True)
        yield pen.write(self.words["moods"][mood], RIGHT, 408, 15, TONES[mood_colour(mood)], align=1, bold=True)
        for index, (vital, label) in enumerate(self.words["vitals"].items()):
            value, y = self.card.vitals.get(vital), 455 + 42 * index
            yield pen.write(label, LEFT, y, 14, MUTED)
            yield _meter(LEFT + 122, y - 14, 356, 14, (value or 0) / 100, TONES[vital_colour(value)])
            yield pen.write("-" if value is None else str(value), RIGHT, y, 15, BRIGHT, align=1, bold=True)


def _wrapped(text: str) -> list[str]:
    """At most two rows, of about the same length."""
    text = clip(text, 2 * _BUBBLE_CELLS)
    attempts = (textwrap.wrap(text, width) for width in range(len(text) // 2 + 1, len(text) + 2))
    halves = next(rows for rows in attempts if len(rows) <= 2)
    return [clip(row, _BUBBLE_CELLS + 3) for row in (halves if cells(text) > _BUBBLE_CELLS else [text]) if row]


def _meter(x: float, y: float, width: float, height: float, share: float, fill: str) -> str:
    track = box(x, y, width, height, height / 2, TRACK)
    return track + box(x, y, max(width * share, height), height, height / 2, fill) if share else track


def _star(x: float, y: float, earned: bool) -> str:
    corners = ((12 if step % 2 == 0 else 5.5, step * math.pi / 5) for step in range(10))
    points = " ".join(f"{x + reach * math.sin(turn):.1f},{y - reach * math.cos(turn):.1f}" for reach, turn in corners)
    paint = f'fill="{GOLD}" stroke="{GOLD}"' if earned else f'stroke="{MUTED}" opacity=".5"'
    return f'<polygon points="{points}" {paint} stroke-width="2"/>'


def eggshell(xp: int, x: float, y: float, ink: str, paper: str) -> Iterator[str]:
    """Standing on `x`, `y`. Three rows of characters would be too coarse for a curve."""
    cracks = sum(0 < needed <= xp for needed in crack_marks())
    yield f'<g transform="translate({x} {y})"><path d="{_EGG_OUTLINE}" fill="{ink}"/>'
    for left, top, radius in _EGG_SPECKLES:
        yield f'<circle cx="{left}" cy="{top}" r="{radius}" fill="{paper}" opacity=".2"/>'
    yield from (f'<path d="{crack}" stroke="{paper}" stroke-width="6"/>' for crack in _EGG_CRACKS[:cracks])
    yield "</g>"

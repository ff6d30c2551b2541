"""The card as SVG. It reads no clock, so the same state gives the same bytes."""

import math
import textwrap
from collections.abc import Iterator, Mapping
from html import escape
from typing import NamedTuple

from clawd_wrap.game.identity import RARITIES, identity
from clawd_wrap.game.pet import XP_PER_LEVEL, Pet
from clawd_wrap.render import data_file
from clawd_wrap.render.card.egg import eggshell
from clawd_wrap.render.card.lettering import Pen, cells, clip
from clawd_wrap.render.creature import GLINT, Creature
from clawd_wrap.render.look import GREEN, RED, YELLOW
from clawd_wrap.render.phrases import lines
from clawd_wrap.render.sprites import Expression, body, mark, trimmed
from clawd_wrap.render.vitals import mood_colour, vital_colour

WIDTH, HEIGHT = 1200, 630
NAME_CELLS = 24
_PAPER, _PANEL, _TRACK, _MUTED, _BRIGHT = "#14121c", "#1e1b2a", "#353048", "#9d96b5", "#f6f2ff"
_TONES = {GREEN: "#6fdc8c", YELLOW: "#f5c451", RED: "#ff6b6b"}
_GOLD = GLINT[1]
_STAGE_MIDDLE, _FLOOR, _LEFT, _RIGHT = 300, 500, 610, 1150
_BUBBLE_CELLS = 30
_SPOKEN_AS = {"thriving": "content", "critical": "ko"}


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
        self.colour = _readable(self.character.colours[0])
        self.name = clip(card.pet.name.upper(), NAME_CELLS)

    def svg(self) -> str:
        parts = (self._stage(), self._creature(), self._bubble(), self._heading(), self._tallies(), self._vitals())
        shapes = "\n".join(shape for part in parts for shape in part)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" '
            'role="img" fill="none" stroke-linecap="round" stroke-linejoin="round">\n'
            f"<title>{escape(self.name)}, {self.words['level'].lower()} {self.pet.level}</title>\n"
            f"<defs>{self._glow()}{self.pen.definitions()}</defs>\n{shapes}\n</svg>\n"
        )

    def _glow(self) -> str:
        return (
            f'<radialGradient id="glow" cy=".62" r=".62"><stop stop-color="{self.colour}" stop-opacity=".26"/>'
            f'<stop offset="1" stop-color="{self.colour}" stop-opacity="0"/></radialGradient>'
        )

    def _stage(self) -> Iterator[str]:
        shiny = self.card.creature.shiny
        yield _box(0, 0, WIDTH, HEIGHT, 0, _PAPER)
        yield _box(40, 40, 520, 550, 28, _PANEL)
        yield _box(40, 40, 520, 550, 28, "url(#glow)", f' stroke="{_GOLD if shiny else _TRACK}" stroke-width="3"')
        yield f'<ellipse cx="{_STAGE_MIDDLE}" cy="{_FLOOR + 10}" rx="190" ry="13" fill="{_PAPER}" opacity=".6"/>'
        for x, y in ((66, 200), (520, 420), (54, 440)) if shiny else ():
            yield self.pen.write("✦", x, y, 24, _GOLD)
        yield self.pen.write(f"clawd · {self.words['motto']}", _STAGE_MIDDLE, 565, 11, _MUTED, align=0.5)

    def _creature(self) -> Iterator[str]:
        if self.pet.form == "egg":
            yield from eggshell(self.pet.xp, _STAGE_MIDDLE, _FLOOR + 8, self.colour, _PAPER)
            return
        creature, expression = self.card.creature, Expression("repository", self.card.mood)
        rows, colours = trimmed(body(creature, expression, 0)), self.character.colours
        width = max(*map(len, rows), 1)
        cell = min(48, 430 / width, 145 / len(rows))
        left, top = _STAGE_MIDDLE - width * cell / 2, _FLOOR - 2 * cell * len(rows)
        inks = [_readable(colours[index % len(colours)]) for index in reversed(range(len(rows)))]
        yield self.pen.draw(rows, left, top, cell, inks, _PAPER)
        yield self.pen.write(mark(creature, expression, 0), 470, top - 8, 24, _BRIGHT, align=0.5, bold=True)

    def _bubble(self) -> Iterator[str]:
        rows = _wrapped(self._flavour())
        if not rows:
            return
        width, height = max(max(map(cells, rows)) * 14 + 48, 110), 30 * len(rows) + 28
        top = 152 - height
        yield _box(_STAGE_MIDDLE - width / 2, top, width, height, 20, _BRIGHT)
        yield f'<path d="M{_STAGE_MIDDLE - 14} 151l10 18 18-18z" fill="{_BRIGHT}"/>'
        for index, row in enumerate(rows):
            yield self.pen.write(row, _STAGE_MIDDLE, top + 36 + 30 * index, 14, _PAPER, align=0.5, bold=True)

    def _flavour(self) -> str:
        mood, language = self.card.mood, self.card.language
        shared = [] if self.pet.form == "egg" else self.words["flavour"].get(mood)
        options = shared or lines(self.character, "moods", _SPOKEN_AS.get(mood, mood), language)
        options = options or lines(self.character, "moods", "content", language)
        return options[(self.pet.level + self.pet.kos) % len(options)] if options else ""

    def _heading(self) -> Iterator[str]:
        pet, words, pen = self.pet, self.words, self.pen
        yield pen.write(self.name, _LEFT - 4, 112, _cell(self.name, 540, 50), _BRIGHT, bold=True)
        kind = words["kind"].format(form=words["forms"][pet.form], species=self.character.title(self.card.language))
        kind = f"{clip(kind.strip(), 30)} · {words['generation']} {pet.generation}"
        yield pen.write(kind, _LEFT, 160, _cell(kind, 540, 18), self.colour, bold=True)
        if pet.form != "egg":
            born = identity(pet.seed)
            yield from (_star(_LEFT + 14 + 31 * index, 193, index < born.stars) for index in range(len(RARITIES)))
            rarity = words["rarities"][born.rarity] + (f" · {words['shiny']}" if born.shiny else "")
            yield pen.write(rarity, _LEFT + 166, 201, 14, _GOLD if born.shiny else _MUTED)

    def _tallies(self) -> Iterator[str]:
        for index, field in enumerate(("level", "kos", "commits")):
            left, number = _LEFT + 185 * index, str(getattr(self.pet, field))
            yield _box(left, 232, 170, 124, 18, _PANEL)
            yield self.pen.write(number, left + 85, 296, _cell(number, 146, 36), _BRIGHT, align=0.5, bold=True)
            yield self.pen.write(self.words[field], left + 85, 327, 11, _MUTED, align=0.5, bold=True)
        yield _meter(_LEFT + 25, 338, 120, 5, self.pet.xp % XP_PER_LEVEL / XP_PER_LEVEL, self.colour)

    def _vitals(self) -> Iterator[str]:
        pen, mood = self.pen, self.card.mood
        yield pen.write(clip(self.card.repository, NAME_CELLS), _LEFT, 408, 15, _BRIGHT, bold=True)
        yield pen.write(self.words["moods"][mood], _RIGHT, 408, 15, _TONES[mood_colour(mood)], align=1, bold=True)
        for index, (vital, label) in enumerate(self.words["vitals"].items()):
            value, y = self.card.vitals.get(vital), 455 + 42 * index
            yield pen.write(label, _LEFT, y, 14, _MUTED)
            yield _meter(_LEFT + 122, y - 14, 356, 14, (value or 0) / 100, _TONES[vital_colour(value)])
            yield pen.write("-" if value is None else str(value), _RIGHT, y, 15, _BRIGHT, align=1, bold=True)


def _wrapped(text: str) -> list[str]:
    """At most two rows, of about the same length."""
    text = clip(text, 2 * _BUBBLE_CELLS)
    attempts = (textwrap.wrap(text, width) for width in range(len(text) // 2 + 1, len(text) + 2))
    halves = next(rows for rows in attempts if len(rows) <= 2)
    return [clip(row, _BUBBLE_CELLS + 3) for row in (halves if cells(text) > _BUBBLE_CELLS else [text]) if row]


def _cell(text: str, room: float, largest: float) -> float:
    return min(largest, room / max(cells(text), 1))


def _readable(colour: str) -> str:
    """Lightened if it would vanish on the dark card."""
    channels = bytes.fromhex(colour[1:])
    lift = max(0xAF - max(channels), 0)
    return "#" + bytes(channel + lift for channel in channels).hex()


def _box(x: float, y: float, width: float, height: float, radius: float, fill: str, more: str = "") -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{radius:g}" fill="{fill}"{more}/>'


def _meter(x: float, y: float, width: float, height: float, share: float, fill: str) -> str:
    track = _box(x, y, width, height, height / 2, _TRACK)
    return track + _box(x, y, max(width * share, height), height, height / 2, fill) if share else track


def _star(x: float, y: float, earned: bool) -> str:
    corners = ((12 if step % 2 == 0 else 5.5, step * math.pi / 5) for step in range(10))
    points = " ".join(f"{x + reach * math.sin(turn):.1f},{y - reach * math.cos(turn):.1f}" for reach, turn in corners)
    paint = f'fill="{_GOLD}" stroke="{_GOLD}"' if earned else f'stroke="{_MUTED}" opacity=".5"'
    return f'<polygon points="{points}" {paint} stroke-width="2"/>'

"""Creatures side by side, with captions."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from clawd_wrap.game.identity import CHOSEN_SPECIES, RARE_SPECIES
from clawd_wrap.game.pet import FORMS
from clawd_wrap.render.characters.loader import Character, crack_marks, egg
from clawd_wrap.render.creature import Creature, pet_colour
from clawd_wrap.render.look import Look
from clawd_wrap.render.sprites import Expression, compact_face, expressions, painted, sprite, trimmed

CONTENT = Expression("moods", "content")
_NOTES = dict.fromkeys(RARE_SPECIES, "hatches 1 time in 100") | dict.fromkeys(CHOSEN_SPECIES, "can only be chosen")


class Exhibit(NamedTuple):
    caption: str
    creature: Creature
    expression: Expression = CONTENT


def eggs(look: Look, columns: int) -> list[str]:
    exhibits = [Exhibit(f"{xp} XP", Creature(egg(xp), "egg")) for xp in crack_marks()]
    return [look.paint("EGG", bold=True), *shelves(exhibits, look, columns)]


def growth(character: Character, expression: Expression, look: Look, columns: int) -> list[str]:
    """A heading, then every form."""
    creature = Creature(character, "adult")
    title = look.paint(look.safe(character.title(look.language).upper()), pet_colour(creature, 0), bold=True)
    heading = f"{title}  {compact_face(creature, expression, 0)}  {_NOTES.get(character.name, '')}".rstrip()
    exhibits = [Exhibit(form, Creature(character, form), expression) for form in FORMS[1:]]
    return [heading, *shelves(exhibits, look, columns)]


def moods(creature: Creature, look: Look, columns: int) -> list[str]:
    """One form in every mood and reaction."""
    lines = []
    for group, title in (("moods", "Moods"), ("reactions", "Reactions"), ("repository", "The repository's moods")):
        exhibits = [Exhibit(face.name.replace("_", " "), creature, face) for face in expressions(group)]
        lines += [look.paint(title, bold=True), *shelves(exhibits, look, columns)]
    return lines


def shelves(exhibits: list[Exhibit], look: Look, columns: int) -> Iterator[str]:
    """As many to a row as fit."""
    shelf: list[list[str]] = []
    used = 0
    for exhibit in exhibits:
        width, rows = _framed(exhibit, look)
        if shelf and used + width > columns:
            yield from _joined(shelf)
            shelf, used = [], 0
        shelf.append(rows)
        used += width
    yield from _joined(shelf)


def _framed(exhibit: Exhibit, look: Look) -> tuple[int, list[str]]:
    """Its width and its rows from the bottom up, ending with a blank one that pads it beside taller exhibits."""
    art = trimmed(sprite(exhibit.creature, exhibit.expression, 0, look))
    width = max(map(len, [*art, exhibit.caption])) + 3
    rows = painted([row.ljust(width) for row in art], exhibit.creature, 0, look)
    return width, [look.paint(exhibit.caption.ljust(width), dim=True), *reversed(rows), " " * width]


def _joined(shelf: list[list[str]]) -> Iterator[str]:
    levels = list(zip_longest(*shelf))[:-1]
    for level in reversed(levels):
        yield "".join(row or rows[-1] for row, rows in zip(level, shelf, strict=True)).rstrip()
    yield ""

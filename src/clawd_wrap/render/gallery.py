"""Creatures and bosses side by side, with captions."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from clawd_wrap.game.identity import CHOSEN_SPECIES, RARE_SPECIES
from clawd_wrap.game.pet import FORMS
from clawd_wrap.render.bosses.drawing import boss_rows
from clawd_wrap.render.bosses.figure import GUISES, SIZE_FROM_HP, Figure, ecosystems, figure_of
from clawd_wrap.render.characters.loader import Character, crack_marks, egg
from clawd_wrap.render.creature import Creature, pet_colour
from clawd_wrap.render.look import Look
from clawd_wrap.render.sprites import Expression, compact_face, expressions, painted, sprite, trimmed

CONTENT = Expression("moods", "content")
_GAP = 3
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


def bosses(look: Look, columns: int) -> list[str]:
    """Each boss in every size, then hurt and beaten; and the looks that all of them share."""
    lines, largest = [], SIZE_FROM_HP[-1]
    states = [*((hp, hp) for hp in SIZE_FROM_HP), (largest // 2, largest), (0, largest)]
    for names in [*ecosystems().values(), ["any other plugin's"]]:
        figures = {f"{hp}/{peak} HP": figure_of(names[0], hp, peak) for hp, peak in states}
        first = next(iter(figures.values()))
        lines.append(look.paint(look.safe(first.titles[look.language].upper()), first.colour, bold=True))
        lines += [*look.wrap(", ".join(names), columns, len(names)), *_boss_shelves(figures, look, columns)]
    guises = {guise.replace("unloaded", "does not load"): figure_of("", 1, 1, guise) for guise in GUISES}
    return [*lines, look.paint("IN ANY ECOSYSTEM", bold=True), *_boss_shelves(guises, look, columns)]


def shelves(exhibits: list[Exhibit], look: Look, columns: int) -> Iterator[str]:
    return _shelved((_framed(exhibit, look) for exhibit in exhibits), columns)


def _boss_shelves(figures: dict[str, Figure], look: Look, columns: int) -> Iterator[str]:
    frames = []
    for caption, figure in figures.items():
        rows = [row + " " * _GAP for row in boss_rows(figure, look)]
        frames.append(_captioned(rows, caption, figure.width + _GAP, look))
    return _shelved(frames, columns)


def _shelved(frames: Iterable[tuple[int, list[str]]], columns: int) -> Iterator[str]:
    """As many to a row as fit."""
    shelf: list[list[str]] = []
    used = 0
    for width, rows in frames:
        if shelf and used + width > columns:
            yield from _joined(shelf)
            shelf, used = [], 0
        shelf.append(rows)
        used += width
    yield from _joined(shelf)


def _framed(exhibit: Exhibit, look: Look) -> tuple[int, list[str]]:
    art = trimmed(sprite(exhibit.creature, exhibit.expression, 0, look))
    width = max(map(len, [*art, exhibit.caption])) + _GAP
    rows = painted([row.ljust(width) for row in art], exhibit.creature, 0, look)
    return _captioned(rows, exhibit.caption, width, look)


def _captioned(rows: list[str], caption: str, width: int, look: Look) -> tuple[int, list[str]]:
    """Its width and its rows from the bottom up, ending with a blank one that pads it beside taller exhibits."""
    return width, [look.paint(caption.ljust(width), dim=True), *reversed(rows), " " * width]


def _joined(shelf: list[list[str]]) -> Iterator[str]:
    levels = list(zip_longest(*shelf))[:-1]
    for level in reversed(levels):
        yield "".join(row or rows[-1] for row, rows in zip(level, shelf, strict=True)).rstrip()
    yield ""

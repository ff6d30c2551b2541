"""The pet's full sheet, as it is or as it would be with other XP."""

import math
from typing import Any

from clawd_wrap.base.text import plural
from clawd_wrap.game.identity import RARITIES, Identity, identity, name_ideas
from clawd_wrap.game.pet import DAY, FORMS, FULL_HP, GROWTH, HOUR, XP_PER_LEVEL, Pet, grown
from clawd_wrap.game.scene import Scene
from clawd_wrap.render.cells import BAR_CELLS, bar, draw
from clawd_wrap.render.creature import Creature, pet_colour
from clawd_wrap.render.look import BLUE, GREEN, YELLOW, Look
from clawd_wrap.render.sprite_layout import SpriteStyle, beside
from clawd_wrap.render.sprites import is_plain
from clawd_wrap.render.wrapping import wrapped

_LABEL_CELLS = 11


def facts(creature: Creature, scene: Scene, now: float) -> dict[str, Any]:
    """The sheet as JSON. An egg gives away nothing of what is inside."""
    pet = scene.pet
    born = identity(pet.seed)._asdict() | {"name_ideas": name_ideas(pet.seed), "character": creature.character.name}
    fields = ("name", "form", "level", "xp", "hp", "generation", "commits", "kos", "pettings", "personality")
    known = {field: getattr(pet, field) for field in fields} | {"mood": scene.mood(now)}
    return known | (dict.fromkeys(born) if pet.form == "egg" else born)


def sheet(creature: Creature, scene: Scene, now: float, look: Look, columns: int) -> list[str]:
    pet, room = scene.pet, columns - _LABEL_CELLS
    lines = portrait(creature, scene, now, look, columns)
    rows = _progress(pet, now, look, room)
    if pet.form != "egg":
        rows += _nature(pet, pet_colour(creature, now), look, room)
    return [*lines, "", *(f"{look.paint(label.ljust(_LABEL_CELLS), dim=True)}{text}" for label, text in rows)]


def portrait(creature: Creature, scene: Scene, now: float, look: Look, columns: int) -> list[str]:
    pet = scene.pet
    lines = [f"level {pet.level:,}, {scene.mood(now)}, generation {pet.generation}"]
    if pet.form == "egg":
        lines.insert(0, "an egg")
    else:
        born, drawn = identity(pet.seed), creature.character.name
        disguise = "" if drawn == born.species else f", drawn as {look.safe(drawn)}"
        lines[:0] = [f"{pet.form} {born.species}{disguise}", _rarity(born, look)]
    return beside(creature, scene, lines, now, look, SpriteStyle(), columns)


def next_form(pet: Pet, now: float) -> str:
    """The form to come, and what it still needs."""
    if pet.hatched_at is None:
        return "hatches at its first fight, or with `clawd hatch`"
    if pet.form == FORMS[-1]:
        return "fully grown"
    form, level, age = GROWTH[FORMS.index(pet.form)]
    xp, wait = (level - 1) * XP_PER_LEVEL - pet.xp, pet.hatched_at + age - now
    needs = {f"level {level} ({xp:,} XP to go)": xp, f"age {_span(age)} ({_span(wait)} to go)": wait}
    return f"{form} at " + " and ".join(need for need, left in needs.items() if left > 0)


def _rarity(born: Identity, look: Look) -> str:
    full, empty = "*." if is_plain(look) else "★☆"
    stars = look.paint((full * born.stars).ljust(len(RARITIES), empty), YELLOW)
    return f"{stars} {born.rarity}{', shiny' if born.shiny else ''}"


def _progress(pet: Pet, now: float, look: Look, room: int) -> list[tuple[str, str]]:
    record = (plural(pet.kos, "K.O."), plural(pet.commits, "commit"), f"petted {plural(pet.pettings, 'time')}")
    return [
        ("HP", f"{_bar(pet.hp, FULL_HP, GREEN, look)} {pet.hp}"),
        ("XP", f"{_bar(pet.xp % XP_PER_LEVEL, XP_PER_LEVEL, BLUE, look)} {pet.xp:,}"),
        *_text("Record", ", ".join(record), look, room),
        *([] if pet.hatched_at is None else [("Age", _span(now - pet.hatched_at))]),
        *_text("Next", next_form(pet, now), look, room),
    ]


def _nature(pet: Pet, colour: int, look: Look, room: int) -> list[tuple[str, str]]:
    stats = identity(pet.seed).stats
    return [
        *((name.capitalize(), f"{_bar(value, 100, colour, look)} {value}") for name, value in stats.items()),
        *_text("Nature", look.safe(pet.personality), look, room),
        ("Name ideas", ", ".join(name_ideas(pet.seed))),
    ]


def _text(label: str, text: str, look: Look, room: int) -> list[tuple[str, str]]:
    """The label goes with the first line."""
    return [
        ("" if index else label, line) for index, line in enumerate(wrapped(text, look, max(room, 20)) if text else ())
    ]


def _bar(value: int, full: int, colour: int, look: Look) -> str:
    return draw(bar(value, full, colour, look), look, BAR_CELLS)


def _span(seconds: float) -> str:
    for unit, name, least in ((DAY, "day", 2), (HOUR, "hour", 1)):
        if seconds >= unit * least:
            return plural(int(seconds // unit), name)
    return plural(max(int(seconds // 60), 1), "minute")


def with_xp(pet: Pet, xp: int, now: float) -> Pet:
    """The pet with this XP in all, old enough for the form that its level allows. An egg stays an egg."""
    pet = pet._replace(xp=xp, reaction="", topic="", seen_at=now)
    if pet.hatched_at is None:
        return pet
    pet = grown(pet._replace(form=GROWTH[0][0]), math.inf)
    age = next(age for form, _, age in GROWTH if form == pet.form)
    return pet._replace(hatched_at=min(pet.hatched_at or 0, now - age))

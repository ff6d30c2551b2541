"""What a pet looks like: its character, form and colour."""

from functools import cache
from typing import NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.folders import config_path
from clawd_wrap.base.text import inert
from clawd_wrap.game.identity import identity
from clawd_wrap.game.pet import Pet
from clawd_wrap.game.scene import frame_number
from clawd_wrap.render.characters.loader import Character, built_in, egg, load_character
from clawd_wrap.settings import Settings

GLINT = ("#d7af00", "#ffd700", "#ffd787", "#ffd700", "#d7af00")
_FRAMES_BETWEEN_GLINTS = 7
_CUBE_LEVELS = (0, 95, 135, 175, 215, 255)
_FIRST_GREY = 232


class Creature(NamedTuple):
    character: Character
    form: str
    shiny: bool = False
    problem: str = ""
    """Why the `character` setting was not followed."""


def creature_for(pet: Pet, settings: Settings) -> Creature:
    """Never fails on a bad `character` setting: the pet's own species is drawn, and `problem` says why."""
    chosen, problem = None, ""
    if choice := settings.text("character"):
        try:
            chosen = load_character(choice, config_path())
        except ClawdError as error:
            problem = inert(str(error))
    if pet.form == "egg":
        return Creature(egg(pet.xp), "egg", problem=problem)
    born = identity(pet.seed)
    return Creature(chosen or built_in(born.species), pet.form, born.shiny, problem)


def pet_colour(creature: Creature, now: float, row: int = 0) -> int:
    """The colour at a time. A shimmer, or a shiny pet's glint, climbs through the rows."""
    colours = palette(creature)
    return colours[(frame_number(now) + row) % len(colours)]


def palette(creature: Creature) -> list[int]:
    """The xterm-256 colours that it goes through, one a frame."""
    colours = creature.character.colours
    if creature.shiny:
        colours = [*(colours * _FRAMES_BETWEEN_GLINTS)[: max(_FRAMES_BETWEEN_GLINTS, len(colours))], *GLINT]
    return list(map(_nearest_xterm, colours))


@cache
def _nearest_xterm(colour: str) -> int:
    red, green, blue = (
        min(range(6), key=lambda step: abs(_CUBE_LEVELS[step] - level)) for level in bytes.fromhex(colour[1:])
    )
    return 16 + 36 * red + 6 * green + blue


def rgb_of(xterm: int) -> str:
    """A colour of the cube or a grey, as "#rrggbb"."""
    if xterm >= _FIRST_GREY:
        return "#" + bytes([8 + 10 * (xterm - _FIRST_GREY)] * 3).hex()
    return "#" + bytes(_CUBE_LEVELS[(xterm - 16) // step % 6] for step in (36, 6, 1)).hex()

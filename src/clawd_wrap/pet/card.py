"""Writes the share cards: of a project's pet, and of a victory."""

import os
import sys
import time
from collections.abc import Callable, Mapping
from functools import partial

from clawd_wrap.base import faults
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import write_atomically
from clawd_wrap.game.moments import Victory
from clawd_wrap.pet.projects import project_of
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.render.card.lettering import clip
from clawd_wrap.render.card.picture import Card, card_svg
from clawd_wrap.render.card.png import drawable, to_png
from clawd_wrap.render.card.shapes import NAME_CELLS
from clawd_wrap.render.card.victory import victory_svg
from clawd_wrap.render.creature import creature_for
from clawd_wrap.render.look import look_for
from clawd_wrap.settings import load_settings
from clawd_wrap.store import reading


def write_card(
    destination: str, folder: str, vitals: Mapping[str, int | None], mood: str, *, png: bool = False
) -> None:
    """To a file, or to standard output for "-". A name that ends in .png also asks for a PNG."""
    _draw(destination, _card(folder, vitals, mood), card_svg, png)


def write_victory_card(destination: str, folder: str, victory: Victory, *, png: bool = False) -> None:
    _draw(destination, _card(folder, {}, ""), partial(victory_svg, victory=victory), png)


def _draw(destination: str, card: Card, as_svg: Callable[[Card], str], png: bool) -> None:
    if card.creature.problem:
        faults.warn(f"{card.creature.problem}; drawing the default")
    png = png or destination.lower().endswith(".png")
    _write(destination, to_png(as_svg(_for_local_fonts(card))) if png else as_svg(card).encode())


def _card(folder: str, vitals: Mapping[str, int | None], mood: str) -> Card:
    settings = load_settings()
    with reading() as db:
        project = project_of(db, folder)
        pet = load_scene(db, project, settings, time.time()).pet
    language = look_for(settings, terminal=False).language
    return Card(pet, creature_for(pet, settings), os.path.basename(project), vitals, mood, language)


def _for_local_fonts(card: Card) -> Card:
    wanted = [clip(text, NAME_CELLS).strip() for text in (card.pet.name, card.repository)]
    name, repository = map(drawable, wanted)
    if [name, repository] != wanted:
        faults.warn("the PNG leaves out characters that no installed font has; the SVG keeps them")
    return card._replace(pet=card.pet._replace(name=name), repository=repository)


def _write(destination: str, picture: bytes) -> None:
    try:
        if destination == "-":
            sys.stdout.buffer.write(picture)
        elif os.path.exists(destination) and not os.path.isfile(destination):
            with open(destination, "wb") as device:  # renaming would replace a pipe or /dev/null
                device.write(picture)
        else:
            os.makedirs(os.path.dirname(os.path.abspath(destination)), exist_ok=True)
            write_atomically(destination, picture, mode=0o644)
    except OSError as error:
        raise ClawdError(f"cannot write the card to {destination}: {error.strerror}") from error

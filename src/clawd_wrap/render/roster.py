"""The roster as a table, and as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from clawd_wrap.game.identity import identity
from clawd_wrap.game.pet import Pet
from clawd_wrap.render.look import GREEN, Look

_STATES = {"active": "waiting", "retired": "retired", "left": "left after a week away"}


def roster_fields(
    roster: Sequence[Pet], focus: Mapping[str, int], here: Pet, default_name: str
) -> list[dict[str, Any]]:
    return [
        {
            "number": number,
            "name": pet.name or default_name,
            "species": None if pet.form == "egg" else identity(pet.seed).species,
            **{key: getattr(pet, key) for key in ("form", "level", "xp", "kos", "generation", "status")},
            "focused": pet.seed == here.seed,
            "everywhere": focus.get("") == pet.seed,
            "projects": [place for place, seed in focus.items() if place and seed == pet.seed],
        }
        for number, pet in enumerate(roster, 1)
    ]


def roster_lines(pets: list[dict[str, Any]], look: Look, columns: int) -> list[str]:
    """A pet's state goes on a line of its own where it would not fit."""
    table = [[look.safe(cell) for cell in _cells(pet)] for pet in pets]
    widths = [max(map(look.width, column)) for column in zip(*table, strict=True)]
    lines = []
    for pet, cells in zip(pets, table, strict=True):
        row = ("* " if pet["focused"] else "  ") + "  ".join(map(look.pad, cells, widths))
        state = look.safe(_state(pet))
        fits = look.width(f"{row}  {state}") <= columns
        own = [f"{row}  {state}"] if fits else [row.rstrip(), " " * (widths[0] + 4) + state]
        lines += [look.paint(line, GREEN, bold=True) for line in own] if pet["focused"] else own
    return lines


def _cells(pet: dict[str, Any]) -> list[str]:
    kind = f"{pet['form']} {pet['species']}" if pet["species"] else "egg"
    return [str(pet["number"]), pet["name"], kind, f"Lv.{pet['level']}", f"{pet['kos']} K.O."]


def _state(pet: dict[str, Any]) -> str:
    places = [f"focused in {place}" for place in pet["projects"]]
    return ", ".join(["focused", *places] if pet["everywhere"] else places) or _STATES[pet["status"]]

"""Reads the scene for a display. Looking at the pet changes nothing."""

from clawd_wrap.base.environment import in_ci
from clawd_wrap.game.pet import Pet, grown, has_left, hungered, lay
from clawd_wrap.game.scene import Scene
from clawd_wrap.pet.feeding import left_by_mistake
from clawd_wrap.settings import Settings
from clawd_wrap.store import Db, bosses, documents, pets


def load_scene(db: Db, project: str, settings: Settings, now: float) -> Scene:
    pet = _pet_as_it_stands(db, project, now)
    return Scene(
        pet._replace(name=pet.name or settings.text("name")),
        tuple(bosses.in_project(db, project)),
        tuple(bosses.live_runs(db, project)),
        hidden=not settings.flag("pet") or documents.get(db, "hidden", default=False),
    )


def set_hidden(db: Db, hidden: bool) -> None:
    documents.put(db, "hidden", "", hidden)


def _pet_as_it_stands(db: Db, project: str, now: float) -> Pet:
    pet = pets.focused(db, project)
    pet = pet and (left_by_mistake(db, pet, now) or pet)
    if pet is None or (has_left(pet, now) and not in_ci()):
        # The egg that the next event will lay. An egg shows nothing of its seed.
        return lay(0, now, pets.next_generation(db))
    return grown(pet if in_ci() else hungered(pet, now), now)

"""Applies events to the focused pet."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from clawd_wrap.base.environment import in_ci
from clawd_wrap.game import events
from clawd_wrap.game.pet import CLOCK_SLACK, Effect, Pet, apply, has_left, hungered, lay
from clawd_wrap.store import Db, documents, pets

_DEPARTURE = "departure"


class Meal(NamedTuple):
    before: Pet
    after: Pet

    @property
    def new_level(self) -> int | None:
        return self.after.level if self.after.level > self.before.level else None

    @property
    def hatched(self) -> bool:
        return self.before.hatched_at is None and self.after.hatched_at is not None


def feed(db: Db, project: str, effects: Iterable[Effect], now: float) -> Meal:
    before = after = resident(db, project, now)
    for effect in effects:
        after = apply(after, effect, now, starves=not in_ci())
    if Meal(before, after).hatched and not after.name and after.generation > 1:
        after = after._replace(name=_name_idea(after))
    pets.save(db, after)
    return Meal(before, after)


def new_commits(db: Db, commit_ids: Iterable[str]) -> list[Effect]:
    """An effect for each commit that has not been paid yet, whoever saw it first."""
    return [events.COMMIT for commit in commit_ids if documents.first_time(db, "commit", commit)]


def resident(db: Db, project: str, now: float) -> Pet:
    """The project's pet, after laying the first egg or seeing off a pet that was alone for a week."""
    pet = pets.focused(db, project)
    if pet is not None and (predecessor := left_by_mistake(db, pet, now)):
        documents.delete(db, _DEPARTURE, str(pet.seed))
        pets.succeed(db, pet._replace(status="retired"), predecessor)
        pets.save(db, pet := predecessor)
    if pet is not None and (in_ci() or not has_left(pet, now)):
        return pet
    egg = new_egg(db, now)
    if pet is None:
        pets.save_focus_map(db, pets.focus_map(db) | {pets.EVERYWHERE: egg.seed})
    else:
        pets.succeed(db, hungered(pet, now)._replace(status="left"), egg)
        documents.put(db, _DEPARTURE, str(egg.seed), [pet.seed, pet.hp])
    return egg


def left_by_mistake(db: Db, successor: Pet, now: float) -> Pet | None:
    """The pet that `successor` replaced, as it was, if its week away was only a clock that has since come back."""
    if now >= successor.laid_at - CLOCK_SLACK or not (departure := documents.get(db, _DEPARTURE, str(successor.seed))):
        return None
    seed, hp = departure
    fields = documents.get(db, "pet", str(seed))
    pet = Pet(**fields) if fields else None
    if pet is None or pet.status != "left" or has_left(pet, now):
        return None
    return pet._replace(status="active", hp=hp, hp_lost_away=0)


def new_egg(db: Db, now: float) -> Pet:
    egg = lay(int.from_bytes(os.urandom(6)), now, pets.next_generation(db))
    pets.save(db, egg)
    return egg


def _name_idea(pet: Pet) -> str:
    from clawd_wrap.game.identity import name_ideas

    return name_ideas(pet.seed)[0]

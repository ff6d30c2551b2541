"""Hatching, petting and the roster. No pet is ever deleted."""

from clawd_wrap.base.errors import ChoiceError, ClawdError
from clawd_wrap.base.text import inert
from clawd_wrap.game import events
from clawd_wrap.game.pet import Pet, apply, called_back, hungered
from clawd_wrap.pet.feeding import Meal, feed, new_egg, resident
from clawd_wrap.store import Db, pets

NAME_LIMIT = 40


def hatch(db: Db, project: str, now: float, name: str | None = None) -> Meal:
    """Hatch the egg, if it is one, and name the pet if a name is given."""
    if name is not None:
        pets.save(db, resident(db, project, now)._replace(name=checked_name(name)))
    return feed(db, project, [events.HATCHING], now)


def pet_the_pet(db: Db, project: str, now: float) -> Pet:
    return feed(db, project, [events.PETTING], now).after


def lay_new_egg(db: Db, project: str, now: float, *, retire_current: bool = False, here: bool = False) -> Pet:
    """The egg takes the focus. The current pet waits in the roster."""
    current = resident(db, project, now)
    egg = new_egg(db, now)
    if retire_current:
        pets.succeed(db, current._replace(status="retired"), egg)
    else:
        _move_focus(db, project if here or project in pets.focus_map(db) else pets.EVERYWHERE, egg, now)
    return egg


def focus(db: Db, pet: Pet, place: str, now: float) -> Pet:
    """`place` is a project, or pets.EVERYWHERE. A pet that was retired or had left comes back with 80 HP."""
    resident(db, place, now)
    pet = pets.load(db, pet.seed)
    if pet.status != "active":
        pet = called_back(pet, now)
    elif pet.seed not in pets.focus_map(db).values():
        pet = pet._replace(seen_at=now)  # waiting in the roster is no time away
    pets.save(db, pet)
    _move_focus(db, place, pet, now)
    return pet


def unpin(db: Db, project: str) -> bool:
    """Give a project back to the pet that is focused everywhere."""
    places = pets.focus_map(db)
    had_own = places.pop(project, None) is not None
    pets.save_focus_map(db, places)
    return had_own


def retire(db: Db, pet: Pet, now: float) -> Pet | None:
    """Returns the egg that takes its place, if the pet had the focus."""
    pet = pet._replace(status="retired")
    if pet.seed not in pets.focus_map(db).values():
        pets.save(db, pet)
        return None
    egg = new_egg(db, now)
    pets.succeed(db, pet, egg)
    return egg


def rename(db: Db, pet: Pet, name: str) -> Pet:
    pet = pet._replace(name=checked_name(name))
    pets.save(db, pet)
    return pet


def adopt(db: Db, project: str, name: str, personality: str, now: float) -> Pet:
    """The focused pet takes the name, unless it has one of its own; then a new pet does."""
    name = checked_name(name)
    current = resident(db, project, now)
    namesake = next((pet for pet in pets.every(db) if pet.name == name), None)
    pet = namesake or (new_egg(db, now) if current.name else current)
    pet = apply(pet._replace(name=name, personality=personality), events.HATCHING._replace(visit=False), now)
    pets.save(db, pet)
    return pet


def find(db: Db, who: str, default_name: str) -> Pet:
    """The pet with this name, or with this number in the roster."""
    roster = pets.every(db)
    named = [pet for pet in roster if (pet.name or default_name).casefold() == who.casefold()]
    numbered = [pet for number, pet in enumerate(roster, 1) if str(number) == who.removeprefix("#")]
    if len(matches := numbered or named) == 1:
        return matches[0]
    problem = f"{len(matches)} pets are called {who!r}: give a number" if matches else f"no pet is called {who!r}"
    choices = [
        f"{n}. {pet.name or default_name}, level {pet.level}" for n, pet in enumerate(roster, 1) if pet in matches
    ]
    raise ChoiceError(f"{problem} (see `clawd roster`)", choices)


def checked_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= NAME_LIMIT:
        raise ClawdError(f"a name needs 1 to {NAME_LIMIT} characters")
    if inert(name) != name:
        raise ClawdError("a name cannot hold control characters")
    return name


def _move_focus(db: Db, place: str, pet: Pet, now: float) -> None:
    places = pets.focus_map(db)
    previous = places.get(place)
    pets.save_focus_map(db, places := places | {place: pet.seed})
    if previous is not None and previous not in places.values():
        pets.save(db, hungered(pets.load(db, previous), now)._replace(seen_at=now))

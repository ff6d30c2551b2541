"""The roster, and which pet has the focus."""

from clawd_wrap.game.pet import Pet
from clawd_wrap.store import documents
from clawd_wrap.store.documents import Db

EVERYWHERE = ""


def load(db: Db, seed: int) -> Pet:
    return Pet(**documents.get(db, "pet", str(seed)))


def every(db: Db) -> list[Pet]:
    return sorted(
        (Pet(**fields) for fields in documents.every(db, "pet").values()), key=lambda pet: (pet.generation, pet.laid_at)
    )


def next_generation(db: Db) -> int:
    return 1 + max((pet.generation for pet in every(db)), default=0)


def save(db: Db, pet: Pet) -> None:
    documents.put(db, "pet", str(pet.seed), pet._asdict())


def focus_map(db: Db) -> dict[str, int]:
    """The seed of the focused pet for EVERYWHERE, and for each project that has a pet of its own."""
    return dict(documents.get(db, "focus", default={}))


def save_focus_map(db: Db, focus: dict[str, int]) -> None:
    documents.put(db, "focus", "", focus)


def focused(db: Db, project: str) -> Pet | None:
    focus = focus_map(db)
    seed = focus.get(project, focus.get(EVERYWHERE))
    return None if seed is None else load(db, seed)


def succeed(db: Db, old: Pet, new: Pet) -> None:
    """Save `old`, and give `new` the focus wherever `old` had it."""
    save(db, old)
    save_focus_map(db, {place: new.seed if seed == old.seed else seed for place, seed in focus_map(db).items()})

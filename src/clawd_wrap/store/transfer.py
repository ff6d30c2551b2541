"""The whole store as JSON, and back. Taking it in adds to what is there and deletes nothing."""

import json
from typing import Any

from clawd_wrap.base.secrets import mask
from clawd_wrap.game.pet import FORMS, FULL_HP, Pet
from clawd_wrap.store import documents, pets, runs, suites
from clawd_wrap.store.connection import Db
from clawd_wrap.store.suites import StoredSuite, SuiteKey

_OWN_KINDS = ("pet", "focus", "departure")
# What else lapses is the state of a chat that is open on this machine.
_LAPSING_KINDS = ("chat rules", "opinion usage", "turn", "turn count")


def dump(db: Db) -> dict[str, Any]:
    rows = db.execute("SELECT kind, key, body, lapses_at FROM documents")
    moving = [row for row in rows if row[0] in _LAPSING_KINDS or (row[3] is None and row[0] not in _OWN_KINDS)]
    keys = [SuiteKey(*row) for row in db.execute("SELECT project, boss, root FROM suites")]
    return {
        "pets": [pet._asdict() for pet in pets.every(db)],
        "focus": pets.focus_map(db),
        "documents": [[kind, key, _masked(kind, json.loads(body)), at] for kind, key, body, at in moving],
        "suites": [[key, suites.encode_stored(suites.load(db, key))] for key in keys],
        "runs": [_public(json.loads(body)) for (body,) in db.execute("SELECT body FROM runs ORDER BY id")],
    }


def _public(fields: dict[str, Any]) -> dict[str, Any]:
    """Without what only a replay needs."""
    return runs.encode(runs.decode(fields)._replace(argv=(), variables=None))


def _masked(kind: str, body: Any) -> Any:
    """Rules are the only documents in the user's own words."""
    return [[mask(text), *rest] for text, *rest in body] if kind.endswith(" rules") else body


def merge(db: Db, dumped: dict[str, Any], now: float) -> tuple[int, int]:
    """Returns how many pets and runs were new."""
    new_pets = _merge_pets(db, [_checked_pet(fields) for fields in dumped["pets"]], dumped["focus"], now)
    for kind, key, value, lapses_at in dumped["documents"]:
        if kind not in _OWN_KINDS and documents.get(db, kind, key) is None:
            documents.put(db, kind, key, value, lapses_at=lapses_at and float(lapses_at))
    for key, fields in dumped["suites"]:
        if suites.load(db, SuiteKey(*key)) == StoredSuite():
            suites.save(db, SuiteKey(*key), suites.decode_stored(fields))
    return new_pets, _merge_runs(db, dumped["runs"])


def _merge_pets(db: Db, arriving: list[Pet], focus: dict[str, int], now: float) -> int:
    here = {pet.seed: pet for pet in pets.every(db)}
    for pet in arriving:
        if pet.seed not in here or pet.xp > here[pet.seed].xp:
            pets.save(db, pet._replace(seen_at=now))  # the move is no time away
    # A pet that has hatched here keeps the focus; a mere egg gives way.
    kept = {place: seed for place, seed in pets.focus_map(db).items() if here[seed].hatched_at is not None}
    seeds = {pet.seed for pet in arriving}
    pets.save_focus_map(db, pets.focus_map(db) | {place: seed for place, seed in focus.items() if seed in seeds} | kept)
    return len(seeds - here.keys())


def _merge_runs(db: Db, arriving: list[dict[str, Any]]) -> int:
    known = set(map(_identity, (json.loads(body) for (body,) in db.execute("SELECT body FROM runs"))))
    new = [runs.decode(fields) for fields in arriving if _identity(fields) not in known]
    last_ids = {run.project: runs.add(db, _as_imported(run)).id for run in new}
    for project, run_id in last_ids.items():
        # The mark up to which green streaks are paid is a run's id, and the runs have new ids here.
        if marks := documents.get(db, "repository", project):
            documents.put(db, "repository", project, marks | {"run_id": run_id})
    return len(new)


def _as_imported(run: runs.RunRecord) -> runs.RunRecord:
    return run._replace(
        source="import", argv=(), variables=None, log=None, session=None, finished_at=float(run.finished_at)
    )


def _identity(run: dict[str, Any]) -> tuple[str, str, float]:
    return run["project"], run["outcome"]["boss"], run["finished_at"]


def _checked_pet(fields: dict[str, Any]) -> Pet:
    pet = Pet(**fields)
    counts = (pet.seed, pet.generation, pet.hp, pet.xp, pet.commits, pet.kos, pet.pettings)
    moments = (pet.laid_at, pet.seen_at, pet.hatched_at or 0, pet.reacted_at)
    valid = (
        all(type(count) is int and 0 <= count < 1 << 53 for count in counts)
        and all(0 <= moment < 1e11 for moment in moments)
        and all(isinstance(text, str) for text in (pet.name, pet.personality))
        and pet.hp <= FULL_HP
        and pet.form in FORMS
        and (pet.form == "egg") == (pet.hatched_at is None)
        and pet.status in ("active", "retired", "left")
    )
    if not valid:
        raise ValueError(f"the pet {pet.name!r} has an impossible value")
    return pet._replace(reaction="", topic="", topic_at=0, latest_at=0)

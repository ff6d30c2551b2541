"""The whole store as JSON, and back. Taking it in adds to what is there and deletes nothing."""

import json
from collections.abc import Iterable
from typing import Any

from clawd_wrap.base.secrets import mask
from clawd_wrap.compare.result import Judgement
from clawd_wrap.compare.suite import FailingTest, Seen
from clawd_wrap.game.pet import FORMS, FULL_HP, Pet
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.store import documents, first_format, pets, runs, suites
from clawd_wrap.store.documents import Db, storable
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.store.suites import StoredSuite

_OWN_KINDS = ("pet", "focus", "departure")
# What else lapses is the state of a chat that is open on this machine.
_LAPSING_KINDS = ("chat rules", "opinion usage", "turn", "turn count")


def dump(db: Db, size_limit: int) -> tuple[dict[str, Any], int]:
    """Also says how many of the oldest runs were left out, to stay within that many bytes of JSON."""
    rows = db.execute("SELECT kind, key, body, lapses_at FROM documents")
    moving = [row for row in rows if row[0] in _LAPSING_KINDS or (row[3] is None and row[0] not in _OWN_KINDS)]
    dumped = {
        "pets": [pet._asdict() for pet in pets.every(db)],
        "focus": pets.focus_map(db),
        "documents": [[kind, key, _masked(kind, json.loads(body)), at] for kind, key, body, at in moving],
        "suites": [[key, suites.encode(_public_suite(suites.load(db, key)))] for key in suites.every_key(db)],
    }
    names, kept = _dump_runs(runs.every(db), size_limit - len(json.dumps(dumped)))
    return dumped | {"names": names, "runs": kept[::-1]}, runs.count(db) - len(kept)


def _dump_runs(newest_first: Iterable[RunRecord], room: int) -> tuple[list[str], list[Any]]:
    """Each run gives its tests' names by their place in one list."""
    places: dict[str, int] = {}
    kept = []
    for run in newest_first:
        fields, tests, names = runs.encode(_public(run))
        new = [name for name in names if name not in places]
        numbers = dict(zip(new, range(len(places), len(places) + len(new)), strict=True))
        dumped = [fields, tests, [places[name] if name in places else numbers[name] for name in names]]
        if (room := room - len(json.dumps([dumped, new]))) < 0:
            break
        places |= numbers
        kept.append(dumped)
    return list(places), kept


def _public(run: RunRecord) -> RunRecord:
    """Without what only a replay needs, and with nothing from logs or snapshots."""
    failures, unloaded = (tuple(map(_without_cause, each)) for each in (run.outcome.failures, run.outcome.unloaded))
    judgements = tuple((name, _without_source(judgement)) for name, judgement in run.result.judgements)
    return run._replace(
        outcome=run.outcome._replace(failures=failures, unloaded=unloaded),
        result=run.result._replace(judgements=judgements),
        argv=(),
        variables=None,
        snapshot=None,
    )


def _public_suite(stored: StoredSuite) -> StoredSuite:
    """Sessions, snapshots and the ids of runs mean nothing elsewhere, so rewritten tests cannot be verified there."""

    def public(seen: Seen) -> Seen:
        return Seen(seen.at, commit=seen.commit)

    def public_test(test: FailingTest) -> FailingTest:
        passed = test.passed and public(test.passed)
        return test._replace(failure=_without_cause(test.failure), failed=public(test.failed), passed=passed)

    suite = stored.suite
    suite = suite._replace(
        failing={name: public_test(test) for name, test in suite.failing.items()},
        unloaded={name: public_test(part) for name, part in suite.unloaded.items()},
        attempts={selection: each._replace(seen=public(each.seen)) for selection, each in suite.attempts.items()},
        cleared={name: each._replace(seen=public(each.seen)) for name, each in suite.cleared.items()},
        flips={},
        latest=public(suite.latest),
    )
    return stored._replace(suite=suite, fight=stored.fight._replace(held=()), session=None)


def _without_cause(failure: Failure) -> Failure:
    return failure._replace(cause=None) if failure.cause else failure


def _without_source(judgement: Judgement) -> Judgement:
    return judgement._replace(lines=())


def _masked(kind: str, body: Any) -> Any:
    """Rules are the only documents in the user's own words."""
    return [[mask(text), *rest] for text, *rest in body] if kind.endswith(" rules") else body


def merge(db: Db, dumped: dict[str, Any], version: int, now: float) -> tuple[int, int]:
    """Returns how many pets and runs were new."""
    new_pets = _merge_pets(db, [_checked_pet(fields) for fields in dumped["pets"]], dumped["focus"], now)
    for kind, key, value, lapses_at in dumped["documents"]:
        if kind not in _OWN_KINDS and documents.get(db, kind, key) is None:
            documents.put(db, kind, key, value, lapses_at=lapses_at and float(lapses_at))
    for key, stored in _suites_in(dumped, version):
        if suites.stamp(db, key) is None:
            suites.save(db, key, _public_suite(stored))
    return new_pets, _merge_runs(db, _runs_in(dumped, version))


def _suites_in(dumped: dict[str, Any], version: int) -> Iterable[tuple[SuiteKey, StoredSuite]]:
    if version == 1:
        rows = ([*key, *fields] for key, fields in dumped["suites"])
        return first_format.suites_from(rows, first_format.secrets_of(dumped["runs"])).items()
    return ((SuiteKey(*key), suites.decode(fields)) for key, fields in dumped["suites"])


def _runs_in(dumped: dict[str, Any], version: int) -> Iterable[RunRecord]:
    if version == 1:
        secrets = first_format.secrets_of(dumped["runs"])
        return (first_format.run_from(fields, secrets) for fields in dumped["runs"])
    names = dumped["names"]
    return (runs.decode(fields, tests, [names[place] for place in own]) for fields, tests, own in dumped["runs"])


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


def _merge_runs(db: Db, arriving: Iterable[RunRecord]) -> int:
    known = set(db.execute("SELECT project, boss, finished_at FROM runs"))
    new = (run for run in arriving if (storable(run.project), storable(run.boss), run.finished_at) not in known)
    added = [(run.project, runs.add(db, _as_imported(run)).id) for run in new]
    for project, run_id in dict(added).items():
        # The mark up to which green streaks are paid is a run's id, and the runs have new ids here.
        if marks := documents.get(db, "repository", project):
            documents.put(db, "repository", project, marks | {"run_id": run_id})
    return len(added)


def _as_imported(run: RunRecord) -> RunRecord:
    run = _public(run)._replace(finished_at=float(run.finished_at), started_at=float(run.started_at))
    return run._replace(source="import", log=None, session=None, id=0)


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
    return pet._replace(reaction="", topic="", topic_at=0, latest_at=0, away_since=0, hp_lost_away=0)

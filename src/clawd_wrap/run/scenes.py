"""Picks the scene that a run has earned, and draws it unless it would be a repeat."""

import time
import zlib
from collections.abc import Iterable

from clawd_wrap.compare.causes import group_by_cause
from clawd_wrap.game.moments import Showing, note_moment
from clawd_wrap.ledger.history import victory_of
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.render.creature import creature_for
from clawd_wrap.render.look import Look
from clawd_wrap.render.moments import Encounter, encounter_scene, victory_scene
from clawd_wrap.render.news import short_name
from clawd_wrap.settings import Settings
from clawd_wrap.store import Db, StoreError, documents, writing
from clawd_wrap.store.runs import RunRecord

_KIND = "scenes"
_TESTS_REMEMBERED = 50
_KEPT_SECONDS = 3600
_STORE_PATIENCE = 0.1


def scene_after(moments: list[RunRecord], settings: Settings, look: Look, columns: int) -> list[str]:
    """One at most, and a K.O. before any other. A scene is not worth waiting for a busy store."""
    try:
        with writing(patience=_STORE_PATIENCE) as db:
            scene = load_scene(db, moments[0].project, settings, time.time())
            fresh = [] if scene.hidden else [run for run in moments if _is_fresh(db, run)]
            victory = next((victory_of(db, run) for run in fresh if run.result.event == "ko"), None)
    except StoreError:
        return []
    creature = creature_for(scene.pet, settings)
    if victory:
        return victory_scene(creature, victory, look, columns)
    return encounter_scene(creature, _encounter(fresh[0]), look, columns) if fresh else []


def _is_fresh(db: Db, run: RunRecord) -> bool:
    result, event = run.result, run.result.event
    subject = f"{run.boss} {event} {run.key.root}"
    tests = {"appeared": run.outcome.failing, "unloaded": result.unloaded, "fled": result.rewritten.names}
    latest = Showing(_checksums(tests.get(event, result.fixed.names)), run.finished_at, run.finished_at)
    known = documents.get(db, _KIND, run.project, {})
    fresh, known[subject] = note_moment([Showing(*each) for each in known.get(subject, ())], latest)
    documents.put(db, _KIND, run.project, known, lapses_at=run.finished_at + _KEPT_SECONDS)
    return fresh


def _checksums(names: Iterable[str]) -> list[int]:
    """The lowest few, so that the order of the tests does not matter."""
    return sorted(zlib.crc32(name.encode(errors="replace")) for name in names)[:_TESTS_REMEMBERED]


def _encounter(run: RunRecord) -> Encounter:
    result = run.result
    if result.event == "fled":
        reasons = (
            f"{short_name(name)}: {each.reason}" for name, each in result.judgements if each.state == "rewritten"
        )
        return Encounter(run.boss, 0, "rewritten", next(reasons, ""))
    if result.event == "unloaded":
        encounter, failures = Encounter(run.boss, 0, "unloaded"), run.outcome.unloaded
    else:
        is_flaky = len(result.flaky) >= result.hp
        encounter, failures = Encounter(run.boss, result.hp, "flaky" if is_flaky else ""), run.outcome.failures
    if not (cause := next(iter(group_by_cause(each for each in failures if each.cause)), None)):
        return encounter
    place = ":".join(str(part) for part in cause.place or () if part)
    return encounter._replace(message=cause.message, place=place, tests=len(cause.failures))

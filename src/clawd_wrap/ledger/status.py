"""The pet and a project's bosses, as `clawd status` reports them."""

from collections.abc import Iterable
from typing import Any

from clawd_wrap.compare.causes import rows_of
from clawd_wrap.compare.suite import Suite
from clawd_wrap.game.scene import Boss, Scene
from clawd_wrap.sdk.cause import Cause
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.store import Db, suites
from clawd_wrap.store.documents import storable


def status_of(db: Db, project: str, scene: Scene, now: float) -> dict[str, Any]:
    pet = scene.pet
    return {
        "pet": {
            "name": pet.name,
            "level": pet.level,
            "xp": pet.xp,
            "hp": pet.hp,
            "mood": scene.mood(now),
            "commits": pet.commits,
            "kos": pet.kos,
            "generation": pet.generation,
            "form": pet.form,
        },
        "bosses": [_boss(db, project, boss) for boss in scene.bosses_at(now)],
        "running": [{"name": run.boss, "failed": run.failed, "passed": run.passed} for run in scene.runs_at(now)],
    }


def suite_of(db: Db, project: str, boss: Boss) -> Suite:
    """Empty for a boss whose first run is still going."""
    keys = (key for key in suites.keys_in(db, project) if (key.boss, key.folder(storable(project))) == boss[:2])
    return next((suites.load(db, key).suite for key in keys), Suite())


def unloaded_fields(suite: Suite) -> list[dict[str, Any]]:
    """The name is empty for the whole suite."""
    parts = []
    for name, part in suite.unloaded.items():
        cause = part.failure.cause or Cause("")
        file, line = cause.frames[0] if cause.frames else (part.failure.file, None)
        parts.append({"name": name, "message": cause.message or None, "file": file, "line": line})
    return parts


def failure_fields(failures: Iterable[Failure]) -> list[dict[str, Any]]:
    """One for each test, with the largest cause among its cases."""
    rows = []
    for test, cases, causes in rows_of(failures):
        message, place, _ = causes[0]
        file, line = place or (None, None)
        fields = {"test": test, "count": len(cases), "cases": list(cases), "causes": len(causes)}
        rows.append(fields | {"message": message or None, "file": file, "line": line})
    return rows


def _boss(db: Db, project: str, boss: Boss) -> dict[str, Any]:
    suite = suite_of(db, project, boss)
    return {
        "name": boss.name,
        "hp": boss.hp,
        "max_hp": boss.max_hp,
        "failing": list(suite.failing),
        "failures": failure_fields(test.failure for test in suite.failing.values()),
        "flaky": [name for name in suite.failing if name in suite.flaky],
        "unloaded": unloaded_fields(suite),
        "root": boss.root,
    }

"""The report of a check-in: the vitals, the pay and the pet."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from clawd_wrap.base import faults
from clawd_wrap.base.ci_commands import disarmed
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.game.pet import lay
from clawd_wrap.game.scene import Scene
from clawd_wrap.game.vitals import Earnings
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.render.creature import creature_for
from clawd_wrap.render.vitals import Report, markdown_report
from clawd_wrap.repo.earnings import pay
from clawd_wrap.repo.survey import CheckIn
from clawd_wrap.settings import Settings
from clawd_wrap.store import StoreError, reading


def pay_and_report(visit: CheckIn, settings: Settings, now: float) -> Report:
    """Pays what was earned. The vitals are shown even if the store cannot be used."""
    earned, scene = Earnings(), Scene(lay(0, now), hidden=True)
    try:
        earned = pay(visit, now)
    except StoreError as error:
        faults.warn(str(error), error)
    try:
        with reading() as db:
            scene = load_scene(db, visit.project, settings, now)
    except StoreError as error:
        faults.warn(str(error), error)
    creature = creature_for(scene.pet, settings)
    if creature.problem:
        faults.warn(f"{creature.problem}; drawing the default")
    name = os.path.basename(visit.project) or visit.project
    return Report(name, visit.vitals, visit.mood, visit.signals, earned, scene, creature, visit.refused, visit.problems)


def as_fields(report: Report, now: float) -> dict[str, Any]:
    pet = report.scene.pet
    species = None if pet.form == "egg" else report.creature.character.name
    mood = report.scene.mood(now)
    return {
        "schema": 1,
        "mood": report.known_mood,
        "vitals": report.vitals._asdict(),
        "failures": report.signals.failing,
        "pet": {"name": pet.name, "species": species, "form": pet.form, "mood": mood, "level": pet.level, "xp": pet.xp},
        "earned": {"xp": report.earned.xp, **report.earned._asdict()},
        "signals": report.signals._asdict(),
        "problems": report.problems,
    }


def write_report(path: str, report: Report, now: float) -> None:
    """To a file, or to standard output for "-"."""
    text = json.dumps(as_fields(report, now)) + "\n" if path.lower().endswith(".json") else markdown_report(report)
    try:
        if path == "-":
            sys.stdout.buffer.write(disarmed(text).encode())
        else:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_text(text, encoding="utf-8")
    except OSError as error:
        raise ClawdError(f"cannot write the report {path}: {error.strerror}") from error

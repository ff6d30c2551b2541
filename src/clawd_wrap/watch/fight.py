"""The live parts of the view, as lines: the two rows, the stage and the vitals."""

import time

from clawd_wrap.game.scene import Boss
from clawd_wrap.render.bosses.figure import Guise
from clawd_wrap.render.cells import Cell
from clawd_wrap.render.creature import pet_colour
from clawd_wrap.render.look import Look
from clawd_wrap.render.rows import rows
from clawd_wrap.render.stage import stage
from clawd_wrap.render.vitals import gauge
from clawd_wrap.watch.state import State

_NIGHT_HOURS = (22, 23, 0, 1, 2, 3, 4, 5)


def head_lines(state: State, look: Look, now: float, columns: int) -> list[str]:
    return rows(state.scene, look, now, columns, pet_colour(state.creature, now))


def has_stage(state: State) -> bool:
    return not state.scene.hidden and state.scene.mark != "offline"


def stage_lines(state: State, look: Look, now: float, size: tuple[int, int]) -> list[str]:
    last, night = state.work.last, time.localtime(now).tm_hour in _NIGHT_HOURS
    won = last is not None and last.result.event == "ko"
    fallen = Boss(last.boss, last.root, 0, last.result.max_hp, last.finished_at) if last and won else None
    return stage(state.creature, state.scene, now, look, size, night=night, guise=_guise(state, now), fallen=fallen)


def gauges(state: State, look: Look) -> list[Cell]:
    vitals = state.repository.vitals._asdict() if state.repository else {}
    return [gauge(name, value, look) for name, value in vitals.items()]


def _guise(state: State, now: float) -> Guise:
    boss = next(iter(state.scene.bosses_at(now)), None)
    for key, stored in state.work.suites.items():
        if boss and (key.boss, key.folder(state.work.project)) == (boss.name, boss.root):
            failing = stored.suite.failing
            if failing and all(name in stored.suite.flaky for name in failing):
                return "flaky"
            return "rewritten" if stored.fight.held and not boss.hp else ""
    return ""

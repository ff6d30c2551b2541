"""Draws the rows and the news with the user's settings."""

import time

from clawd_wrap.game.scene import Scene
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.render.creature import creature_for, pet_colour
from clawd_wrap.render.look import Look
from clawd_wrap.render.news import news
from clawd_wrap.render.rows import rows
from clawd_wrap.settings import Settings
from clawd_wrap.store import reading
from clawd_wrap.store.runs import RunRecord


def pet_rows(scene: Scene, settings: Settings, look: Look, now: float, columns: int) -> list[str]:
    return rows(scene, look, now, columns, pet_colour(creature_for(scene.pet, settings), now))


def after_run(records: list[RunRecord], settings: Settings, look: Look, columns: int) -> list[str]:
    """The pet's row, the boss's if there is one, then the news of each boss fought."""
    if not records[-1].id:
        return []  # the store could not be used, and a warning says so
    now = time.time()
    with reading() as db:
        scene = load_scene(db, records[-1].project, settings, now)
    lines = [] if scene.hidden else pet_rows(scene, settings, look, now, columns)
    if not scene.bosses_at(now):
        del lines[1:]
    told = (news_of(run, look, creature=not scene.hidden, columns=columns) for run in records)
    return lines + [line for text in told for line in text.split("\n")]


def news_of(run: RunRecord, look: Look, *, creature: bool = True, columns: int | None = None) -> str:
    return news(
        run.outcome,
        run.result,
        look,
        creature=creature,
        level=run.new_level,
        hatched=run.hatched,
        commits=run.commits_paid,
        columns=columns,
    )

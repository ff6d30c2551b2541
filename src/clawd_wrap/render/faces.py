"""The faces of the rows, from faces.json."""

from typing import Any

from clawd_wrap.game.scene import Scene, frame_number
from clawd_wrap.render import data_file
from clawd_wrap.render.look import Look


def pet_face(scene: Scene, look: Look, now: float) -> str:
    if scene.mark == "offline":
        return str(_faces(look)["offline"])
    if reaction := scene.reaction(now):
        return str(_faces(look)["reactions"][reaction])
    return _frame(_faces(look)["moods"][scene.mood(now)], now)


def boss_face(scene: Scene, look: Look, now: float) -> str:
    return str(_faces(look)["boss_hurt"]) if scene.reaction(now) == "boss_hurt" else _frame(_faces(look)["boss"], now)


def session_mark(scene: Scene, look: Look) -> str:
    return str(_faces(look)["marks"].get(scene.mark, ""))


def _faces(look: Look) -> "Any":
    return data_file("faces")[look.pick("unicode", "ascii")]


def _frame(loop: list[str], now: float) -> str:
    return loop[frame_number(now) % len(loop)]

"""The two rows. Every cell has a fixed width, so nothing shifts between frames."""

from functools import cache
from typing import Any

from clawd_wrap.game.pet import FULL_HP, XP_PER_LEVEL, Pet
from clawd_wrap.game.scene import Boss, Scene, frame_number
from clawd_wrap.render import data_file
from clawd_wrap.render.cells import BAR_CELLS, Cell, Span, bar, draw, joined, separator, width_of
from clawd_wrap.render.look import BLUE, GREEN, ORANGE, RED, YELLOW, Look

NAME_CELLS = 10
_ROOMY_CELLS = 21
_MARK_CELLS = 2
_BLANK = [Span("-", dim=True)]
_LABELS = {
    "en": {"level": "Lv.", "hp": "HP", "fails": "Fails", "unloaded": "does not load", "down": "down"},
    "fr": {"level": "Nv.", "hp": "PV", "fails": "Échecs", "unloaded": "ne charge pas", "down": "à terre"},
}
_COUNTED = {
    "en": {"commit": ("commit", "commits"), "ko": ("boss knocked out", "bosses knocked out")},
    "fr": {"commit": ("commit", "commits"), "ko": ("boss mis K.O.", "boss mis K.O.")},
}


def rows(scene: Scene, look: Look, now: float, columns: int = 200, colour: int = ORANGE) -> list[str]:
    """The pet's row, in the `colour` of its species, and the boss's. A hidden pet leaves only a boss's facts."""
    if scene.hidden:
        return _facts(scene, look, now, columns)
    pet, boss = pet_cells(scene, look, now, colour), boss_cells(scene, look, now)
    widths = _fitted_widths(scene.pet, look, columns)
    if len(widths) == 3 and (bosses := scene.bosses_at(now)):  # the count has lost its cell
        counted = [*boss[2], Span(f" {bosses[0].hp}")]
        counted = [Span(label("unloaded", look), RED)] if bosses[0].unloaded else counted
        boss[2] = counted if width_of(counted, look) <= widths[2] else boss[2]
    return [_row(cells, widths, look) for cells in (pet, boss)]


def pet_cells(scene: Scene, look: Look, now: float, colour: int) -> list[Cell]:
    name = [Span(look.safe(scene.pet.name.upper()), colour, bold=True)]
    if scene.mark == "offline":
        return [name, offline_cell(scene, look, now), _BLANK, _BLANK]
    face = [Span(_level(scene.pet, look)), *face_spans(scene, look, now, colour)]
    return [name, face, *_gauges(scene.pet, scene.session_xp, look)]


def offline_cell(scene: Scene, look: Look, now: float) -> Cell:
    return [Span(f"{_pet_face(scene, look, now)} offline", dim=True)]


def face_spans(scene: Scene, look: Look, now: float, colour: int) -> Cell:
    """The face and the session's mark, always the same width."""
    face, reacting, urgent = _pet_face(scene, look, now), bool(scene.reaction(now)), scene.mark == "ignored"
    return [
        Span(face, YELLOW if reacting else colour, bold=reacting, reverse=reacting),
        Span(" " * (_face_cells(look) - look.width(face))),
        Span(look.pad(session_mark(scene, look), _MARK_CELLS), RED if urgent else YELLOW, bold=True),
    ]


def boss_cells(scene: Scene, look: Look, now: float) -> list[Cell]:
    bosses, running = scene.bosses_at(now), scene.runs_at(now)
    if not bosses and running:
        progress = Span(f"{look.pick('✓', 'ok')} {running[0].passed}", GREEN)
        return [[Span(look.safe(running[0].boss), dim=True)], [Span("running", dim=True)], _BLANK, [progress]]
    if not bosses:
        return [_BLANK] * 4
    boss, others = bosses[0], f" +{len(bosses) - 1}" if len(bosses) > 1 else ""
    return [
        [Span(look.safe(boss.name), RED, bold=True)],
        [Span("boss "), Span(_boss_face(scene, look, now), RED), Span(others, bold=True)],
        [Span(f"{label('hp', look)} "), *bar(boss.hp, max(boss.max_hp, 1), RED, look)],
        _fails(boss, look),
    ]


def standing(boss: Boss, look: Look) -> str:
    """Its HP over its peak, and what that does not tell."""
    remark = label("unloaded", look) if boss.unloaded else "" if boss.hp else label("down", look)
    return " ".join(filter(None, [f"{boss.hp}/{boss.max_hp}" if boss.max_hp else "", remark]))


def legend(pet: Pet, look: Look) -> str:
    """What the end of the pet's row means."""
    commits, kos = (look.safe(_count(count, key, look)) for count, key in ((pet.commits, "commit"), (pet.kos, "ko")))
    return look.paint(f"{_tally(pet).strip()} = {commits}, {kos}", dim=True)


def _count(count: int, key: str, look: Look) -> str:
    one, several = _COUNTED[look.language][key]
    is_one = count == 1 or (count == 0 and look.language == "fr")
    return f"{count} {one if is_one else several}"


def label(key: str, look: Look) -> str:
    return look.safe(_LABELS[look.language][key])


@cache  # the same in every frame
def _gauges(pet: Pet, session_xp: int | None, look: Look) -> tuple[Cell, Cell]:
    health = GREEN if pet.hp >= 50 else YELLOW if pet.hp >= 25 else RED
    tally = _tally(pet) + (f" +{session_xp}" if session_xp else "")
    return (
        [Span(f"{label('hp', look)} "), *bar(pet.hp, FULL_HP, health, look), Span(f" {pet.hp}")],
        [Span("XP "), *bar(pet.xp % XP_PER_LEVEL, XP_PER_LEVEL, BLUE, look), Span(tally)],
    )


def _tally(pet: Pet) -> str:
    return f" {pet.commits}c {pet.kos}ko"


def _level(pet: Pet, look: Look) -> str:
    return f"{label('level', look)}{pet.level} "


def _face_cells(look: Look) -> int:
    return 9 + look.ambiguous_width


def _fails(boss: Boss, look: Look) -> Cell:
    cell = [Span(f"{label('fails', look)} " if boss.max_hp else ""), Span(standing(boss, look))]
    if boss.live:
        failed, passed = look.pick("✗", "x"), look.pick("✓", "ok")
        cell += [Span(f" {failed}{boss.live.failed}", RED), Span(f" {passed}{boss.live.passed}", GREEN)]
    return cell


@cache
def _fitted_widths(pet: Pet, look: Look, columns: int) -> list[int]:
    """Roomy if that fits, else without spare padding, else with cells dropped from the right.

    The last cell gets what is left of the row.
    """
    face = len(_level(pet, look)) + _face_cells(look) + _MARK_CELLS
    growth = len("XP ") + BAR_CELLS + len(_tally(pet))
    roomy = [NAME_CELLS, max(face, _ROOMY_CELLS), _ROOMY_CELLS, growth]
    tight = [NAME_CELLS, face, len(f"HP  {FULL_HP}") + BAR_CELLS, growth]
    for widths in (roomy, tight, tight[:3], tight[:2]):
        spare = columns - sum(widths) - look.width(separator(look)) * (len(widths) - 1)
        if spare >= 0:
            return [*widths[:-1], widths[-1] + spare]
    return [min(NAME_CELLS, columns)]


def _row(cells: list[Cell], widths: list[int], look: Look) -> str:
    last = len(widths) - 1
    drawn = [draw(cells[index], look, width, pad=index < last) for index, width in enumerate(widths)]
    return look.paint(separator(look), dim=True).join(drawn)


def _facts(scene: Scene, look: Look, now: float, columns: int) -> list[str]:
    bosses = [[Span(f"{look.safe(boss.name)} ", RED, bold=True), *_fails(boss, look)] for boss in scene.bosses_at(now)]
    return [draw(joined(bosses, look), look, columns)] if bosses else []


def _pet_face(scene: Scene, look: Look, now: float) -> str:
    if scene.mark == "offline":
        return str(_faces(look)["offline"])
    if reaction := scene.reaction(now):
        return str(_faces(look)["reactions"][reaction])
    return _frame(_faces(look)["moods"][scene.mood(now)], now)


def _boss_face(scene: Scene, look: Look, now: float) -> str:
    return str(_faces(look)["boss_hurt"]) if scene.reaction(now) == "boss_hurt" else _frame(_faces(look)["boss"], now)


def session_mark(scene: Scene, look: Look) -> str:
    return str(_faces(look)["marks"].get(scene.mark, ""))


def _faces(look: Look) -> Any:
    return data_file("faces")[look.pick("unicode", "ascii")]


def _frame(loop: list[str], now: float) -> str:
    return loop[frame_number(now) % len(loop)]

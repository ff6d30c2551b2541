"""The layouts of one row, made from the cells of the two rows."""

from clawd_wrap.game.scene import Scene
from clawd_wrap.render.cells import Cell, Span, draw, joined, width_of
from clawd_wrap.render.look import RED, YELLOW, Look
from clawd_wrap.render.rows import (
    NAME_CELLS,
    boss_cells,
    face_spans,
    label,
    offline_cell,
    pet_cells,
    rows,
    session_mark,
    standing,
)


def one_line(scene: Scene, look: Look, now: float, columns: int, colour: int) -> str:
    name, face, *gauges = pet_cells(scene, look, now, colour)
    head = _name(name, look) + face
    return draw(head, look, columns) if scene.mark == "offline" else _fitted(head, gauges, scene, look, now, columns)


def vitals(scene: Scene, look: Look, now: float, columns: int, colour: int, *, named: bool = False) -> str:
    """The line without the face, for where the creature itself is drawn."""
    name, (level, *_, mark), *gauges = pet_cells(scene, look, now, colour)
    return _fitted([*(_name(name, look) if named else ()), level, mark], gauges, scene, look, now, columns)


def segment(scene: Scene, look: Look, now: float, columns: int, colour: int) -> str:
    """A few words for another program's bar. The mark comes first of all where there is no room for the face."""
    if scene.mark == "offline":
        return draw(offline_cell(scene, look, now), look, columns)
    face = face_spans(scene, look, now, colour)
    level = Span(f" {label('level', look)}{scene.pet.level}")
    boss = [Span(f" {look.safe(boss.name)} {standing(boss, look)}", RED) for boss in scene.bosses_at(now)[:1]]
    choices = ([*face, level, *boss], face + boss, face)
    smallest = face[-1:] if scene.mark else face
    return draw(next((cell for cell in choices if width_of(cell, look) <= columns), smallest), look, columns)


def facts(scene: Scene, look: Look, now: float, columns: int) -> str:
    """For a hidden pet: the mark, if any, and the bosses' counts."""
    mark = "clawd offline" if scene.mark == "offline" else session_mark(scene, look)
    room = columns - len(mark) - bool(mark)
    painted = draw([Span(mark, RED if scene.mark == "ignored" else YELLOW, bold=True)], look, columns)
    return " ".join(filter(None, [painted, *rows(scene, look, now, room)]))


def _name(cell: Cell, look: Look) -> Cell:
    return [cell[0]._replace(text=look.cut(cell[0].text, NAME_CELLS)), Span(" ")]


def _fitted(head: Cell, gauges: list[Cell], scene: Scene, look: Look, now: float, columns: int) -> str:
    """The fullest line that fits: the gauges go before the fight does."""
    health, growth = gauges
    short_health = [Span(f"{label('hp', look)} {scene.pet.hp}")]
    fight, short_fight = _fight(scene, look, now)
    choices = (
        [head, health, growth, fight],
        [head, health, growth, short_fight],
        [head, health, fight],
        [head, health, short_fight],
        [head, short_health, short_fight],
        [head, short_fight],
    )
    lines = (joined(cells, look) for cells in choices)
    return draw(next((cell for cell in lines if width_of(cell, look) <= columns), head), look, columns)


def _fight(scene: Scene, look: Look, now: float) -> tuple[Cell, Cell]:
    """With and without the boss's face."""
    if not scene.bosses_at(now) and not scene.runs_at(now):
        return [], []
    name, middle, _, count = boss_cells(scene, look, now)
    space = Span(" ")
    if not scene.bosses_at(now):
        return [*name, space, *middle, space, *count], [*name, space, *count]
    _, face, others = middle
    return [*name, space, face, others, space, *count], [*name, others, space, *count]

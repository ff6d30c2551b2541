"""One frame of the live view, fitted to the pane."""

import time
from itertools import zip_longest

from clawd_wrap.pet.display import news_of
from clawd_wrap.render.cells import Cell, Span, draw
from clawd_wrap.render.creature import pet_colour
from clawd_wrap.render.figures import ago, sparkline
from clawd_wrap.render.look import GREEN, RED, Look
from clawd_wrap.render.rows import rows
from clawd_wrap.render.stage import stage
from clawd_wrap.render.vitals import gauge
from clawd_wrap.watch.state import State

_PANEL_CELLS = 38
_SIDE_BY_SIDE = 90
_STAGE_ROWS = 14
_NIGHT_HOURS = (22, 23, 0, 1, 2, 3, 4, 5)


def frame(state: State, look: Look, now: float, columns: int, height: int) -> list[str]:
    """At most `height` lines of at most `columns` cells."""
    head = rows(state.scene, look, now, columns, pet_colour(state.creature, now))
    foot = [_news(state, look, now, columns)]
    room = height - len(head) - len(foot) - 2
    if state.scene.hidden or state.scene.mark == "offline" or room < 4 or columns < 30:
        body = [draw(cell, look, columns) for cell in _panel(state, look, max(room, 0), columns)]
    elif columns >= _SIDE_BY_SIDE:
        body = _side_by_side(state, look, now, columns, room)
    else:
        body = _stacked(state, look, now, columns, room)
    return [*head, "", *body, "", *foot][:height]


def _stage(state: State, look: Look, now: float, size: tuple[int, int]) -> list[str]:
    return stage(state.creature, state.scene, now, look, size, night=time.localtime(now).tm_hour in _NIGHT_HOURS)


def _side_by_side(state: State, look: Look, now: float, columns: int, room: int) -> list[str]:
    cells = max(_PANEL_CELLS, columns * 2 // 5)
    left = _stage(state, look, now, (columns - cells - 3, min(room, _STAGE_ROWS + 4)))
    right = [draw(cell, look, cells) for cell in _panel(state, look, room, cells)]
    blank = " " * (columns - cells - 3)
    return [f"{art or blank}   {facts}".rstrip() for art, facts in zip_longest(left, right, fillvalue="")]


def _stacked(state: State, look: Look, now: float, columns: int, room: int) -> list[str]:
    height = min(max(room - 8, min(room, 9)), _STAGE_ROWS)
    panel = [draw(cell, look, columns) for cell in _panel(state, look, room - height, columns)]
    return [line.rstrip() for line in _stage(state, look, now, (columns, height))] + panel


def _panel(state: State, look: Look, room: int, cells: int) -> list[Cell]:
    roomy = room >= 14
    gap: list[Cell] = [[]] if roomy else []
    rest = [*gap, *_fight(state, look, cells), *gap, *_vitals(state, look, paired=not roomy and cells >= 50)]
    return [*_failing(state, look, max(room - len(rest), 3), cells), *rest][:room]


def _failing(state: State, look: Look, room: int, cells: int) -> list[Cell]:
    names = state.failing
    if not names:
        return [[Span("No boss is out." if not state.scene.bosses else "The runner named no test.", dim=True)]]
    cross = Span(look.pick("✗ ", "x "), RED)
    lines = [[cross, Span(_end_of(look.safe(name), look, cells - 2))] for name in names[:room]]
    if len(names) > room:
        lines[-1] = [Span(f"  and {len(names) - room + 1:,} more", dim=True)]
    return lines


def _end_of(name: str, look: Look, cells: int) -> str:
    """A test's own name is at the end of its full one."""
    return name if look.width(name) <= cells else ".." + look.cut(name[::-1], cells - 2)[::-1]


def _fight(state: State, look: Look, cells: int) -> list[Cell]:
    if not (hp := state.fight):
        return []
    sparks = sparkline(hp[-max(cells - 20, 1) :], look)
    return [[Span("fight   "), Span(sparks, RED if hp[-1] else GREEN), Span(f" {max(hp)} to {hp[-1]}", dim=True)]]


def _vitals(state: State, look: Look, *, paired: bool) -> list[Cell]:
    if state.repository is None:
        return []
    gauges = [gauge(name, value, look) for name, value in state.repository.vitals._asdict().items()]
    return [gauges[0] + gauges[1], gauges[2] + gauges[3]] if paired else gauges


def _news(state: State, look: Look, now: float, columns: int) -> str:
    if state.last is None:
        return draw([Span("Waiting for a run: clawd run -- COMMAND", dim=True)], look, columns)
    told = news_of(state.last, look._replace(colour=False), creature=not state.scene.hidden)
    when = f"{ago((now - state.last.finished_at) // 60 * 60)}: "
    return draw([Span(when, dim=True), Span(look.clip(told, columns - len(when)))], look, columns)

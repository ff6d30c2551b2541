"""The one plain frame that is printed off a terminal."""

import time
from itertools import zip_longest

from clawd_wrap.pet.display import news_of
from clawd_wrap.render.cells import Cell, Span, draw
from clawd_wrap.render.formatting import ago, sparkline
from clawd_wrap.render.look import Look
from clawd_wrap.watch.fight import gauges, has_stage, head_lines, stage_lines
from clawd_wrap.watch.state import Follower, State

_PANEL_CELLS = 38
_SIDE_BY_SIDE = 90
_STAGE_ROWS = 14


def one_frame(folder: str, columns: int) -> list[str]:
    follower = Follower(folder)
    follower.check_in()
    return frame(follower.state, follower.state.look(terminal=False), time.time(), columns, 24)


def frame(state: State, look: Look, now: float, columns: int, height: int) -> list[str]:
    """At most `height` lines of at most `columns` cells."""
    head = head_lines(state, look, now, columns)
    foot = [_news(state, look, now, columns)]
    room = height - len(head) - len(foot) - 2
    if not has_stage(state) or room < 4 or columns < 30:
        body = [draw(cell, look, columns) for cell in _panel(state, look, max(room, 0), columns)]
    elif columns >= _SIDE_BY_SIDE:
        body = _side_by_side(state, look, now, columns, room)
    else:
        body = _stacked(state, look, now, columns, room)
    return [*head, "", *body, "", *foot][:height]


def _side_by_side(state: State, look: Look, now: float, columns: int, room: int) -> list[str]:
    cells = max(_PANEL_CELLS, columns * 2 // 5)
    left = stage_lines(state, look, now, (columns - cells - 3, min(room, _STAGE_ROWS + 4)))
    right = [draw(cell, look, cells) for cell in _panel(state, look, room, cells)]
    blank = " " * (columns - cells - 3)
    return [f"{art or blank}   {facts}".rstrip() for art, facts in zip_longest(left, right, fillvalue="")]


def _stacked(state: State, look: Look, now: float, columns: int, room: int) -> list[str]:
    height = min(max(room - 8, min(room, 9)), _STAGE_ROWS)
    panel = [draw(cell, look, columns) for cell in _panel(state, look, room - height, columns)]
    return [line.rstrip() for line in stage_lines(state, look, now, (columns, height))] + panel


def _panel(state: State, look: Look, room: int, cells: int) -> list[Cell]:
    roomy = room >= 14
    gap: list[Cell] = [[]] if roomy else []
    rest = [*gap, *_fight(state, look, cells), *gap, *_vitals(state, look, paired=not roomy and cells >= 50)]
    return [*_failing(state, look, max(room - len(rest), 3), cells), *rest][:room]


def _failing(state: State, look: Look, room: int, cells: int) -> list[Cell]:
    names = [name for stored in state.work.suites.values() for name in stored.suite.failing]
    if not names:
        return [[Span("No boss is out." if not state.scene.bosses else "The runner named no test.")]]
    cross = Span(look.pick("✗ ", "x "))
    lines = [[cross, Span(_end_of(look.safe(name), look, cells - 2))] for name in names[:room]]
    if len(names) > room:
        lines[-1] = [Span(f"  and {len(names) - room + 1:,} more")]
    return lines


def _end_of(name: str, look: Look, cells: int) -> str:
    """A test's own name is at the end of its full one."""
    return name if look.width(name) <= cells else ".." + look.cut(name[::-1], cells - 2)[::-1]


def _fight(state: State, look: Look, cells: int) -> list[Cell]:
    if not state.work.fights:
        return []
    hp = state.work.fights[0].hp
    sparks = sparkline(hp[-max(cells - 20, 1) :], look)
    return [[Span("fight   "), Span(sparks), Span(f" {max(hp)} to {hp[-1]}")]]


def _vitals(state: State, look: Look, *, paired: bool) -> list[Cell]:
    each = gauges(state, look)
    return [each[0] + each[1], each[2] + each[3]] if paired and each else each


def _news(state: State, look: Look, now: float, columns: int) -> str:
    if (last := state.work.last) is None:
        return draw([Span("Waiting for a run: clawd run -- COMMAND")], look, columns)
    told = news_of(last, look, creature=not state.scene.hidden)
    when = f"{ago((now - last.finished_at) // 60 * 60)}: "
    return draw([Span(when), Span(look.clip(told, columns - len(when)))], look, columns)

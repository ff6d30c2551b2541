"""The runs, newest first, and the fights that they make up."""

import time

from clawd_wrap.ledger.views import fight_lines
from clawd_wrap.pet.display import news_of
from clawd_wrap.render.cells import Span, bar, draw
from clawd_wrap.render.formatting import ago, duration, sparkline
from clawd_wrap.render.look import GREEN, RED, Look
from clawd_wrap.render.wrapping import wrapped
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.watch.fight import gauges
from clawd_wrap.watch.pages.text import paragraph
from clawd_wrap.watch.state import State

_RUNS_SHOWN = 30
_SPARKS = 12
_ROOM_FOR_BARS = 56
_SOURCES = {"hook": "an agent", "scan": "a log", "import": "imported"}


def history_lines(state: State, look: Look, cells: int) -> list[str]:
    work, creature = state.work, not state.scene.hidden
    if not work.runs:
        return paragraph("No run has been recorded in this project.", look, cells, dim=True)
    lines = [line for run in work.runs[:_RUNS_SHOWN] for line in _round(run, look, cells, creature)]
    if work.fights and creature:
        fights = reversed(fight_lines(list(work.fights), look, cells))
        lines += ["", look.paint("Fights", bold=True), *(row for line in fights for row in wrapped(line, look, cells))]
    if vitals := gauges(state, look):
        lines += ["", look.paint("Repository", bold=True), *(draw(each, look, cells) for each in vitals)]
    return lines


def news_line(state: State, look: Look, now: float, cells: int) -> str:
    """The latest fight's HP by round, and what the last run did."""
    if (last := state.work.last) is None:
        return draw([Span("Waiting for a run: clawd run -- COMMAND", dim=True)], look, cells)
    hp = next((fight.hp[-_SPARKS:] for fight in state.work.fights if fight.rounds[-1] is last), [])
    start = (
        [look.paint("HP", dim=True), look.paint(sparkline(hp, look), RED if hp[-1] else GREEN)] if len(hp) > 1 else []
    )
    start += [look.paint(f"{ago((now - last.finished_at) // 60 * 60)}:", dim=True)] if cells >= _ROOM_FOR_BARS else []
    first, *more = wrapped(" ".join([*start, news_of(last, look, creature=not state.scene.hidden)]), look, cells - 3)
    return first + (look.paint(look.pick(" …", "..."), dim=True) if more else "")


def _round(run: RunRecord, look: Look, cells: int, creature: bool) -> list[str]:
    start = [Span(time.strftime("%H:%M  ", time.localtime(run.finished_at)), dim=True)]
    if cells >= _ROOM_FOR_BARS:
        hp, peak = run.result.hp, run.result.max_hp
        start += [*bar(hp, peak, RED, look), Span(f" {hp:<3,} ", bold=True)] if peak else [Span(" " * 15)]
    indent = sum(len(span.text) for span in start)
    room = max(cells - indent, 1)
    who = _SOURCES.get("hook" if run.session else run.source, "")
    facts = [who, run.branch or "", duration(run.duration) if run.duration else "", run.command[: cells * 4]]
    first, *rest = wrapped(news_of(run, look, creature=creature), look, room)
    rest.append(look.paint(look.clip(look.safe(" · ".join(filter(None, facts))), room), dim=True))
    return [draw(start, look, indent, pad=True) + first, *(" " * indent + row for row in rest if row)]

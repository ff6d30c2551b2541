"""The list of failures by cause."""

import re
from collections.abc import Sequence
from itertools import accumulate

from clawd_wrap.base.text import plural
from clawd_wrap.compare.causes import place_of
from clawd_wrap.render.cells import Cell, Span, draw, width_of
from clawd_wrap.render.look import BLUE, ORANGE, PURPLE, RED, YELLOW, Look
from clawd_wrap.render.news import short_name
from clawd_wrap.watch.failures import Entry
from clawd_wrap.watch.fight import gauges
from clawd_wrap.watch.pages.text import paragraph
from clawd_wrap.watch.state import State, Work

_MARKS = {"failing": ("✗", "x", RED), "unloaded": ("!", "!", PURPLE), "rewritten": ("✎", "~", YELLOW)}
_REMARKS = {"unloaded": "does not load", "rewritten": "rewritten"}
_NAME_CELLS = 16
_WORDY_START = re.compile(r"^(?:AssertionError|Error): (?=.)")


def list_title(work: Work, look: Look, cells: int) -> str:
    def causes(kind: str) -> list[Entry]:
        return [entry for entry in work.entries if entry.kind == kind and entry.cause is not None]

    failing = sum(stored.suite.hp for stored in work.suites.values())
    unnamed = sum(stored.suite.unnamed for stored in work.suites.values())
    unloaded, told = sum(len(each.tests) for each in causes("unloaded")), [each.cause for each in causes("failing")]
    parts = [
        f"{failing:,} failing" if failing else "",
        f"{unnamed:,} unnamed" if unnamed else "",
        f"{unloaded:,} not loading" if unloaded else "",
        f"{len(rewritten):,} rewritten" if (rewritten := causes("rewritten")) else "",
        plural(len(told), "cause") if told and all(told) and failing > 1 else "",
    ]
    return look.paint(look.clip(", ".join(filter(None, parts)) or "Failures", cells), bold=True)


def first_rows(entries: Sequence[Entry]) -> list[int]:
    """The row in which each entry starts, and then the number of rows."""
    return [0, *accumulate((entry.cause is not None) + (entry.name is not None) for entry in entries)]


def entry_rows(entry: Entry, look: Look, cells: int, *, chosen: bool, with_boss: bool) -> list[str]:
    rows = [_cause(entry, entry.cause, look, cells - 2, chosen, with_boss)] if entry.cause is not None else []
    rows += [_test(entry, entry.name, look, cells - 2, chosen)] if entry.name is not None else []
    cursor = Span(look.pick("▌ ", "> ") if chosen else "  ", ORANGE, bold=True)
    return [draw([cursor, *row], look, cells) for row in rows]


def without_entries(state: State, look: Look, cells: int) -> list[str]:
    if state.scene.mark == "offline":
        told = "The store cannot be read. `clawd doctor` says why."
    elif any(stored.suite.unnamed for stored in state.work.suites.values()):
        told = "The runner counted its failures, but named none."
    elif state.work.runs:
        told = "No test is known to fail."
    else:
        told = "Run your tests in any terminal, or let an agent run them."
    return [*paragraph(told, look, cells), "", *(draw(each, look, cells) for each in gauges(state, look))]


def _cause(entry: Entry, message: str, look: Look, cells: int, chosen: bool, with_boss: bool) -> Cell:
    glyph, plain, colour = _MARKS[entry.kind]
    start = [Span(f"{look.pick(glyph, plain)} ", colour, bold=True)]
    start += [Span(f"{look.safe(entry.key.boss)} ", colour)] if with_boss else []
    count = [Span(f" {look.pick('×', 'x')}{len(entry.tests):,}", colour, bold=True)] if len(entry.tests) > 1 else []
    text = Span(look.safe(_WORDY_START.sub("", message) or "no message"), ORANGE if chosen else None, bold=chosen)
    return _spread(start, text, count, look, cells)


def _test(entry: Entry, name: str, look: Look, cells: int, chosen: bool) -> Cell:
    remark = _REMARKS.get(entry.kind) or ("flaky" if entry.flaky else "inherited" * (entry.origin == "inherited"))
    end = [Span(f" {remark}", BLUE if remark == "inherited" else YELLOW)] if remark else []
    if entry.cause is None and len(entry.tests) > 1:
        end.append(Span(f" {look.pick('×', 'x')}{len(entry.tests):,}", dim=True))
    elif not end and entry.cause is not None and (place := place_of(entry.tests[0].failure)):
        end.append(Span(look.safe(f" {place.file.rpartition('/')[2]}:{place.line or ''}".rstrip(":")), dim=True))
    shown = look.safe((name if entry.kind == "unloaded" else short_name(name)) or "the whole suite")
    fits = cells - 2 - width_of(end, look) >= (min(look.width(shown), _NAME_CELLS) if remark else look.width(shown))
    text = Span(shown, ORANGE if chosen else None, dim=not chosen)
    return _spread([Span("  ")], text, end if fits else [], look, cells)


def _spread(start: Cell, text: Span, end: Cell, look: Look, cells: int) -> Cell:
    room = max(cells - width_of(start + end, look), 0)
    return [*start, text._replace(text=look.pad(look.clip(text.text, room), room)), *end]

"""Textual widgets that show painted lines. They read no markup, and no escape but the paint of `Look`."""

import functools
import re
from bisect import bisect_right
from collections.abc import Callable, Sequence

from textual import events
from textual.color import Color
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from clawd_wrap.base.text import inert
from clawd_wrap.render.look import Look
from clawd_wrap.watch.layout import Box

_PAINT = re.compile(r"\x1b\[([\d;]*+)m")
_TITLE_STARTS = 3

Buttons = Sequence[tuple[str, str]]
"""Painted labels, each with the action of a click on it."""


def content_of(painted: str) -> Content:
    first, *rest = _PAINT.split(painted)
    pieces = ((inert(text), _style(codes)) for codes, text in zip(rest[::2], rest[1::2], strict=True))
    return Content.assemble(inert(first), *pieces)


@functools.cache
def _style(codes: str) -> Style:
    numbers, colours, flags = iter(codes.split(";")), {}, set()
    for number in numbers:
        if number in ("38", "48"):
            next(numbers)
            colours[number] = Color(0, 0, 0, ansi=int(next(numbers)))
        else:
            flags.add(number)
    bold, dim, reverse = (flag in flags or None for flag in "127")
    return Style(colours.get("48"), colours.get("38"), bold=bold, dim=dim, reverse=reverse)


@functools.lru_cache(2048)  # the frames of an animation come round again
def _strip(painted: str, cells: int) -> Strip:
    blank = Style()
    return Strip(content_of(painted).render_segments(blank)).adjust_cell_length(cells, blank.rich_style)


def place(widget: Widget, box: Box | None) -> None:
    widget.display = box is not None
    if box is not None:
        widget.styles.offset = (box.x, box.y)
        widget.styles.width, widget.styles.height = box.width, box.height


async def _press(widget: Widget, buttons: Buttons, x: int) -> None:
    for label, action in buttons:
        if 0 <= x < (cells := content_of(label).cell_length):
            await widget.app.run_action(action, widget.screen)
        x -= cells


class Picture(Widget):
    """Redraws only the rows that changed: all of them would be most of the view's CPU time."""

    lines: Sequence[str] = ()
    _buttons: Buttons = ()

    def show(self, lines: Sequence[str]) -> None:
        before, self.lines = self.lines, lines
        changed = [y for y in range(max(len(before), len(lines))) if before[y : y + 1] != lines[y : y + 1]]
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def show_buttons(self, buttons: Buttons) -> None:
        self._buttons = buttons
        self.show(["".join(label for label, _ in buttons)])

    def render_line(self, y: int) -> Strip:
        return _strip(self.lines[y] if y < len(self.lines) else "", self.size.width)

    async def on_click(self, event: events.Click) -> None:
        await _press(self, self._buttons, event.x)


class Pane(ScrollView, can_focus=False, inherit_bindings=False):
    """A box that scrolls. A row is drawn only when it comes into sight, so it may have very many."""

    class Clicked(Message):
        def __init__(self, pane: "Pane", row: int, twice: bool) -> None:
            super().__init__()
            self.pane, self.row, self.twice = pane, row, twice

    _title: Buttons = ()
    _look = Look()

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._row: Callable[[int], str] = str

    def set_title(self, title: Buttons, look: Look) -> None:
        self._title, self._look = title, look
        self.border_title = content_of("".join(label for label, _ in title))

    def show(self, lines: Sequence[str]) -> None:
        self.show_rows(len(lines), lines.__getitem__)

    def show_items(self, first_rows: Sequence[int], rows_of: Callable[[int], Sequence[str]]) -> None:
        """`first_rows` has the row in which each item starts, and then the number of rows."""

        def row(y: int) -> str:
            item = bisect_right(first_rows, y) - 1
            return rows_of(item)[y - first_rows[item]]

        self.show_rows(first_rows[-1], row)

    def show_rows(self, count: int, row: Callable[[int], str]) -> None:
        self._row, self.virtual_size = row, Size(0, count)
        self.refresh()
        self.call_after_refresh(self._tell_the_rest)

    def reveal(self, first: int, rows: int = 1) -> None:
        self.call_after_refresh(self.scroll_to_region, Region(0, first, 1, rows), animate=False, immediate=True)

    @property
    def is_at_end(self) -> bool:
        return self.scroll_y >= self.max_scroll_y

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        return _strip(self._row(y) if y < self.virtual_size.height else "", self.size.width)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._tell_the_rest()

    def _tell_the_rest(self) -> None:
        below = self.max_scroll_y - self.scroll_offset.y
        told = f"{self._look.pick('↓', 'v')} {below:,} more" if below > 0 and self.size.width > 16 else ""
        self.border_subtitle = Content(told) if told else None

    async def on_click(self, event: events.Click) -> None:
        if event.y == 0:
            await _press(self, self._title, event.x - _TITLE_STARTS)
        elif (inside := event.y - 1) < self.size.height and inside + self.scroll_offset.y < self.virtual_size.height:
            self.post_message(self.Clicked(self, inside + self.scroll_offset.y, event.chain == 2))

"""The two panes that keep a choice: which failure, and which page about it."""

import time
from bisect import bisect_right
from collections.abc import Sequence

from clawd_wrap.render.look import ORANGE, Look
from clawd_wrap.watch.evidence import Evidence
from clawd_wrap.watch.failures import Entry, place_after_change
from clawd_wrap.watch.jobs import Job
from clawd_wrap.watch.pages.history import history_lines
from clawd_wrap.watch.pages.keys import key_lines
from clawd_wrap.watch.pages.listing import entry_rows, first_rows, list_title, without_entries
from clawd_wrap.watch.pages.output import output_lines
from clawd_wrap.watch.pages.report import report_lines
from clawd_wrap.watch.pages.source import source_lines
from clawd_wrap.watch.state import State
from clawd_wrap.watch.widgets import Pane


class FailureList(Pane):
    _entries: Sequence[Entry] = ()
    _first_rows: Sequence[int] = (0,)
    _at = 0

    @property
    def chosen(self) -> Entry | None:
        return self._entries[self._at] if self._entries else None

    def follow(self, entries: Sequence[Entry]) -> None:
        if entries is not self._entries:
            at = place_after_change(entries, self.chosen, self._at)
            self._entries, self._first_rows = entries, first_rows(entries)
            self._choose(at)

    def move(self, step: int) -> None:
        self._choose(self._at + step)

    def choose_row(self, row: int) -> None:
        self._choose(bisect_right(self._first_rows, row) - 1)

    def draw(self, state: State, look: Look, cells: int) -> None:
        entries, with_boss = self._entries, len({entry.key.boss for entry in self._entries}) > 1
        self.set_title([(list_title(state.work, look, cells - 2), "")], look)
        if not entries:
            return self.show(without_entries(state, look, cells))
        return self.show_items(
            self._first_rows,
            lambda at: entry_rows(entries[at], look, cells, chosen=at == self._at, with_boss=with_boss),
        )

    def _choose(self, at: int) -> None:
        self._at = max(min(at, len(self._entries) - 1), 0)
        if self._entries:
            first, after = self._first_rows[self._at : self._at + 2]
            self.reveal(first, after - first)
            self.refresh()


class Details(Pane):
    """The page that was asked for, or the first that there is while that one has nothing to show."""

    pages: Sequence[str] = ("History",)
    wanted = "Report"
    _shown: object = None

    @property
    def page(self) -> str:
        return self.wanted if self.wanted in (*self.pages, "Keys") else self.pages[0]

    def turn(self, step: int) -> None:
        at = self.pages.index(self.page) + step if self.page in self.pages else 0
        self.wanted = self.pages[at % len(self.pages)]

    def draw(
        self, state: State, about: tuple[Entry, Evidence] | None, job: Job | None, look: Look, size: tuple[int, int]
    ) -> None:
        page, cells = self.page, size[0]
        test = about[0].names[0] if about and page in ("Report", "Source") else None
        subject = (page, job if page == "Output" else test)
        is_new, follows = subject != self._shown, self.is_at_end
        self._shown = subject
        self._draw_tabs(look, cells)
        if page == "Output" and job:
            self.show(output_lines(job, look, cells))
        elif page == "Report":
            self.show(report_lines(*about, look, time.time(), cells, with_code="Source" in self.pages) if about else [])
        elif page == "Source":
            self.show(source_lines(about[1].sources, look, size) if about else [])
        else:
            self.show(key_lines(look, cells) if page == "Keys" else history_lines(state, look, cells))
        if page == "Output" and (is_new or follows):
            self.reveal(self.virtual_size.height - 1)
        elif is_new:
            self.reveal(0)

    def _draw_tabs(self, look: Look, cells: int) -> None:
        def label(page: str, gap: str) -> str:
            if page != self.page:
                return look.paint(page, dim=True) + gap
            return (look.paint(page, ORANGE, bold=True) if look.colour else f"[{page}]") + gap

        pages = list(dict.fromkeys([*self.pages, self.page]))
        gap = "  " if len("  ".join(pages)) + 4 <= cells else " "
        pages = pages if len(gap.join(pages)) + (2 if look.colour else 4) <= cells else [self.page]
        self.set_title([(label(page, gap * (page != pages[-1])), f"page('{page}')") for page in pages], look)

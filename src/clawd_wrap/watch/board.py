"""Lays out the parts of the live view, and keeps them up to date."""

import asyncio
import os
import time

from textual import work
from textual.app import ComposeResult
from textual.screen import Screen

from clawd_wrap.base.cache import file_stamp
from clawd_wrap.render.look import YELLOW, Look
from clawd_wrap.watch.evidence import Evidence, evidence_of, places_of
from clawd_wrap.watch.failures import Entry
from clawd_wrap.watch.fight import has_stage, head_lines, stage_lines
from clawd_wrap.watch.jobs import Job
from clawd_wrap.watch.layout import Box, arrange
from clawd_wrap.watch.pages.history import news_line
from clawd_wrap.watch.pages.keys import key_row
from clawd_wrap.watch.pages.output import progress_line
from clawd_wrap.watch.pages.source import source_lines
from clawd_wrap.watch.panes import Details, FailureList
from clawd_wrap.watch.state import Follower, State
from clawd_wrap.watch.widgets import Pane, Picture, place

_NOTICE_SECONDS = 8
_FETCH_SECONDS = 0.15


class Board(Screen[None], inherit_bindings=False):
    """Draws. `draw` is called for every frame and after every key, and redraws only what has changed."""

    def __init__(self, follower: Follower) -> None:
        super().__init__()
        self.follower, self.zoomed = follower, False
        self.job: Job | None = None
        self.failures, self.details, self._source = FailureList("failures"), Details("details"), Pane("source")
        self._pictures = {name: Picture(id=name) for name in ("head", "stage", "news", "keys")}
        self.boxes: dict[str, Box] = {}
        self._about: tuple[Entry, Evidence] | None = None
        self._files: list[str] = []
        self._seen: dict[str, object] = {}
        self._notice = ("", 0.0)

    def compose(self) -> ComposeResult:
        yield from (*self._pictures.values(), self.failures, self.details, self._source)

    def on_resize(self) -> None:
        self.draw()

    def tell(self, notice: str) -> None:
        self._notice = (notice, time.monotonic() + _NOTICE_SECONDS)

    def draw(self) -> None:
        state, now = self.follower.state, time.time()
        look = state.look(terminal=True)
        head = head_lines(state, look, now, self.size.width)
        self._lay_out(state, len(head))
        self._follow(state)
        self._pictures["head"].show(head)
        if box := self.boxes.get("stage"):
            self._pictures["stage"].show(stage_lines(state, look, now, (box.width, box.height)))
        self._draw_panes(state, look, now)
        self._draw_foot(state, look, now)

    def _has_changed(self, part: str, *inputs: object) -> bool:
        before, self._seen[part] = self._seen.get(part), inputs
        return before != inputs

    def _lay_out(self, state: State, head_rows: int) -> None:
        boxes = arrange(*self.size, head_rows=head_rows, stage=has_stage(state), zoomed=self.zoomed)
        if boxes != self.boxes:
            self.boxes = boxes
            for widget in self.children:
                place(widget, boxes.get(widget.id or ""))

    def _follow(self, state: State) -> None:
        """Fetches the chosen failure's report and code, and again when that code is edited."""
        self.failures.follow(state.work.entries)
        entry, project = self.failures.chosen, state.work.project
        if self._has_changed("entry", entry):
            self._files = [os.path.join(project, each.path) for each in places_of(entry, project)] if entry else []
        if self._has_changed("evidence", entry, *map(file_stamp, self._files)):
            self._fetch()

    @work(exclusive=True)
    async def _fetch(self) -> None:
        """If that is slow, what the list knows comes first. Showing it always would flicker."""
        entry, project = self.failures.chosen, self.follower.state.work.project
        if entry is None:
            return self._show(None)
        stopgap = asyncio.get_running_loop().call_later(_FETCH_SECONDS, self._show, (entry, Evidence()))
        try:
            evidence = await asyncio.to_thread(evidence_of, entry, project)
        finally:
            stopgap.cancel()
        return self._show((entry, evidence))

    def _show(self, about: tuple[Entry, Evidence] | None) -> None:
        self._about = about
        self.draw()

    def _draw_panes(self, state: State, look: Look, now: float) -> None:
        common, job, about = (look, self.boxes, now // 60), self.job, self._about
        known = (state.work, state.repository, state.scene.hidden, state.scene.mark)
        pages = {"Report": state.work.entries, "Source": state.work.entries and "source" not in self.boxes}
        self.details.pages = [page for page, is_there in (pages | {"History": True, "Output": job}).items() if is_there]
        progress = job and (job, job.lines, job.status)
        if (box := self.boxes.get("failures")) and self._has_changed("failures", common, known):
            self.failures.draw(state, look, box.inside[0])
        if (box := self.boxes.get("details")) and self._has_changed(
            "details", common, known, about, progress, self.details.page
        ):
            self.details.draw(state, about, job, look, box.inside)
        if (box := self.boxes.get("source")) and self._has_changed("source", common, about):
            self._source.set_title([(look.paint("Source", bold=True), "")], look)
            self._source.show(source_lines(about[1].sources, look, box.inside) if about else [])
            self._source.reveal(0)

    def _draw_foot(self, state: State, look: Look, now: float) -> None:
        (notice, until), cells, news = self._notice, self.size.width, self._pictures["news"]
        notice = notice if time.monotonic() < until else ""
        changed = self._has_changed(
            "news", notice, self.running, state.work, state.scene.hidden, look, cells, now // 20
        )
        if notice:
            news.show([look.paint(look.clip(look.safe(notice), cells), YELLOW)])
        elif self.running:
            news.show([progress_line(self.running, look, now, cells)])
        elif changed:
            news.show([news_line(state, look, now, cells)])
        if self._has_changed("keys", idle := self._idle_actions(state), look, self.boxes):
            first = "" if "details" in self.boxes else "zoom"
            self._pictures["keys"].show_buttons(key_row(idle, look, cells, first=first))

    @property
    def running(self) -> Job | None:
        return self.job if self.job and self.job.status is None else None

    def _idle_actions(self, state: State) -> list[str]:
        entry, free = self.failures.chosen, not self.running
        useful = {
            "stop": not free,
            "back": self.zoomed,
            "zoom": not self.zoomed,
            "rerun": free and entry and entry.kind != "rewritten",
            "blame": free and entry and entry.kind == "failing",
            "edit": entry,
            "verify": free and any(stored.fight.held for stored in state.work.suites.values()),
            "run_all": free and state.work.runs,
            "pet": not state.scene.hidden,
            "characters": not state.scene.hidden,
        }
        return [action for action, is_useful in useful.items() if not is_useful]

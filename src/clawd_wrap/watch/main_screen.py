"""What the keys and the mouse do in the live view."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from textual.binding import Binding

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.pet.projects import project_of
from clawd_wrap.pet.roster import pet_the_pet
from clawd_wrap.store import writing
from clawd_wrap.watch import commands
from clawd_wrap.watch.board import Board
from clawd_wrap.watch.failures import Entry
from clawd_wrap.watch.jobs import Command, Job
from clawd_wrap.watch.pages.keys import KEYS
from clawd_wrap.watch.picker import Picker
from clawd_wrap.watch.widgets import Pane


class MainScreen(Board):
    BINDINGS = [Binding(key.keys, key.action) for key in KEYS]  # noqa: RUF012 (Textual's own attribute)
    _asked_about = ""

    def on_pane_clicked(self, click: Pane.Clicked) -> None:
        if click.pane is self.failures:
            self.failures.choose_row(click.row)
            self._show_the_chosen()
            self.zoomed = click.twice
        self.draw()

    def action_move(self, step: int) -> None:
        if self.zoomed or self.failures.chosen is None:
            self.details.scroll_relative(y=step, animate=False, immediate=True)
        else:
            self.failures.move(step)
            self._show_the_chosen()
        self.draw()

    def action_scroll(self, pages: int) -> None:
        pane = self.details if "details" in self.boxes else self.failures
        pane.scroll_relative(y=pages * max(pane.size.height - 1, 1), animate=False, immediate=True)

    def action_turn(self, step: int) -> None:
        self.details.turn(step if "details" in self.boxes else 0)
        self.action_page(self.details.wanted)

    def action_page(self, page: str) -> None:
        self.details.wanted = page
        self.zoomed = self.zoomed or "details" not in self.boxes or page == "Keys"
        self.draw()

    def action_zoom(self) -> None:
        if self.zoomed:
            self.action_back()
        else:
            self.zoomed = True
            self.draw()

    def action_back(self) -> None:
        if not self.zoomed:
            self.action_interrupt()
        elif self.details.wanted == "Keys":
            self._show_the_chosen()
        self.zoomed = False
        self.draw()

    def action_interrupt(self) -> None:
        if self.running:
            self.action_stop()
        else:
            self.app.exit()

    def action_stop(self) -> None:
        if self.running and not self.running.stopped:
            threading.Thread(target=self.running.stop).start()

    def action_rerun(self) -> None:
        with self._telling_errors():
            self._start(commands.rerun(self._failing(), self.follower.state.work, self.follower.folder))

    def action_blame(self) -> None:
        with self._telling_errors():
            self._start(commands.blame(self._failing(), self.follower.folder))

    def action_verify(self) -> None:
        with self._telling_errors():
            self._start(commands.verify(self.follower.folder))

    def action_run_all(self) -> None:
        with self._telling_errors():
            self._start(commands.run_all(self.follower.state.work))

    def action_edit(self) -> None:
        with self._telling_errors():
            argv = commands.editor_argv(self._chosen(), self.follower.state.work.project, os.environ)
            with self.app.suspend():
                problem = _edit(argv)
            self.tell(problem)

    def action_pet(self) -> None:
        with self._telling_errors(), writing(patience=1) as db:
            pet_the_pet(db, project_of(db, self.follower.folder), time.time())

    def action_characters(self) -> None:
        self.app.push_screen(Picker(self.follower))

    def _show_the_chosen(self) -> None:
        self.details.wanted = "Source" if self.details.wanted == "Source" else "Report"

    def _chosen(self) -> Entry:
        if self.failures.chosen is None:
            raise ClawdError("no test is known to fail")
        return self.failures.chosen

    def _failing(self) -> Entry:
        if (entry := self._chosen()).kind == "rewritten":
            raise ClawdError("it passes now; v verifies it")
        return entry

    def _start(self, command: Command) -> None:
        if self.running:
            raise ClawdError("a command is running; x stops it")
        if command.of_an_agent not in ("", self._asked_about):
            self._asked_about = command.of_an_agent
            raise ClawdError(f"press again to run `{command.of_an_agent}`; only an agent has run it")
        self.job = Job(command)
        self.action_page("Output")

    @contextmanager
    def _telling_errors(self) -> Iterator[None]:
        self.tell("")
        try:
            yield
        except (ClawdError, OSError) as error:
            self.tell(str(error))
        self.draw()


def _edit(argv: list[str]) -> str:
    """What went wrong. It is not raised, since Textual takes the terminal back only after a block that ends well."""
    previous = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the editor's to answer
    try:
        status = subprocess.call(argv)
    except OSError as error:
        return f"cannot start {argv[0]}: {error.strerror}; set $EDITOR"
    finally:
        signal.signal(signal.SIGINT, previous)
    return f"{argv[0]} ended with status {status}" if status else ""

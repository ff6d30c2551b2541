"""The Textual application of `clawd watch`: the clock, the signals, and the terminal."""

import asyncio
import os
import signal
import sys
import time

from textual.app import App

from clawd_wrap.game.scene import FRAME_SECONDS
from clawd_wrap.watch.board import Board
from clawd_wrap.watch.main_screen import MainScreen
from clawd_wrap.watch.picker import Picker
from clawd_wrap.watch.state import Follower


class WatchApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    CSS = """
    Screen { overflow: hidden hidden; }
    Picture, Pane { position: absolute; display: none; }
    Pane {
        border: round #6c6c6c;
        border-title-color: ansi_default;
        padding: 0 1;
        overflow: hidden scroll;
        scrollbar-size: 0 0;
    }
    .ascii Pane { border: ascii #6c6c6c; }
    """

    def __init__(self, folder: str) -> None:
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"  # the terminal's own colours, be they dark or light
        self.animation_level = "none"
        self.follower = Follower(folder)
        self.main = MainScreen(self.follower)
        self.fault: Exception | None = None

    def get_default_screen(self) -> MainScreen:
        return self.main

    def on_mount(self) -> None:
        self._pick_borders()
        self.app_resume_signal.subscribe(self, lambda _: self.screen.refresh())  # Textual leaves it blank after Ctrl-Z
        self.run_worker(self._follow())

    async def _follow(self) -> None:
        """Frames go by the wall clock, so that all panes move together."""
        while True:
            self.follower.check_in_when_due()
            await asyncio.sleep(FRAME_SECONDS - time.time() % FRAME_SECONDS)
            if self.follower.is_behind(time.time()):
                await asyncio.to_thread(self.follower.read, time.time())
                self._pick_borders()
            if self.is_running and isinstance(self.screen, Board | Picker):
                self.screen.draw()

    def _pick_borders(self) -> None:
        self.set_class(self.follower.state.look(terminal=True).ascii, "ascii")

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print every local variable, and a run's environment is among them."""
        self.fault = self.fault or getattr(error, "error", error)  # a worker wraps its error
        self.exit()

    def stop_job(self) -> None:
        if self.main.job:
            self.main.job.stop()


def watch(folder: str) -> None:
    _use_the_terminal_of_stdout()
    app = WatchApp(folder)
    asyncio.run(_run(app))
    if app.fault:
        raise app.fault
    sys.exit(app.return_code)


async def _run(app: WatchApp) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        status = 0 if number == signal.SIGINT else 128 + number
        asyncio.get_running_loop().add_signal_handler(number, app.exit, None, status)
    try:
        await app.run_async()
    finally:
        app.stop_job()


def _use_the_terminal_of_stdout() -> None:
    """Textual draws on standard error, and spins on an input that has ended."""
    for stream in (0, 2):
        if not os.isatty(stream):
            os.dup2(1, stream)

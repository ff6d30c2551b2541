"""Runs the live view: a frame every 400 ms, and the keys in between."""

import functools
import os
import re
import select
import shutil
import signal
import sys
import termios
import time
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.control import Control
from rich.segment import ControlType, Segment, Segments

from clawd_wrap.game.scene import FRAME_SECONDS
from clawd_wrap.pet.projects import project_of
from clawd_wrap.pet.roster import pet_the_pet
from clawd_wrap.render.cells import Span, draw
from clawd_wrap.render.look import Look, look_for
from clawd_wrap.store import writing
from clawd_wrap.watch.frame import frame
from clawd_wrap.watch.picker import Picker
from clawd_wrap.watch.state import Follower, State

_KEY = re.compile(r"\x1b[\[O][0-9;]*[@-~]|.", re.DOTALL)
_STEPS = {"j": 1, "\x1b[B": 1, "\x1bOB": 1, "k": -1, "\x1b[A": -1, "\x1bOA": -1}


def one_frame(folder: str, columns: int) -> list[str]:
    follower, now = Follower(folder), time.time()
    follower.check_in()
    state = follower.state(now)
    return frame(state, _look(state, terminal=False), now, columns, 24)


def watch(folder: str) -> None:
    view = _View(folder)
    with suppress(KeyboardInterrupt), _taken_over(view) as keyboard:
        while view.open:
            view.draw()
            if select.select(keyboard, [], [], FRAME_SECONDS - time.time() % FRAME_SECONDS)[0]:
                for key in _KEY.findall(os.read(keyboard[0], 1024).decode(errors="replace") or "q"):
                    view.press(key)


class _View:
    def __init__(self, folder: str) -> None:
        self.open = True
        self.console = Console(force_terminal=True)
        self.shown: list[str] = []
        self._size = os.terminal_size((0, 0))
        self._folder = folder
        self._follower = Follower(folder)
        self._picker: Picker | None = None

    def draw(self) -> None:
        now, size = time.time(), shutil.get_terminal_size()
        if size != self._size:
            self._size, self.shown = size, []
        state = self._follower.state(now)
        self._follower.check_in_when_due(state)
        look = _look(state, terminal=True)
        compose = self._picker.frame if self._picker else frame
        lines = compose(state, look, now, size.columns - 1, size.lines - 1)
        keys = "up/down look   enter choose   esc back" if self._picker else "q quit   p pet   c characters"
        blank = [""] * (size.lines - 1 - len(lines))
        self._show([*lines, *blank, draw([Span(keys, dim=True)], look, size.columns - 1)])

    def press(self, key: str) -> None:
        if self._picker is None:
            self._press_on_stage(key)
        elif key in _STEPS:
            self._picker.move(_STEPS[key])
        elif key in "\x1bqc" or (key in "\r\n" and self._picker.choose()):
            self._picker = None

    def _press_on_stage(self, key: str) -> None:
        if key == "c":
            self._picker = Picker(self._follower.state(time.time()))
        elif key == "p":
            with writing() as db:
                pet_the_pet(db, project_of(db, self._folder), time.time())
        self.open = key not in "q\x1b\x04"

    def _show(self, lines: list[str]) -> None:
        """Only the lines that changed: redrawing the screen would be most of the view's CPU time."""
        changed = [(y, line) for y, line in enumerate(lines) if self.shown[y : y + 1] != [line]]
        self.shown = lines
        if changed:
            segments = [segment for y, line in changed for segment in (_start_of_line(y), Segment(line))]
            self.console.print(Segments(segments), crop=False, end="")


@functools.cache
def _start_of_line(y: int) -> Segment:
    return Control((ControlType.CURSOR_MOVE_TO, 0, y), (ControlType.ERASE_IN_LINE, 2)).segment


def _look(state: State, *, terminal: bool) -> Look:
    look = look_for(state.settings, terminal=terminal)
    return look._replace(ascii=True) if look.ambiguous_width != 1 else look


@contextmanager
def _taken_over(view: _View) -> Iterator[list[int]]:
    """The alternate screen and single keys, given back on exit and for Ctrl-Z. Yields the keyboard, if there is one."""
    keyboard = [0] if os.isatty(0) else []
    modes = termios.tcgetattr(0) if keyboard else []

    def take(taken: bool) -> None:
        view.shown = []
        view.console.set_alt_screen(taken)
        view.console.show_cursor(not taken)
        if keyboard and taken:
            tty.setcbreak(0, termios.TCSANOW)
        elif keyboard:
            termios.tcsetattr(0, termios.TCSANOW, modes)

    def suspend(*_: object) -> None:
        take(False)
        os.kill(os.getpid(), signal.SIGSTOP)
        take(True)

    signal.signal(signal.SIGTSTP, suspend)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        take(True)
        yield keyboard
    finally:
        take(False)

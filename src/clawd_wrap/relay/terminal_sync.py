"""Keeps a pty alike with the real terminal that it stands for.

The child's stdin and controlling terminal are the real ones, so keys, type-ahead and job control never pass through
here. What does is whatever a program asks of its *output*: curses sets modes on it, and less reads keys from it.
"""

import os
import termios
from contextlib import suppress
from threading import Lock
from typing import Any

from clawd_wrap.relay.keys import Keys
from clawd_wrap.relay.routes import Route, stop_translating

FLOOD = 1 << 20
"""After this many bytes the pty leaves newlines to the real terminal, which halves the kernel's work.

If the terminal is made raw right after a flood, the few lines on their way may lack their carriage returns.
"""
_PTY_CAPACITY = 1 << 17
_OUTPUT_FLAGS, _LOCAL_FLAGS = 1, 3
_NEWLINE_TO_CRLF = termios.OPOST | termios.ONLCR


class TerminalSync:
    def __init__(self, route: Route) -> None:
        self._terminal, self._pty = route.target, route.source
        self._keys = Keys(route.target, route.source, route.pty_path)
        self._set_through_pty = False
        self._terminal_modes = self._pty_modes = route.first_modes
        self._modes_to_restore = route.first_modes if self._in_foreground() else None
        # With only stderr here, a pager further down the pipeline may be the one that changes the modes.
        self._owns_modes = route.target == 1
        self._lock = Lock()
        self._open = True
        self._volume = self._in_flight = 0
        self._wrote_crlf = False
        self._flood_modes: tuple[list[Any], list[Any]] | None = None  # the pty's, and the terminal's that they mean

    @property
    def interactive(self) -> bool:
        return not self._pty_modes[_LOCAL_FLAGS] & termios.ICANON

    @property
    def terminal_translates(self) -> bool:
        return _translates(self._terminal_modes[_OUTPUT_FLAGS])

    def made_up_for(self, data: bytes) -> bytes:
        """Add the carriage returns that were left to the terminal, if it has gone raw while the data waited."""
        with suppress(termios.error):
            if not _translates(termios.tcgetattr(self._terminal)[_OUTPUT_FLAGS]):
                return data.replace(b"\n", b"\r\n")
        return data

    def untranslate(self, data: bytes) -> bytes:
        """Take back the pty's carriage returns if the terminal is going to add its own."""
        self.match_modes()
        by_pty = _translates(self._pty_modes[_OUTPUT_FLAGS]) or self._in_flight > 0
        self._in_flight -= len(data)
        if by_pty and self.terminal_translates:
            data = data.replace(b"\r\n", b"\n") if b"\r" in data else data
            self._watch_for_flood(data)
        return data

    def _watch_for_flood(self, data: bytes) -> None:
        """Translating twice doubles the kernel's work, so in a flood the pty leaves it to the terminal.

        For a moment after that, the pty's CRLF cannot be told from the child's: the child must have written none.
        """
        self._wrote_crlf = self._wrote_crlf or (b"\r" in data and b"\r\n" in data)  # one byte is found faster
        self._volume += len(data)
        if self._volume > FLOOD and not (self._wrote_crlf or self._flood_modes):
            with self._lock, suppress(termios.error):
                stop_translating(self._pty)
                self._pty_modes = termios.tcgetattr(self._pty)
                self._flood_modes = self._pty_modes, self._terminal_modes
                self._in_flight = _PTY_CAPACITY

    def match_modes(self) -> None:
        with self._lock, suppress(termios.error):
            if self._open:
                self._copy_changed_modes()

    def _copy_changed_modes(self) -> None:
        if (modes := termios.tcgetattr(self._pty)) != self._pty_modes and self._in_foreground():
            meant = self._flood_modes[1] if self._flood_modes and modes == self._flood_modes[0] else modes
            termios.tcsetattr(self._terminal, termios.TCSANOW, meant)
            self._pty_modes, self._terminal_modes = modes, termios.tcgetattr(self._terminal)
            self._owns_modes = self._set_through_pty = True
        elif (modes := termios.tcgetattr(self._terminal)) != self._terminal_modes:
            termios.tcsetattr(self._pty, termios.TCSANOW, modes)
            self._pty_modes = self._terminal_modes = modes
            self._set_through_pty = False

    def match_size(self) -> bool:
        """Whether the size had changed."""
        with self._lock, suppress(termios.error):
            if self._open and (size := termios.tcgetwinsize(self._terminal)) != termios.tcgetwinsize(self._pty):
                termios.tcsetwinsize(self._pty, size)
                return True
        return False

    def pass_keys(self) -> None:
        with self._lock, suppress(OSError):
            if self._open and self._in_foreground():
                self._keys.pass_on(made_raw=self.interactive and self._set_through_pty)

    def detach(self) -> None:
        """Call before the pty is closed."""
        with self._lock:
            self._open = False

    def restore(self) -> None:
        with suppress(termios.error):
            if self._modes_to_restore and self._owns_modes and self._in_foreground():
                termios.tcsetattr(self._terminal, termios.TCSANOW, self._modes_to_restore)

    def _in_foreground(self) -> bool:
        try:
            return os.tcgetpgrp(self._terminal) == os.getpgrp()
        except OSError:  # not the controlling terminal, so job control does not apply
            return True


def _translates(output_flags: int) -> bool:
    return output_flags & _NEWLINE_TO_CRLF == _NEWLINE_TO_CRLF

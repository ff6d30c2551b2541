"""Hands keys to a program that reads them from its output, as less does, and takes none from one that reads stdin.

Whole lines that are read this way echo twice. Off Linux, the program must ask its output for single keys.
"""

import fcntl
import os
import sys
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from select import select

_MOST = 1024
_UNCLAIMED = 0.25  # seconds that keys lie in the terminal before they are offered to the pty
_OFFER = 0.05


class Keys:
    def __init__(self, terminal: int, pty: int, pty_path: str) -> None:
        self._terminal, self._pty, self._pty_path = terminal, pty, pty_path
        self._lying_since: float | None = None
        self._last_was_read = False

    def pass_on(self, *, made_raw: bool) -> None:
        """`made_raw`: a program has asked the pty itself, and not the real terminal, for single keys."""
        if sys.platform == "linux":
            if self._reader_is_waiting():
                with _opened(os.ttyname(self._terminal)) as terminal:
                    os.write(self._pty, os.read(terminal, _MOST))
        elif made_raw:
            self._offer_unclaimed()
        else:
            self._lying_since, self._last_was_read = None, False

    def _reader_is_waiting(self) -> bool:
        with _opened(self._pty_path) as pty:
            try:
                os.read(pty, 0)
            except BlockingIOError:  # Linux refuses even an empty read while another process waits in one
                return True
        return False

    def _offer_unclaimed(self) -> None:
        """Other systems do not tell who reads. So keys are left to stdin's reader first, and returned if unread."""
        with _opened(os.ttyname(self._terminal)) as terminal, _opened(self._pty_path) as pty:
            if not _has_input(terminal):
                self._lying_since = None
                return
            self._lying_since = self._lying_since or time.monotonic()
            if self._last_was_read or time.monotonic() - self._lying_since >= _UNCLAIMED:
                self._lying_since = None
                os.write(self._pty, os.read(terminal, _MOST))
                self._last_was_read = _is_read_soon(pty)
                if not self._last_was_read:
                    _type_again(terminal, _take(pty) + _take(terminal))


@contextmanager
def _opened(path: str) -> Iterator[int]:
    """A descriptor of our own, since O_NONBLOCK on a shared one would reach the command."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _has_input(terminal: int) -> bool:
    return bool(select([terminal], [], [], 0)[0])


def _is_read_soon(pty: int) -> bool:
    deadline = time.monotonic() + _OFFER
    while (unread := _has_input(pty)) and time.monotonic() < deadline:
        time.sleep(0.002)
    return not unread


def _take(terminal: int) -> bytes:
    with suppress(BlockingIOError):
        return os.read(terminal, _MOST)
    return b""


def _type_again(terminal: int, keys: bytes) -> None:
    for key in keys:
        fcntl.ioctl(terminal, termios.TIOCSTI, bytes([key]))

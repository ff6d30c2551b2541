"""Sends the output to the recorder's process through a bounded backlog, so that the child need not wait for it."""

import fcntl
import os
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Condition

from clawd_wrap.relay.streams import start_thread, write_all
from clawd_wrap.run.reader_process import FINISH, frame

BACKLOG_LIMIT = 8 << 20
_FRAME_SIZE = 1 << 17
_FRAME_OVERHEAD = 200  # bytes of Python objects, which dominate when two streams alternate in tiny writes
_GATHERING = 0.02
_PIPE_SIZE = 1 << 19


class Backlog:
    def __init__(self, pipe: int, hurried: Callable[[], bool]) -> None:
        self._pipe = pipe
        _widen(self._pipe)
        self._hurried = hurried
        self._backlog: deque[tuple[int, bytearray]] = deque()
        self._size = 0
        self._closed = False
        self._changed = Condition()
        self.failed = False
        try:
            start_thread(self._send)
        except RuntimeError:
            self.failed = self._closed = True

    def feed(self, data: bytes, stream: int) -> None:
        with self._changed:
            while self._size > BACKLOG_LIMIT and not self._closed:
                if self._hurried():
                    return
                self._changed.wait(0.05)
            if not self._closed:
                self._append(stream, data)

    def finish(self, exit_code: int, interrupted: bool, fresh_line: bool) -> None:
        with self._changed:
            # Recording that the run was cut short matters more than reading the rest of it.
            while interrupted and self._hurried() and self._size > 2 * _FRAME_SIZE:
                self._size -= len(self._backlog.pop()[1]) + _FRAME_OVERHEAD
            self._append(FINISH, bytes([exit_code, interrupted, fresh_line]))
            self._closed = True
            self._changed.notify_all()

    def _append(self, kind: int, data: bytes) -> None:
        if not self._backlog or self._backlog[-1][0] != kind or len(self._backlog[-1][1]) >= _FRAME_SIZE:
            self._backlog.append((kind, bytearray()))
            self._size += _FRAME_OVERHEAD
            self._changed.notify_all()
        self._backlog[-1][1].extend(data)
        self._size += len(data)

    def _send(self) -> None:
        with suppress(OSError):  # the process has gone, and ReaderProcess says why
            kind = None
            while kind != FINISH:
                kind, payload = self._next_frame()
                write_all(self._pipe, frame(kind, payload))
        with self._changed:
            self._closed = True
        os.close(self._pipe)

    def _next_frame(self) -> tuple[int, bytearray]:
        with self._changed:
            self._changed.wait_for(lambda: self._backlog)
            self._changed.wait_for(lambda: len(self._backlog) > 1 or self._closed, _GATHERING)
            kind, payload = self._backlog.popleft()
            self._size -= len(payload) + _FRAME_OVERHEAD
            self._changed.notify_all()
        return kind, payload


def _widen(pipe: int) -> None:
    """With whole frames waiting in the pipe, the recorder never idles until this process is next scheduled."""
    if sys.platform == "linux":
        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)

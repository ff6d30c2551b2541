"""Moves one route's bytes on a thread, so that a stalled reader holds up neither signals nor the other stream."""

import os
import signal
import stat
import termios
import time
from collections.abc import Callable
from contextlib import suppress
from select import POLLERR, POLLHUP, POLLOUT, poll, select
from typing import TYPE_CHECKING

from clawd_wrap.relay.program import SHELL
from clawd_wrap.relay.routes import Route, stop_translating
from clawd_wrap.relay.streams import start_thread, write_all
from clawd_wrap.relay.terminal_sync import FLOOD, TerminalSync

if TYPE_CHECKING:
    from clawd_wrap.relay.writer_thread import WriterThread


Sink = Callable[[bytes, int], None]

_BLOCK = 1 << 16
_FLOOD_BLOCK = 1 << 18  # fewer hand-overs between the threads
_LARGEST_PIPE = 1 << 20
_TAIL = 256
# Time for a filter that the child started, as in `exec > >(tee log)`, to pass on the last lines.
_LINGER = 0.1


class Pump:
    def __init__(self, route: Route, sink: Sink, child: int) -> None:
        self.route = route
        self.sync = TerminalSync(route) if route.is_pty and route.to_terminal else None
        self.tail = b""
        self.error: OSError | None = None
        self.done = False
        self._sink, self._child = sink, child
        self._busy = self._exhausted = False
        self._cat = self._volume = 0
        self._writer: WriterThread | None = None
        self._child_ended, self._end_notice = os.pipe()

    def start(self, on_done: Callable[[], None]) -> None:
        try:
            start_thread(self._run, on_done)
        except RuntimeError:
            self._cat = self._hand_to_cat()
            self._close()

    @property
    def unwatched(self) -> bool:
        """There was no thread for it, so `cat` passes the output on."""
        return bool(self._cat)

    def cat_has_ended(self) -> bool:
        with suppress(ChildProcessError):
            return not self._cat or bool(os.waitpid(self._cat, os.WNOHANG)[0])
        return True

    def _run(self, on_done: Callable[[], None]) -> None:
        try:
            self._follow_child()
            self._drain()
        except OSError as error:
            self.error = error
            if self.route.is_pty and isinstance(error, BrokenPipeError):
                self._break_pipe()
        finally:
            self._close()
            on_done()

    def child_ended(self) -> None:
        os.close(self._end_notice)

    def idle(self) -> bool:
        """Whether all that the child has written so far is passed on."""
        with suppress(OSError):
            return self.done or not (select([self.route.source], [], [], 0)[0] or self._holds_output())
        return True

    def _holds_output(self) -> bool:
        return self._busy or bool(self._writer and self._writer.busy)

    def _follow_child(self) -> None:
        watched = [self.route.source, self._child_ended, *self._closable_target()]
        while not self._exhausted:
            ready = select(watched, [], [])[0]
            if self._child_ended in ready:
                return
            if ready == [self.route.target]:
                if _has_lost_reader(self.route.target):
                    raise BrokenPipeError
                watched.remove(self.route.target)
            self._move(_FLOOD_BLOCK if self._writer and self._writer.is_quick else _BLOCK)

    def _closable_target(self) -> list[int]:
        """The writing end of a pipe turns readable when its reader leaves; the child's next write must fail."""
        target = self.route.target
        return [target] if stat.S_ISFIFO(os.fstat(target).st_mode) and not self.route.is_pty else []

    def _break_pipe(self) -> None:
        """A closed pty raises no SIGPIPE by itself."""
        if not select([self._child_ended], [], [], 0)[0]:
            with suppress(OSError):
                os.kill(self._child, signal.SIGPIPE)

    def _drain(self) -> None:
        self._move(_LARGEST_PIPE)
        deadline = time.monotonic() + _LINGER
        while not self._exhausted and (left := deadline - time.monotonic()) > 0:
            select([self.route.source], [], [], left)
            self._move(_BLOCK)
        if self._writer:
            self._writer.wait()
        if not self._exhausted:
            self._hand_to_cat()

    def _move(self, limit: int) -> None:
        self._busy = True
        if data := self._read_available(limit):
            data = self.sync.untranslate(data) if self.sync else data
            self._watch_for_flood(len(data))
            self._pass_on(data)
        self._busy = False

    def _pass_on(self, data: bytes) -> None:
        if self._writer:
            counts_on_terminal = bool(self.sync and self.sync.terminal_translates)
            self._writer.send(lambda: self._deliver(data, counts_on_terminal=counts_on_terminal))
        else:
            self._deliver(data)

    def _deliver(self, data: bytes, *, counts_on_terminal: bool = False) -> None:
        write_all(self.route.target, self.sync.made_up_for(data) if self.sync and counts_on_terminal else data)
        self.tail = (self.tail + data[-_TAIL:])[-_TAIL:]
        self._sink(data, self.route.target)

    def _watch_for_flood(self, size: int) -> None:
        """Reading a pty and writing a terminal both wait for the kernel in small steps, so a flood overlaps them."""
        self._volume += size
        if self.sync and self._volume - size <= FLOOD < self._volume:
            from clawd_wrap.relay.writer_thread import WriterThread

            with suppress(RuntimeError):
                self._writer = WriterThread()

    def _read_available(self, limit: int) -> bytes:
        blocks = []
        while limit > 0 and (block := self._read(_BLOCK)):
            blocks.append(block)
            limit -= len(block)
        # A pty's CRLF must not be cut in two, and the child's own CR may come just before it.
        for _ in range(2):
            if self.sync and blocks and blocks[-1].endswith(b"\r"):
                blocks.append(self._read(1))
        return b"".join(blocks)

    def _read(self, size: int) -> bytes:
        try:
            data = os.read(self.route.source, size)
        except BlockingIOError:
            return b""
        except OSError:  # how a pty ends on Linux
            data = b""
        self._exhausted = not data
        return data

    def _hand_to_cat(self) -> int:
        """Leave `cat` to serve the child's background processes, which would die writing to a closed pipe."""
        source = self.route.source
        with suppress(termios.error):
            stop_translating(source)
        os.set_blocking(source, True)
        streams = [(os.POSIX_SPAWN_DUP2, source, 0), (os.POSIX_SPAWN_DUP2, self.route.target, 1)]
        argv = [SHELL, "-c", "trap '' HUP INT QUIT; cd /; command -p cat 2>/dev/null"]
        return os.posix_spawn(SHELL, argv, {}, file_actions=streams)

    def _close(self) -> None:
        if self.sync:
            self.sync.detach()
        os.close(self.route.source)
        self.done = True


def _has_lost_reader(pipe: int) -> bool:
    """A named pipe is readable with unread data too: on macOS, or if it is open for both."""
    poller = poll()
    poller.register(pipe, POLLOUT)
    return any(events & (POLLERR | POLLHUP) for _, events in poller.poll(0))


def ends_line(tail: bytes) -> bool:
    """Whether nothing but colour and cursor codes follows the last newline."""
    text, *codes = tail.rpartition(b"\n")[2].replace(b"\r", b"").split(b"\x1b")
    return not text and all(len(code.lstrip(b"[(?;0123456789")) <= 1 for code in codes)

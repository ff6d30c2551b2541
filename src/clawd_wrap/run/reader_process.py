"""The process in which the recorder runs.

Apart from the relay, it parses on another core, and no plugin can stall or crash the run. It is sent frames: a kind
(a stream's number, or FINISH), a length and that many bytes.
"""

from __future__ import annotations

import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from select import select
from typing import TYPE_CHECKING, NoReturn

from clawd_wrap.base.heap import keep_freed_memory
from clawd_wrap.relay.signals import TAKEN
from clawd_wrap.run.options import Options

if TYPE_CHECKING:
    from clawd_wrap.run.recorder import Recorder


FINISH = 0
PATIENCE = 8.0  # seconds for any one call, after which SIGALRM ends the process
_TICK = 0.25
_LENGTH_BYTES = 4


def frame(kind: int, payload: bytearray) -> bytes:
    return bytes([kind]) + len(payload).to_bytes(_LENGTH_BYTES) + payload


class ReaderProcess:
    """The relay's handle on the process."""

    def __init__(self, pid: int, pipe: int, trouble: str = "") -> None:
        self.pipe = pipe
        self._pid = pid
        self._trouble = trouble

    def has_ended(self) -> bool:
        if self._pid and (result := os.waitpid(self._pid, os.WNOHANG))[0]:
            self._pid, status = 0, os.waitstatus_to_exitcode(result[1])
            if status == -signal.SIGALRM:
                self._trouble = f"the reader or the store did not answer for {PATIENCE:g} s"
            elif status:
                self._trouble = f"the reader ended with status {status}"
        return not self._pid

    def close(self) -> str:
        """What went wrong that the process could not say itself."""
        if self.has_ended():
            return self._trouble
        os.kill(self._pid, signal.SIGKILL)
        return "a signal left no time"


def start_reader_process(options: Options, started: float, unwanted: list[int]) -> ReaderProcess:
    """Call with the wrapper's signals blocked, before any thread starts."""
    keep_freed_memory()
    reader, writer = os.pipe()
    try:
        pid = os.fork()
    except OSError as error:
        os.close(reader)
        return ReaderProcess(0, writer, str(error))
    if pid == 0:
        _serve(reader, [writer, *unwanted], options, started)
    os.close(reader)
    return ReaderProcess(pid, writer)


def _serve(pipe: int, unwanted: list[int], options: Options, started: float) -> NoReturn:
    status = 1
    try:
        for descriptor in unwanted:
            os.close(descriptor)
        _ignore_job_signals()
        _GuardedRecorder(options, started).watch(pipe)
        status = 0
    finally:
        os._exit(status)


def _ignore_job_signals() -> None:
    """An interrupted run is recorded too, and a suspended one must not hold the store's lock."""
    for number in {*TAKEN, signal.SIGTTIN, signal.SIGTTOU} - {signal.SIGCHLD}:
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())


class _GuardedRecorder:
    """Makes every call to the recorder. After a fault it makes no more, since the counts could be wrong."""

    def __init__(self, options: Options, started: float) -> None:
        from clawd_wrap.base import faults

        faults.hold_warnings()
        self._faults = faults
        self._recorder: Recorder | None = None
        gc.disable()  # importing makes many objects and no garbage
        self._guard(self._make_recorder, options, started)
        gc.freeze()
        gc.enable()

    def _make_recorder(self, options: Options, started: float) -> None:
        from clawd_wrap.worktree.position import locate, position_at

        # Before the slow imports, during which the user may check out another branch.
        position = position_at(locate(os.getcwd()))
        from clawd_wrap.run.recorder import Recorder

        self._recorder = Recorder(options, started, position)

    def watch(self, pipe: int) -> None:
        for received in _frames_and_ticks(pipe):
            self._guard(self._show, received)
        self._faults.release_warnings()

    def _show(self, received: tuple[int, bytes] | None) -> None:
        if self._recorder is None:
            return
        if received is None:
            self._recorder.tick()
        elif received[0] == FINISH:
            exit_code, interrupted, fresh_line = received[1]
            self._recorder.finish(exit_code, interrupted=bool(interrupted), fresh_line=bool(fresh_line))
            self._recorder = None  # a late tick would show the run as going again
            _flush_streams()
        else:
            self._recorder.feed(received[1], received[0])

    def _guard(self, call: Callable[..., None], *arguments: object) -> None:
        signal.setitimer(signal.ITIMER_REAL, PATIENCE)
        try:
            call(*arguments)
        except (Exception, SystemExit) as error:
            self._recorder = None
            self._faults.warn(f"this run was not recorded: {self._faults.describe(error)}", error)
        signal.setitimer(signal.ITIMER_REAL, 0)


def _flush_streams() -> None:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()


def _frames_and_ticks(pipe: int) -> Iterator[tuple[int, bytes] | None]:
    """Frames until the pipe closes, with None whenever a tick is due."""
    due = time.monotonic() + _TICK
    while True:
        if (left := due - time.monotonic()) <= 0:
            yield None
            due = time.monotonic() + _TICK
        elif select([pipe], [], [], left)[0]:
            try:
                header = _read_exactly(pipe, 1 + _LENGTH_BYTES)
                yield header[0], _read_exactly(pipe, int.from_bytes(header[1:]))
            except EOFError:
                return


def _read_exactly(pipe: int, size: int) -> bytes:
    blocks = []
    while size:
        if not (block := os.read(pipe, size)):
            raise EOFError
        blocks.append(block)
        size -= len(block)
    return b"".join(blocks)

"""Runs one clawd command for the live view, and keeps the end of what it prints."""

import os
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from clawd_wrap.base.bundled import module_argv
from clawd_wrap.output.lines import Lines

_LINES_KEPT = 1000
_LINE_LENGTH = 2000
# An interrupt first: a run is then still recorded, and an experiment removes its scratch copy.
_SIGNALS = ((signal.SIGINT, 5), (signal.SIGTERM, 3))


class Command(NamedTuple):
    title: str
    arguments: Sequence[str]
    """Those after `clawd`."""
    folder: str
    environment: Mapping[str, str] | None = None
    of_an_agent: str = ""
    """The command that it replays, if only an agent's hook has seen that run."""


class Job:
    """It has a session of its own and no terminal, so it can neither draw on the view nor wait for an answer."""

    def __init__(self, command: Command) -> None:
        self.title, self.began, self.stopped = command.title, time.monotonic(), False
        self.lines: tuple[str, ...] = ()
        self._child = subprocess.Popen(
            [*module_argv(), *command.arguments],
            cwd=command.folder,
            env=command.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def status(self) -> int | None:
        """None while it runs."""
        return self._child.poll()

    def stop(self) -> None:
        """Returns when it has ended, and with it all that it started."""
        if self.status is not None:
            return
        self.stopped = True
        for number, seconds in _SIGNALS:
            with suppress(OSError, subprocess.TimeoutExpired):
                os.killpg(self._child.pid, number)
                self._child.wait(seconds)
                break
        with suppress(OSError):
            os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()

    def _read(self) -> None:
        assert self._child.stdout is not None
        stream, kept, unended = Lines(), deque[str](maxlen=_LINES_KEPT), b""
        with self._child.stdout as pipe:
            while data := os.read(pipe.fileno(), 1 << 16):
                kept.extend(_shown(stream.feed(data)))
                # A row of dots, or "3  at 9fceb02 ... ", tells of progress before it ends.
                unended = (unended + data).rpartition(b"\n")[2][:_LINE_LENGTH]
                self.lines = (*kept, *(_shown(Lines().feed(unended + b"\n")) if unended else ()))


def _shown(text: str) -> list[str]:
    """`Lines` puts a newline before each line."""
    return [line.rpartition("\r")[2][:_LINE_LENGTH].expandtabs() for line in text.split("\n")[1:]]

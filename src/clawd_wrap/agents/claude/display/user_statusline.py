"""Runs the statusline that the user had before ours.

Ours refreshes every second, and Claude Code cancels a refresh that takes longer. So the user's command runs only as
often as it used to, and in a process that may outlive the refresh: until it ends, its last output stands in.
"""

import marshal
import os
import signal
from contextlib import suppress
from typing import NamedTuple, NoReturn

from clawd_wrap.agents.claude.display.frames import session_file
from clawd_wrap.agents.claude.display.payload import Payload, read_within
from clawd_wrap.base.files import write_atomically

PATIENCE = 0.5
_DEFAULT_INTERVAL = 60
_OUTPUT_LIMIT = 1 << 14
_RESET = "\x1b[0m"


class OwnLine(NamedTuple):
    command: str
    interval: int
    time_limit: float
    payload: Payload
    columns: str

    def lines(self, now: float) -> tuple[list[str], int]:
        """Its output, and for how many more seconds that holds."""
        question = (self.command, self.columns, self.payload.without_clock())
        asked, asked_at, output, running = self._load()
        age, interval = int(now) - int(asked_at), self.interval or _DEFAULT_INTERVAL
        if running and 0 <= age <= self.time_limit + 1:
            return _lines(output), 0
        if not running and asked == question and 0 <= age < interval:
            return _lines(output), interval - age
        self._save(question, now, output, running=True)
        fresh = self._ask(question, now)
        return (_lines(output), 0) if fresh is None else (_lines(fresh), interval)

    def _ask(self, question: object, now: float) -> bytes | None:
        reader, writer = os.pipe()
        if os.fork() == 0:
            self._work(question, now, writer)
        os.close(writer)
        return read_within(reader, PATIENCE)

    def _work(self, question: object, now: float, answer: int) -> NoReturn:
        try:
            _detach()
            output = self._run()
            self._save(question, now, output, running=False)
            os.write(answer, output)
        finally:
            os._exit(0)

    def _run(self) -> bytes:
        """Nothing if it fails, as in Claude Code; what it has printed if it is stopped."""
        (stdin, feed), (drain, stdout) = os.pipe(), os.pipe()
        child = os.posix_spawn(
            "/bin/sh",
            ["sh", "-c", self.command],
            {**os.environ, "CLAWD_INSIDE": f"<{self.command}>", **({"COLUMNS": self.columns} if self.columns else {})},
            file_actions=[(os.POSIX_SPAWN_DUP2, stdin, 0), (os.POSIX_SPAWN_DUP2, stdout, 1)],
            setpgroup=0,
            setsigdef=[signal.SIGPIPE],
        )
        os.close(stdin)
        os.close(stdout)
        return _collect(child, self.payload.raw, feed, drain, self.time_limit)

    def _load(self) -> tuple[object, float, bytes, bool]:
        try:
            with open(session_file(self.payload.session, "own"), "rb") as file:
                question, asked_at, output, running = marshal.loads(file.read())
        except (OSError, EOFError, ValueError, TypeError):
            return None, 0, b"", False
        return question, asked_at, output, running

    def _save(self, question: object, asked_at: float, output: bytes, *, running: bool) -> None:
        record = marshal.dumps((question, asked_at, output, running))  # type: ignore[arg-type]
        with suppress(OSError):
            write_atomically(session_file(self.payload.session, "own"), record)


def _detach() -> None:
    """Let go of Claude Code's pipes, or it would wait for us."""
    os.setsid()
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(null, descriptor)


def _collect(child: int, payload: bytes, feed: int, drain: int, time_limit: float) -> bytes:
    output = b""
    signal.signal(signal.SIGALRM, _time_is_up)
    signal.setitimer(signal.ITIMER_REAL, time_limit)
    try:
        with suppress(BrokenPipeError), open(feed, "wb") as stdin:
            stdin.write(payload)
        while len(output) < _OUTPUT_LIMIT and (block := os.read(drain, _OUTPUT_LIMIT)):
            output += block
        os.close(drain)
        return output if os.waitpid(child, 0)[1] == 0 else b""
    except TimeoutError:
        with suppress(OSError):
            os.killpg(child, signal.SIGKILL)
        return output
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _time_is_up(*_: object) -> NoReturn:
    raise TimeoutError


def _lines(output: bytes) -> list[str]:
    text = output.decode(errors="replace").replace("\0", "").replace("\r\n", "\n").rstrip()
    if "\x1b[" in text and not text.endswith(_RESET):
        text += _RESET
    return text.split("\n") if text else []

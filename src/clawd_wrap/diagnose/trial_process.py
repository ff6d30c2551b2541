"""Runs one command out of sight, and leaves none of its processes behind."""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from clawd_wrap.worktree.scratch.copy import Command

_TICK = 0.1
_GRACE = 2
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """The first signal unwinds the stack. Later ones are dropped, so that they cannot cut the cleaning short."""

    def leave(number: int, _: object) -> None:
        for each in previous:
            signal.signal(each, signal.SIG_IGN)
        raise SystemExit(128 + number)

    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    previous = {number: signal.getsignal(number) for number in _ENDING_SIGNALS[: 2 if under_nohup else 3]}
    for number in previous:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def run_unseen(command: Command, feed: Callable[[bytes], None], seconds: float) -> int | None:
    """The exit status; None if it did not end in time. It has no terminal, so nothing can wait for the user."""
    with subprocess.Popen(
        command.argv,
        cwd=command.cwd,
        env=command.variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as child:
        try:
            return _read_to_the_end(child, feed, time.monotonic() + seconds)
        finally:
            _stop(child)


def _read_to_the_end(child: "subprocess.Popen[bytes]", feed: Callable[[bytes], None], deadline: float) -> int | None:
    """A server that the tests started may hold the pipe open after they end."""
    assert child.stdout is not None
    with selectors.DefaultSelector() as selector, suppress(subprocess.TimeoutExpired):
        selector.register(child.stdout, selectors.EVENT_READ)
        while time.monotonic() < deadline:
            if (status := child.poll()) is not None:
                deadline = min(deadline, time.monotonic() + _GRACE)
            if not selector.select(_TICK):
                if status is not None:
                    return status
            elif data := os.read(child.stdout.fileno(), 1 << 16):
                feed(data)
            else:
                return child.wait(deadline - time.monotonic())
    return child.poll()


def _stop(child: "subprocess.Popen[bytes]") -> None:
    """A runner gets a moment to end what it started in other groups."""
    with suppress(OSError, subprocess.TimeoutExpired):
        if child.poll() is None:
            os.killpg(child.pid, signal.SIGINT)
            child.wait(_GRACE)
    with suppress(OSError):
        os.killpg(child.pid, signal.SIGKILL)

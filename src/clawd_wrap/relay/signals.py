"""The wrapper's own signals: which it takes, how it waits for them and how it dies by one."""

from __future__ import annotations

import os
import signal

TYPE_CHECKING = False  # importing typing would delay the child
if TYPE_CHECKING:
    from typing import NoReturn

TERMINATING = {signal.SIGHUP, signal.SIGTERM}
INTERRUPTING = {signal.SIGINT, signal.SIGQUIT, *TERMINATING}
FORWARDED = {signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM, signal.SIGTSTP, signal.SIGCONT, *INTERRUPTING}
TAKEN = {signal.SIGCHLD, signal.SIGWINCH, *FORWARDED}


class Inheritance:
    """The caller's mask and dispositions. Making one holds signals back until an Inbox can take them."""

    def __init__(self) -> None:
        self._mask = signal.pthread_sigmask(signal.SIG_BLOCK, TAKEN)
        self.ignored: set[int] = {number for number in TAKEN if signal.getsignal(number) == signal.SIG_IGN}
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # while it is ignored, exit statuses are thrown away

    def restore(self) -> None:
        # Python ignores PIPE and XFSZ as it starts, and keeps no record of what they were.
        for number in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT, signal.SIGCHLD):
            signal.signal(number, signal.SIG_IGN if number in self.ignored else signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, self._mask)


class Inbox:
    """Signals as bytes in a pipe, so that no work happens in a handler."""

    def __init__(self) -> None:
        self._reader, self._writer = os.pipe()
        os.set_blocking(self._writer, False)
        signal.set_wakeup_fd(self._writer, warn_on_full_buffer=False)
        for number in TAKEN:
            signal.signal(number, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, TAKEN)

    def wait(self, timeout: float) -> list[int]:
        """The signals that have come, each once and in order."""
        from select import select

        if not select([self._reader], [], [], timeout)[0]:
            return []
        return [number for number in dict.fromkeys(os.read(self._reader, 4096)) if number]

    def wake(self) -> None:
        os.write(self._writer, b"\0")


def take_default_action(number: int) -> None:
    """Take a signal's default action. Returns after a stop, or if there is no action."""
    handler = None if number == signal.SIGKILL else signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
    signal.raise_signal(number)
    signal.signal(number, handler or signal.SIG_DFL)


def exit_like(status: int) -> NoReturn:
    """End as the child did; `status` is negative for a signal. Interpreter teardown would only cost time."""
    if status < 0:
        try:
            _forgo_core_dump()
            take_default_action(-status)
        finally:
            os._exit(128 - status)  # process 1 of a container cannot signal itself
    os._exit(status)


def _forgo_core_dump() -> None:
    import resource

    # Linux disregards a limit of 0 when cores go to a program, but takes 1 to mean "none".
    limit = 1 if resource.getrlimit(resource.RLIMIT_CORE)[1] else 0
    resource.setrlimit(resource.RLIMIT_CORE, (limit, limit))

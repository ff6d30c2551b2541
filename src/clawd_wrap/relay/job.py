"""Job control: makes the wrapper and its child look like one process to the shell."""

import os
import signal
from contextlib import suppress

from clawd_wrap.relay.signal_origin import SignalOrigin
from clawd_wrap.relay.signals import take_default_action


class Job:
    def __init__(self, child: int) -> None:
        self._child = child
        self._origin = SignalOrigin(child)
        self._terminal = _controlling_terminal()

    def forward(self, number: int) -> None:
        with suppress(OSError):
            if not self._origin.also_received(number):
                os.kill(self._child, number)
            elif self._child_broke_away():
                os.killpg(self._child, number)

    def announce_resize(self) -> None:
        """The terminal's own SIGWINCH came before the pty had the new size."""
        with suppress(OSError):
            os.killpg(os.getpgid(self._child), signal.SIGWINCH)

    def stop_like_child(self, number: int) -> None:
        """Returns once continued. Off a terminal, whoever sent the child a SIGSTOP will continue only the child."""
        if number != signal.SIGSTOP:
            take_default_action(number)
        elif self._terminal is not None:
            take_default_action(signal.SIGTSTP)

    def lend_terminal(self) -> None:
        with suppress(OSError):
            if os.isatty(1) and self._child_broke_away() and self._move_foreground(os.getpgrp(), self._child):
                os.killpg(self._child, signal.SIGCONT)

    def close(self) -> None:
        self._origin.close()
        with suppress(OSError):
            self._move_foreground(self._child, os.getpgrp())

    def _child_broke_away(self) -> bool:
        """`timeout` starts a process group. Unwrapped, it would have led the job, and so stayed in the foreground."""
        return os.getpgrp() == os.getpid() and os.getpgid(self._child) == self._child

    def _move_foreground(self, old: int, new: int) -> bool:
        if self._terminal is None or os.tcgetpgrp(self._terminal) != old:
            return False
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTOU])
        try:
            os.tcsetpgrp(self._terminal, new)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return True


def _controlling_terminal() -> int | None:
    try:
        return os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return None

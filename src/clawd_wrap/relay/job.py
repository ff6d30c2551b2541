"""Job control: makes the wrapper and its child look like one process to the shell."""

import os
import signal
from contextlib import suppress

from clawd_wrap.relay.signal_origin import SignalOrigin
from clawd_wrap.relay.signals import take_default_action


class Job:
    def __init__(self, child: int) -> None:
        self.child = child
        self.awaited = child
        """The process of ours that stops and ends when the command does."""

    def begin(self) -> None:
        """Call after the last fork, so that no other process holds what is opened here."""
        self._origin = SignalOrigin(self.child)
        self._terminal = _controlling_terminal()

    def forward(self, number: int) -> None:
        with suppress(OSError):
            if not self._origin.also_received(number):
                os.kill(self.child, number)
            elif self._child_broke_away():
                os.killpg(self.child, number)

    def announce_resize(self) -> None:
        """The terminal's own SIGWINCH came before the pty had the new size."""
        with suppress(OSError):
            os.killpg(os.getpgid(self.child), signal.SIGWINCH)

    def stop_like_child(self, number: int) -> None:
        """Returns once continued. Off a terminal, whoever sent the child a SIGSTOP will continue only the child."""
        if number != signal.SIGSTOP:
            take_default_action(number)
        elif self._terminal is not None:
            take_default_action(signal.SIGTSTP)

    def tend_terminal(self) -> None:
        """Lend it to a child that has started a group of its own."""
        with suppress(OSError):
            if os.isatty(1) and self._child_broke_away() and self._move_foreground(os.getpgrp(), self.child):
                os.killpg(self.child, signal.SIGCONT)

    def close(self) -> None:
        self._origin.close()
        with suppress(OSError):
            self._move_foreground(self.child, os.getpgrp())

    def _child_broke_away(self) -> bool:
        """`timeout` starts a process group. Unwrapped, it would have led the job, and so stayed in the foreground."""
        return os.getpgrp() == os.getpid() and os.getpgid(self.child) == self.child

    def _move_foreground(self, old: int, new: int) -> bool:
        if self._terminal is None or os.tcgetpgrp(self._terminal) != old:
            return False
        set_foreground(self._terminal, new)
        return True


def set_foreground(terminal: int, group: int) -> None:
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTOU])
    try:
        os.tcsetpgrp(terminal, group)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _controlling_terminal() -> int | None:
    try:
        return os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return None

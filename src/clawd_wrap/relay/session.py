"""Attends a started child until it has ended and its output is passed on."""

import os
import signal
import time
from collections.abc import Callable

from clawd_wrap.relay.job import Job
from clawd_wrap.relay.pump import Pump, Sink, ends_line
from clawd_wrap.relay.routes import Route
from clawd_wrap.relay.signals import FORWARDED, INTERRUPTING, TERMINATING, Inbox, take_default_action

_TICK = 0.1
_INTERACTIVE_TICK = 0.02
_FLUSH_BEFORE_STOP = 0.2
# Seconds left for the output, and for everything, once the child is gone and we were told to end.
_OUTPUT_ALLOWANCE = 0.4
_WHOLE_ALLOWANCE = 0.85


class Session:
    def __init__(self, job: Job, routes: list[Route], sink: Sink, ignored: set[int]) -> None:
        self.interrupted = False
        self._killed_by_key = False
        self._interrupting = INTERRUPTING - ignored
        self._told_to_end_at: float | None = None
        self._pumps = [Pump(route, sink, job.child) for route in routes]
        self._syncs = [pump.sync for pump in self._pumps if pump.sync]
        self._job = job
        job.begin()
        self._inbox = Inbox()

    @property
    def hurried(self) -> bool:
        return self._told_to_end_at is not None

    @property
    def fresh_line(self) -> bool:
        on_screen = [pump for pump in self._pumps if pump.route.to_terminal]
        if on_screen and self._killed_by_key:  # the terminal echoed ^C
            return False
        return all(ends_line(pump.tail) for pump in on_screen or self._pumps)

    @property
    def unwatched(self) -> bool:
        return any(pump.unwatched for pump in self._pumps)

    @property
    def write_errors(self) -> list[OSError]:
        return [pump.error for pump in self._pumps if pump.error and not isinstance(pump.error, BrokenPipeError)]

    def run(self) -> int:
        """The child's exit status, negative for a signal."""
        for pump in self._pumps:
            pump.start(self._inbox.wake)
        while (status := self._reap()) is None:
            self._attend()
        self._job.close()
        self._finish_output()
        self.interrupted |= status < 0 or any(pump.error for pump in self._pumps)
        self._killed_by_key = -status in (signal.SIGINT, signal.SIGQUIT)
        return status

    def wait_for(self, condition: Callable[[], bool], allowance: float = _WHOLE_ALLOWANCE) -> None:
        """After the child's end, wait for `condition`, but only briefly if a signal has told us to end."""
        while not condition():
            left = _TICK if self._told_to_end_at is None else self._told_to_end_at + allowance - time.monotonic()
            if left <= 0:
                return
            numbers = self._inbox.wait(min(left, _TICK))
            if self._interrupting.intersection(numbers) and not self.hurried:
                self._told_to_end_at = time.monotonic()
            elif signal.SIGTSTP in numbers:
                take_default_action(signal.SIGTSTP)

    def _reap(self) -> int | None:
        pid, status = os.waitpid(self._job.awaited, os.WNOHANG | os.WUNTRACED)
        if pid and os.WIFSTOPPED(status):
            self._flush()
            self._job.stop_like_child(os.WSTOPSIG(status))
        elif pid:
            return os.waitstatus_to_exitcode(status)
        return None

    def _attend(self) -> None:
        interactive = any(sync.interactive for sync in self._syncs)
        numbers = self._inbox.wait(_INTERACTIVE_TICK if interactive else _TICK)
        self._match_terminals()
        for number in numbers:
            self._note(number)
            if number in FORWARDED:
                self._job.forward(number)
        self._job.tend_terminal()

    def _match_terminals(self) -> None:
        for sync in self._syncs:
            if sync.match_size():
                self._job.announce_resize()
            sync.match_modes()
            sync.pass_keys()

    def _note(self, number: int) -> None:
        if number in self._interrupting:
            self.interrupted = True
            if number in TERMINATING:
                self._told_to_end_at = time.monotonic()

    def _flush(self) -> None:
        """Let the child's last words land before the shell's prompt. The reader may have been stopped too."""
        deadline = time.monotonic() + _FLUSH_BEFORE_STOP
        while time.monotonic() < deadline and not all(pump.idle() for pump in self._pumps):
            time.sleep(0.002)
        self._match_terminals()

    def _finish_output(self) -> None:
        for number in self._inbox.wait(0):
            self._note(number)
        if self.hurried:
            self._told_to_end_at = time.monotonic()
        for pump in self._pumps:
            pump.child_ended()
        self.wait_for(lambda: all(pump.done for pump in self._pumps), _OUTPUT_ALLOWANCE)
        deadline = time.monotonic() + _WHOLE_ALLOWANCE  # a background process keeps `cat` for as long as it lives
        self.wait_for(lambda: time.monotonic() > deadline or all(pump.cat_has_ended() for pump in self._pumps))
        for sync in self._syncs:
            sync.restore()

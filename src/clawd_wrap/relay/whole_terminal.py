"""`--pty` for a caller with no terminal at all: the command gets one as stdin, stdout and /dev/tty.

That takes a new session. Like a shell, a process of ours leads it, with the command as its foreground job: a command
that led it could not be suspended, and its end would hang up its background processes.
"""

import os
import signal
import stat
import termios
from contextlib import suppress
from select import select
from typing import Any, NoReturn

import pexpect
from ptyprocess import PtyProcess  # type: ignore[import-untyped]

from clawd_wrap.relay.job import Job, set_foreground
from clawd_wrap.relay.program import SHELL, Program
from clawd_wrap.relay.routes import Route, nominal_size, stop_translating
from clawd_wrap.relay.signal_origin import SignalOrigin
from clawd_wrap.relay.signals import exit_like, take_default_action

_LOCAL_FLAGS, _KEYS = 3, 6
_INHERITED = range(3, 1024)


class _Spawn(pexpect.spawn):  # type: ignore[type-arg]
    def _spawnpty(self, args: list[str], **options: Any) -> PtyProcess:
        """pexpect closes the caller's other descriptors, such as those of make's job server, unless told here."""
        return PtyProcess.spawn(args, pass_fds=_INHERITED, **options)


class TerminalJob(Job):
    """Starts the command. `routes` are pipes, stdout's first, and that one is fed by the terminal instead."""

    def __init__(self, program: Program, routes: list[Route]) -> None:
        kept = {descriptor: route.inlet for route in routes[1:] for descriptor in route.descriptors}
        if _brings_input(0):
            kept[0] = os.dup(0)
        reader, writer = os.pipe()
        errors = os.dup(2)
        # Held for good: once collected, it would end the session.
        self._spawn = _Spawn(SHELL, dimensions=nominal_size(), preexec_fn=lambda: _lead(program, kept, errors, writer))
        os.close(writer)
        os.close(errors)
        with open(reader) as pipe:
            pid, _, self._path = pipe.read().partition(" ")
        if not pid:  # the leader has said why
            exit_like(os.waitstatus_to_exitcode(os.waitpid(self._spawn.pid or 0, 0)[1]))
        super().__init__(int(pid))
        self.awaited = self._spawn.pid or 0
        routes[0].read_from_pty(self._spawn.child_fd)

    def begin(self) -> None:
        super().begin()
        self._outside_origin = SignalOrigin(-self.child, own_group=True)

    def forward(self, number: int) -> None:
        """Only a signal for every descendant reaches the other session by itself."""
        for_group, for_all = self._origin.also_received(number), self._outside_origin.also_received(number)
        with suppress(OSError):
            if not for_all:
                os.kill(-self.child if for_group else self.child, number)

    def stop_like_child(self, number: int) -> None:
        take_default_action(signal.SIGTSTP)
        os.kill(self.awaited, signal.SIGCONT)

    def tend_terminal(self) -> None:
        """Nobody can type here, so every read gets end-of-file, as from /dev/null, and no prompt hangs a build."""
        with suppress(OSError, termios.error):
            terminal = os.open(self._path, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
            try:
                modes = termios.tcgetattr(terminal)
                would_show = modes[_LOCAL_FLAGS] & (termios.ECHO | termios.ICANON) == termios.ECHO
                if not (would_show or select([terminal], [], [], 0)[0]):
                    os.write(self._spawn.child_fd, modes[_KEYS][termios.VEOF])
            finally:
                os.close(terminal)

    def close(self) -> None:
        self._outside_origin.close()
        super().close()


def _brings_input(descriptor: int) -> bool:
    status = os.fstat(descriptor)
    return not (stat.S_ISCHR(status.st_mode) and status.st_rdev == os.stat(os.devnull).st_rdev)


def _lead(program: Program, kept: dict[int, int], errors: int, announcement: int) -> NoReturn:
    """Runs in pexpect's child, which has the terminal as 0, 1 and 2, and ends as the command does."""
    _keep_output_exact()
    os.dup2(errors, 2)
    command = program.start({2: 1, **kept}, prepare=_take_foreground)
    try:
        os.write(announcement, f"{command} {os.ttyname(0)}".encode())
        os.closerange(2, max(os.sysconf("SC_OPEN_MAX"), _INHERITED.stop))
        status = _await(command)
        with suppress(OSError):
            set_foreground(0, os.getpid())
        exit_like(status)
    finally:
        os._exit(1)


def _keep_output_exact() -> None:
    stop_translating(0)
    modes = termios.tcgetattr(0)
    modes[_LOCAL_FLAGS] &= ~termios.ECHOCTL  # macOS would show each end-of-file as ^D
    termios.tcsetattr(0, termios.TCSANOW, modes)


def _take_foreground() -> None:
    os.setpgid(0, 0)
    set_foreground(1, os.getpid())


def _await(command: int) -> int:
    """Passes a suspension on to the wrapper. Whoever sent a SIGSTOP will continue only the command."""
    while os.WIFSTOPPED(status := os.waitpid(command, os.WUNTRACED)[1]):
        if os.WSTOPSIG(status) == signal.SIGTSTP:
            signal.raise_signal(signal.SIGSTOP)
    return os.waitstatus_to_exitcode(status)

"""Finds and starts a program the way a shell does."""

from __future__ import annotations

import errno
import os
import signal
import sys

from clawd_wrap.relay.signals import Inheritance

TYPE_CHECKING = False  # importing typing would delay the child
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

NOT_RUNNABLE = 126
NOT_FOUND = 127
SHELL = "/bin/sh"


class Program:
    def __init__(self, argv: list[str], environment: dict[bytes, bytes]) -> None:
        self._argv = argv
        self._environment = environment
        self.signals = Inheritance()

    def become(self) -> NoReturn:
        """Replace this process."""
        os._exit(_complain(self._argv[0], *self._execute()))

    def start(self, streams: dict[int, int], prepare: Callable[[], None] = lambda: None) -> int:
        """The pid of a child whose descriptors are replaced by `streams`, once it has called `prepare`.

        Exits if it cannot be run.
        """
        reader, writer = os.pipe()
        pid = os.fork()
        if pid == 0:
            self._start_in_child(streams, prepare, writer)
        os.close(writer)
        with open(reader, "rb", buffering=0) as pipe:
            failure = pipe.readall()
        if failure:
            os.waitpid(pid, 0)
            os._exit(_complain(self._argv[0], failure[0], failure[1:].decode()))
        return pid

    def _start_in_child(self, streams: dict[int, int], prepare: Callable[[], None], failures: int) -> NoReturn:
        try:
            prepare()
            for descriptor, replacement in streams.items():
                os.dup2(replacement, descriptor)
            status, reason = self._execute()
            os.write(failures, bytes([status]) + reason.encode())
        finally:
            os._exit(NOT_RUNNABLE)

    def _execute(self) -> tuple[int, str]:
        """Returns only on failure, with the exit status and the reason."""
        self.signals.restore()
        name = self._argv[0]
        if "/" in name:
            return self._execute_file(name)
        folders = os.fsdecode(self._environment.get(b"PATH", os.defpath)).split(os.pathsep)
        paths = (os.path.join(folder or os.curdir, name) for folder in folders)
        failures = [self._execute_file(path) for path in paths if os.path.isfile(path)]
        return failures[0] if failures else (NOT_FOUND, "command not found")

    def _execute_file(self, path: str) -> tuple[int, str]:
        environment = self._environment
        if environment.get(b"_") == os.fsencode(sys.argv[0]):  # a shell puts the program's path there
            environment = {**environment, b"_": os.fsencode(path)}
        try:
            _execute_binary_or_script(path, self._argv, environment)
        except FileNotFoundError as error:
            return NOT_FOUND, f"bad interpreter: {error.strerror}" if os.path.exists(path) else str(error.strerror)
        except OSError as error:
            return NOT_RUNNABLE, os.strerror(errno.EISDIR) if os.path.isdir(path) else str(error.strerror)


def _execute_binary_or_script(path: str, argv: list[str], environment: dict[bytes, bytes]) -> NoReturn:
    try:
        os.execve(path, argv, environment)
    except OSError as error:
        if error.errno != errno.ENOEXEC or _is_binary(path):
            raise
    os.execve(SHELL, [SHELL, path, *argv[1:]], environment)


def _is_binary(path: str) -> bool:
    with open(path, "rb") as file:
        return b"\0" in file.readline(80)


def _complain(name: str, status: int, reason: str) -> int:
    from contextlib import suppress

    from clawd_wrap.base.ci_commands import disarmed
    from clawd_wrap.base.text import inert

    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    with suppress(OSError):
        os.write(2, os.fsencode(disarmed(f"clawd: {inert(name)}: {reason}\n")))
    return status

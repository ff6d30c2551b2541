"""Tells a signal that was sent to the whole job from one that was sent to the wrapper alone.

The child shares the wrapper's process group, so Ctrl-C or a kill of every descendant reaches it directly, and
forwarding that would deliver it twice. An idle shell beside the child reports what it receives.
It also sees the wrapper vanish, and then passes on the one signal that cannot be caught.
"""

import os
import signal
from contextlib import suppress
from select import select
from typing import Any

from clawd_wrap.relay.program import SHELL
from clawd_wrap.relay.signals import FORWARDED

# The child's pid comes on stdin and names are kept out, so that no `pkill -f` meant for the wrapper matches this.
_SCRIPT = """
for n do trap "echo $n; woken=1" $n; done
read -r pid
while woken=; if read -r line; then echo "$line"; else [ "$woken" ]; fi; do :; done
kill -9 "$pid"
"""
# Whoever signals a tree of processes one by one needs a moment to reach the shell.
_GRACE = 0.05
_PATIENCE = 0.5


class SignalOrigin:
    def __init__(self, child: int, *, own_group: bool = False) -> None:
        """A negative `child` is a group. With `own_group`, only signals for every descendant are seen."""
        self._seen: set[bytes] = set()
        self._asked = 0
        self._pid = 0
        with suppress(OSError):  # without the shell every signal is forwarded
            self._start(own_group)
            os.write(self._questions, b"%d\n" % child)

    def _start(self, own_group: bool) -> None:
        stdin, self._questions = os.pipe()
        self._answers, stdout = os.pipe()
        streams = [
            (os.POSIX_SPAWN_DUP2, stdin, 0),
            (os.POSIX_SPAWN_DUP2, stdout, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        argv = ["sh", "-c", _SCRIPT, "signals", *map(str, FORWARDED)]
        group: dict[str, Any] = {"setpgroup": 0} if own_group else {}
        self._pid = os.posix_spawn(SHELL, argv, {}, file_actions=streams, setsigmask=(), setsigdef=FORWARDED, **group)
        os.close(stdin)
        os.close(stdout)

    def also_received(self, number: int) -> bool:
        report = b"%d" % number
        if self._pid and report not in self._seen:
            with suppress(OSError):
                self._catch_up()
        received = report in self._seen
        self._seen.discard(report)
        return received

    def _catch_up(self) -> None:
        select([self._answers], [], [], _GRACE)
        self._asked += 1
        question = b"?%d" % self._asked
        os.write(self._questions, question + b"\n")
        while question not in self._seen and select([self._answers], [], [], _PATIENCE)[0]:
            self._seen.update(os.read(self._answers, 4096).split() or [question])
        self._seen.discard(question)

    def close(self) -> None:
        if self._pid:
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)

"""The agent's session whose shell command started this process."""

import os
from collections.abc import Iterator
from contextlib import suppress

from clawd_wrap.agents import spool
from clawd_wrap.base.environment import marked_sessions, under_gemini

_GENERATIONS = 20


def calling_session() -> str | None:
    """Where one agent runs another, both leave their marks. The inner one is the last that a hook has heard from."""
    sessions = [*marked_sessions(), *_sessions_of_ancestors()]
    return max(sessions, key=spool.last_heard, default=None)


def _sessions_of_ancestors() -> Iterator[str]:
    """Gemini CLI does not tell a command its session."""
    clients, pid = spool.sessions_by_client() if under_gemini() else {}, os.getppid()
    for _ in range(_GENERATIONS if clients else 0):
        if pid in clients:
            yield clients[pid]
            return
        if not (pid := _parent_of(pid)):
            return


def _parent_of(pid: int) -> int:
    with suppress(OSError, ValueError):
        if os.path.isdir("/proc/self"):
            with open(f"/proc/{pid}/stat", "rb") as status:
                return int(status.read().rpartition(b")")[2].split()[1])
        import subprocess  # only macOS needs it

        return int(subprocess.run(["ps", "-o", "ppid=", "-p", str(pid)], capture_output=True).stdout)
    return 0

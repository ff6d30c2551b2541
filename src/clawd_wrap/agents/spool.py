"""The files that Python shares with after-tool.sh, which leaves ordinary tool calls for later. In the state folder:

    spool/calls/AGENT.PID.N.call   a payload without its output, as one line; it is whole once the line has its end
    spool/SESSION.room             how many calls may wait before the session's next one must start Python
    spool/SESSION.checks           what else makes a call ordinary, one check a line
    spool/PID.client               the session of a client that does not name it to its commands, for the wrapper

The script only compares and copies them. It never runs what it reads, since a sandbox may be allowed to write here.
"""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from clawd_wrap.base.files import write_atomically
from clawd_wrap.base.folders import state_path
from clawd_wrap.base.ownership import make_folder
from clawd_wrap.cmdline.vocabulary import plugins_stamp, vocabulary

_SESSION = r"[A-Za-z0-9_-]{1,100}"
_CALL = r"[a-z]{1,20}\.[0-9]{1,20}\.[0-9]{1,20}\.call"
_CALL_LIMIT = 1 << 20
_LEFTOVERS_KEPT = 24 * 3600
_SHORT_CUE = 3


class SpooledCall(NamedTuple):
    name: str
    written_ns: int
    payload: bytes

    @property
    def agent(self) -> str:
        return self.name.partition(".")[0]

    @property
    def mark(self) -> str:
        """A name comes again with its process id, but not with its time."""
        return f"{self.name} {self.written_ns}"


def waiting() -> list[SpooledCall]:
    """Oldest first."""
    calls = filter(None, map(_read, _names(_calls_path(), _CALL)))
    return sorted((call for call in calls if call.payload.endswith(b"\n")), key=lambda call: call.written_ns)


def remove(call: SpooledCall) -> None:
    _unlink(_calls_path(call.name))


def set_room(session: str, calls: int) -> None:
    """To be called inside the write transaction that it follows from, so that the last writer has the last word."""
    if path := _session_path(session, "room"):
        _unlink(path)  # renaming over a file would make ext4 write the new one out at once
        if calls:
            _write(path, f"{calls}\n".encode())


def write_checks(agent: str, session: str, transcript: str, sandbox_folders: Iterable[str]) -> None:
    """`agent` comes last, so that a file that was cut short allows nothing."""
    checks = [
        f"words commit: {' '.join(dict.fromkeys(_runner_rules()))}",
        *(f"older {folder}" for folder, _ in plugins_stamp()),
        *(f"empty {folder}" for folder in sandbox_folders),
        f"transcript {transcript}",
        f"agent {agent}",
    ]
    if path := _session_path(session, "checks"):
        _unlink(path)
        if not any("\n" in check for check in checks):
            _write(path, os.fsencode("".join(f"{check}\n" for check in checks)))


def last_heard(session: str) -> float:
    """When a hook of the session last started Python; 0 if none has."""
    try:
        return os.path.getmtime(_session_path(session, "checks"))
    except OSError:
        return 0


def name_client(pid: int, session: str) -> None:
    if pid and _session_path(session, "checks"):
        _unlink(path := state_path("spool", f"{pid}.client"))
        _write(path, session.encode())


def sessions_by_client() -> dict[int, str]:
    """Only those that have not ended."""
    found = {}
    for name in _names(state_path("spool"), r"[0-9]{1,20}\.client"):
        with suppress(OSError, ValueError), open(state_path("spool", name), encoding="ascii") as file:
            found[int(name.partition(".")[0])] = file.read(200)
    return {pid: session for pid, session in found.items() if last_heard(session)}


def close(session: str) -> None:
    """Also removes what killed sessions and killed hooks have left."""
    for suffix in ("room", "checks"):
        _unlink(_session_path(session, suffix))
    left = [state_path("spool", name) for name in _names(state_path("spool"), rf"{_SESSION}\.(?:room|checks|client)")]
    unfinished = set(_names(_calls_path(), _CALL)) - {call.name for call in waiting()}
    for path in (*left, *map(_calls_path, unfinished)):
        with suppress(OSError):
            if time.time() - os.path.getmtime(path) > _LEFTOVERS_KEPT:
                os.unlink(path)


def _runner_rules() -> Iterator[str]:
    """NAME:CUE,CUE matches a command that has the word NAME, and one of the cues if there are any.

    Together they match all that `may_run_tests` does, and are short, because a shell reads a byte at a time.
    """
    for name, whole, pieces in vocabulary():
        short = {cue for cue in whole if len(cue) <= _SHORT_CUE and cue.isascii() and cue.isalpha()}
        parts = {_plain_part(cue) for cue in [*(set(whole) - short), *pieces]}
        cues = [part for part in sorted(parts) if not any(other in part for other in parts - {part})]
        cues += [f"[!a-z]{cue}[!a-z]" for cue in sorted(short)]
        yield f"{_plain_part(name)}:{'' if '' in parts else ','.join(cues)}"


def _plain_part(text: str) -> str:
    """The longest part that stands for itself in JSON, in a pattern and in a rule."""
    return str(max(re.findall(r"[A-Za-z0-9_.-]+", text), key=len, default=""))


def _calls_path(*name: str) -> str:
    return state_path("spool", "calls", *name)


def _session_path(session: str, suffix: str) -> str:
    """Empty for an id that is no plain file name. Such a session's calls all start Python."""
    return state_path("spool", f"{session}.{suffix}") if re.fullmatch(_SESSION, session) else ""


def _names(folder: str, pattern: str) -> list[str]:
    try:
        return [name for name in os.listdir(folder) if re.fullmatch(pattern, name)]
    except OSError:
        return []


def _read(name: str) -> SpooledCall | None:
    try:
        with open(os.open(_calls_path(name), os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            payload = file.read(_CALL_LIMIT) or b""
            return SpooledCall(name, os.fstat(file.fileno()).st_mtime_ns, payload)
    except OSError:
        return None


def _write(path: str, data: bytes) -> None:
    with suppress(OSError):  # without the file, calls only cost more
        for folder in (state_path(), state_path("spool"), _calls_path()):
            make_folder(folder)
        write_atomically(path, data)


def _unlink(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)

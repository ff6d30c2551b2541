"""Each run's output, kept private and capped in size and age."""

import os
import re
import time
from contextlib import suppress

from clawd_wrap.base.files import write_atomically
from clawd_wrap.base.folders import state_path
from clawd_wrap.base.secrets import hide, secret_values
from clawd_wrap.game.pet import DAY
from clawd_wrap.settings import Settings

LOGS_KEPT = 100
_HEAD_SHARE = 8
_NAME = r"[0-9]{10,20}-[0-9a-f]{4}\.log"


class RunLog:
    """Holds the start and the end of the output in bounded memory; failures are reported near the end."""

    def __init__(self, settings: Settings, command: str = "") -> None:
        self._command = command
        self._days = None if settings.problems else settings.whole("log_days")
        self._limit = settings.whole("log_limit_kb") * 1024 if settings.flag("logs") else 0
        self._kept = bytearray()
        self._dropped = 0

    def feed(self, data: bytes) -> None:
        if self._limit:
            self._kept += data
            if len(self._kept) > 2 * self._limit:
                self._trim()

    def save(self) -> str | None:
        """Write what was fed since the last call, and return the log's name."""
        name = self._write() if self._limit else None
        if self._days is not None:  # also with logs turned off, for those from before
            _prune(self._days, name)
        return name

    def _write(self) -> str | None:
        self._trim()
        name, data = f"{time.time_ns()}-{os.urandom(2).hex()}.log", self._masked()
        self._kept, self._dropped = bytearray(), 0
        try:
            write_atomically(state_path("logs", name), data)
        except OSError:
            return None  # the store fails for the same reason, and says so
        return name

    def _masked(self) -> bytes:
        values = secret_values(os.environ, self._command)
        if not self._dropped:
            return _hidden(self._kept, values)
        cut = self._limit // _HEAD_SHARE
        head, tail = _hidden(self._kept[:cut], values), _hidden(self._kept[cut:], values)
        # The cut may have gone through a secret, whose halves would not be recognised.
        margin = max((len(os.fsencode(value)) for value in values), default=0)
        note = f"\n[clawd: {self._dropped + len(head[:margin]) + len(tail[:margin]):,} bytes were not kept]\n"
        return head[: max(len(head) - margin, 0)] + note.encode() + tail[margin:]

    def _trim(self) -> None:
        head, excess = self._limit // _HEAD_SHARE, max(len(self._kept) - self._limit, 0)
        del self._kept[head : head + excess]
        self._dropped += excess


def read_log(name: str | None) -> bytes | None:
    try:
        with open(state_path("logs", os.path.basename(name or "")), "rb") as file:
            return file.read()
    except OSError:
        return None


def remove_logs_except(kept: set[str]) -> int:
    doomed = [name for name in _saved() if name not in kept]
    for name in doomed:
        with suppress(FileNotFoundError):
            os.unlink(state_path("logs", name))
    return len(doomed)


def _hidden(output: bytearray, values: list[str]) -> bytes:
    data = bytes(output)
    present = [value for value in values if os.fsencode(value) in data]
    return os.fsencode(hide(os.fsdecode(data), present)) if present else data


def _saved() -> list[str]:
    """Newest first. CLAWD_HOME may hold the user's own logs too."""
    try:
        return sorted((name for name in os.listdir(state_path("logs")) if re.fullmatch(_NAME, name)), reverse=True)
    except OSError:
        return []


def _prune(days: int, latest: str | None) -> None:
    oldest = time.time() - days * DAY
    for number, name in enumerate(sorted(_saved(), key=lambda name: name != latest)):
        with suppress(OSError):
            if number >= LOGS_KEPT or os.path.getmtime(state_path("logs", name)) < oldest:
                os.unlink(state_path("logs", name))

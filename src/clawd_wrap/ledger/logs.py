"""Each run's output, kept private and capped in size and age."""

import os
import time
from contextlib import suppress

from clawd_wrap.base.files import write_atomically
from clawd_wrap.base.folders import state_path
from clawd_wrap.game.pet import DAY
from clawd_wrap.settings import Settings

LOGS_KEPT = 100
_HEAD_SHARE = 8


class RunLog:
    """Holds the start and the end of the output in bounded memory; failures are reported near the end."""

    def __init__(self, settings: Settings) -> None:
        self._days = settings.whole("log_days")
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
        with suppress(OSError):  # also with logs turned off, for those from before
            _prune(self._days)
        return name

    def _write(self) -> str | None:
        self._trim()
        if self._dropped:
            head = self._limit // _HEAD_SHARE
            self._kept[head:head] = f"\n[clawd: {self._dropped:,} bytes were not kept]\n".encode()
        name, data = f"{time.time_ns()}-{os.urandom(2).hex()}.log", bytes(self._kept)
        self._kept, self._dropped = bytearray(), 0
        try:
            write_atomically(state_path("logs", name), data)
        except OSError:
            return None  # the store fails for the same reason, and says so
        return name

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


def _prune(days: int) -> None:
    oldest = time.time() - days * DAY
    for number, name in enumerate(sorted(os.listdir(state_path("logs")), reverse=True)):
        with suppress(OSError):
            if number >= LOGS_KEPT or os.path.getmtime(state_path("logs", name)) < oldest:
                os.unlink(state_path("logs", name))

"""A run counts once, however many wrappers, hooks and logs report it."""

import zlib

from clawd_wrap.game.pet import DAY
from clawd_wrap.ledger.run import Run
from clawd_wrap.store import Db, documents

_KEYS_KEPT = 30 * DAY
_NUMBERED = " #"


class Digest:
    """Recognises a run's output when it comes back as a saved log."""

    def __init__(self) -> None:
        self._checksum = self._size = 0

    def feed(self, data: bytes) -> None:
        self._checksum = zlib.crc32(data, self._checksum)
        self._size += len(data)

    @property
    def key(self) -> str:
        return f"output {self._size:x} {self._checksum:08x}"


def is_new(db: Db, run: Run, boss: str, project: str) -> bool:
    """Also remembers the run, under its key and its aliases."""

    def first_time(key: str) -> bool:
        lapses_at = run.finished_at + _KEYS_KEPT
        return documents.first_time(db, "run", f"{key} {boss} {project}", lapses_at=lapses_at)

    if run.key and (_is_from_a_replay(db, run.key) or not first_time(run.key)):
        return False
    for alias in run.aliases:
        first_time(alias)
    return True


def numbered_key(log_key: str, number: int) -> str:
    """For a log that holds several suites of one runner."""
    return f"{log_key}{_NUMBERED}{number}" if number else log_key


def note_replay(db: Db, log_key: str, now: float) -> None:
    """Every run in a log that clawd itself replayed has been counted."""
    documents.first_time(db, "replay", log_key, lapses_at=now + _KEYS_KEPT)


def _is_from_a_replay(db: Db, key: str) -> bool:
    return bool(documents.get(db, "replay", key.partition(_NUMBERED)[0]))

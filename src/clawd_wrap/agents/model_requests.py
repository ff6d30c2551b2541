"""Turns a transcript's new entries into effects on the pet, once for each model request."""

from clawd_wrap.agents.adapter import Session
from clawd_wrap.agents.session_state import SESSION_KEPT
from clawd_wrap.agents.transcripts import Entry, Usage
from clawd_wrap.game.events import DENIED_COMMAND, model_request
from clawd_wrap.game.pet import Effect
from clawd_wrap.store import Db, documents


class ModelRequests:
    def __init__(self, db: Db, session: Session) -> None:
        self.effects: list[Effect] = []
        self.misses: list[int] = []
        """The tokens that each cache miss rewrote."""
        self._db = db
        self._session = session
        self._cold = True
        """The next request cannot hit the cache."""

    def read(self, path: str, counts_from: float, *, compacted: bool = False) -> None:
        offset, self._cold = saved = documents.get(self._db, "transcript", path, [0, True])
        earliest = 0 if offset else int(counts_from)
        entries, offset = self._session.reader.entries(path, offset)
        for entry in entries:
            self._take(entry, counts=entry.at >= earliest)
        if (cursor := [offset, self._cold or compacted]) != saved:
            documents.put(self._db, "transcript", path, cursor, lapses_at=self._session.now + SESSION_KEPT)

    def _take(self, entry: Entry, *, counts: bool) -> None:
        if entry.kind == "compaction":
            self._cold = True
        elif entry.kind == "request":
            cold, self._cold = self._cold, False
            if counts and self._is_new(entry):
                self._take_request(entry.usage, cold)
        elif counts and self._is_new(entry):
            self.effects.append(DENIED_COMMAND)

    def _take_request(self, usage: Usage, cold: bool) -> None:
        window = window_percent(self._db, self._session.now)
        effect = model_request(
            read=usage.read, written=usage.written, uncached=usage.uncached, cold=cold, window_percent=window
        )
        self.effects.append(effect)
        if effect.reaction == "cache_miss":
            self.misses.append(usage.written)

    def _is_new(self, entry: Entry) -> bool:
        return documents.first_time(self._db, "request", entry.id, lapses_at=self._session.now + SESSION_KEPT)


def usage_window(db: Db) -> tuple[float, float]:
    """The fullest usage window as last saved: its percentage, and when it resets."""
    percent, resets_at = documents.get(db, "usage window", default=(0, 0))
    return percent, resets_at


def save_usage_window(db: Db, percent: float, resets_at: float) -> None:
    documents.put(db, "usage window", "", (percent, resets_at))


def window_percent(db: Db, now: float) -> float:
    percent, resets_at = usage_window(db)
    return percent if now < resets_at else 0

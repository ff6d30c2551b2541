"""Turns a transcript's new rows into effects on the pet, once for each model request."""

import time

from clawd_wrap.agents.claude import pane
from clawd_wrap.agents.claude.fields import Fields, Usage
from clawd_wrap.agents.claude.transcript import Transcript
from clawd_wrap.game import events
from clawd_wrap.game.pet import Effect
from clawd_wrap.store import Db, documents

_CUES = (b'"usage"', b'"compact_boundary"', b'"isCompactSummary"', b'"toolDenialKind"')


class Requests:
    def __init__(self, db: Db, now: float) -> None:
        self.effects: list[Effect] = []
        self.misses: list[int] = []
        """The tokens that each cache miss rewrote."""
        self._db = db
        self._now = now
        self._cold = True
        """The next request cannot hit the cache."""

    def read(self, path: str, counts_from: float, *, compacted: bool = False) -> None:
        saved = documents.get(self._db, "transcript", path, [0, True])
        transcript, self._cold = Transcript(path, saved[0]), saved[1]
        is_inherited = counts_from and not transcript.offset
        earliest = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(counts_from)) if is_inherited else ""
        for row in transcript.new_rows(*_CUES):
            self._take(row, counts=row.text("timestamp") >= earliest)
        if (cursor := [transcript.offset, self._cold or compacted]) != saved:
            documents.put(self._db, "transcript", path, cursor, lapses_at=self._now + pane.SESSION_KEPT)

    def _take(self, row: Fields, *, counts: bool) -> None:
        if row.text("subtype") == "compact_boundary" or row.flag("isCompactSummary"):
            self._cold = True
        elif row.text("type") == "assistant":
            self._take_request(row.part("message"), counts)
        elif counts and row.text("toolDenialKind") and self._is_new(row.text("uuid")):
            self.effects.append(events.DENIED_COMMAND)

    def _take_request(self, message: Fields, counts: bool) -> None:
        if not (usage := Usage(message)).sent:  # the client's own notices pose as replies
            return
        cold, self._cold = self._cold, False
        if counts and self._is_new(message.text("id")):
            window = pane.window_percent(self._db, self._now)
            effect = events.model_request(
                read=usage.read, written=usage.written, uncached=usage.uncached, cold=cold, window_percent=window
            )
            self.effects.append(effect)
            if effect.reaction == "cache_miss":
                self.misses.append(usage.written)

    def _is_new(self, key: str) -> bool:
        return documents.first_time(self._db, "request", key, lapses_at=self._now + pane.SESSION_KEPT)

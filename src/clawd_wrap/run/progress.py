"""Tells the store how a run is going, so that other panes show the fight as it happens."""

import os
import time
from contextlib import suppress

from clawd_wrap.game.scene import LIVE_LAPSES, Live
from clawd_wrap.ledger.places import Place, locate
from clawd_wrap.sdk.outcome import Progress
from clawd_wrap.store import Db, StoreError, bosses, writing

_FASTEST = 0.5
_SLOWEST = LIVE_LAPSES / 3


class ProgressWriter:
    def __init__(self, folder: str) -> None:
        self.started = False
        self._folder = folder
        self._key = os.urandom(8).hex()
        self._places: dict[str, Place] = {}
        self._told: Progress | None = None
        self._told_at = time.monotonic()

    def write(self, progress: Progress) -> None:
        if time.monotonic() - self._told_at < (_SLOWEST if progress == self._told else _FASTEST):
            return
        if progress.boss not in self._places:
            self._places[progress.boss] = locate(self._folder, progress.boss)
        place = self._places[progress.boss]
        # A store that cannot be used is reported once, when the run is recorded.
        with suppress(StoreError), writing(patience=0.05) as db:
            live = Live(progress.boss, place.root, progress.failed, progress.passed, time.time())
            bosses.beat(db, self._key, place.project, live)
            self.started = True
        self._told, self._told_at = progress, time.monotonic()

    def stop(self, db: Db) -> None:
        if self.started:
            bosses.end_live(db, self._key)
            self.started = False

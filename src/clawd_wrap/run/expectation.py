"""Guesses which runners a launcher will start, so that their readers can be loaded while it runs."""

from contextlib import suppress

from clawd_wrap.ledger.places import locate
from clawd_wrap.store import StoreError, reading, runs

_RUNS = 3


def recent_bosses(folder: str, launcher: str) -> set[str]:
    # A store that cannot be used is reported once, when the run is recorded.
    with suppress(StoreError), reading(patience=0.05) as db:
        return {run.boss for run in runs.latest(db, locate(folder, launcher).project, _RUNS)}
    return set()

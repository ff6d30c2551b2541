"""Feeds the pet with notes. Hooks import this, so it imports nothing heavier than the store."""

import os
import sys
import time
from typing import NamedTuple

from clawd_wrap.base import faults
from clawd_wrap.base.bundled import module_argv
from clawd_wrap.base.files import write_atomically
from clawd_wrap.base.folders import state_path
from clawd_wrap.game.notes import Pantry, count, decide
from clawd_wrap.game.pet import Effect
from clawd_wrap.pet.feeding import feed
from clawd_wrap.pet.note_sources import NAMES, Source, chosen_source, survey
from clawd_wrap.settings import Settings, load_settings
from clawd_wrap.store import documents, pets, writing

RECOUNT_EVERY = 10 * 60


class Recount(NamedTuple):
    source: Source | None = None
    """None while notes are off."""
    xp: int = 0
    mark: int | None = None


def sources(settings: Settings) -> list[Source]:
    """Every source, chosen or not. Changes nothing."""
    return [survey(name, settings) for name in NAMES]


def recount(*, from_zero: bool = False) -> Recount:
    """At the user's request. A store's first also pays for the existing notes; `from_zero` pays for none."""
    return _recount(asked=True, from_zero=from_zero)


def recount_in_background_if_due(settings: Settings | None = None) -> None:
    """Returns at once, and never raises an OSError."""
    if chosen_source(settings or load_settings()) == "off":
        return
    stamp = state_path("notes-counted")
    try:
        if not os.path.exists(stamp) or abs(time.time() - os.path.getmtime(stamp)) >= RECOUNT_EVERY:
            write_atomically(stamp, b"")
            _start_detached()
    except OSError as error:
        faults.log("cannot start a recount of the notes", error)


def _start_detached() -> None:
    # Whoever runs a hook waits until its pipes close.
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in range(3)]
    os.posix_spawn(sys.executable, module_argv(__name__), os.environ, file_actions=silence, setpgroup=0)


def _recount(*, asked: bool, from_zero: bool) -> Recount:
    settings = load_settings()
    name = chosen_source(settings)
    if name == "off" and not from_zero:
        return Recount()
    source = None if name == "off" else survey(name, settings)
    with writing() as db:
        before = Pantry(**documents.get(db, "notes", default={"marks": {}}))
        pantry, xp = _counted(before, source, asked)
        if from_zero:
            pantry, xp = decide(pantry)[0], 0
        if pantry != before:
            documents.put(db, "notes", "", pantry._asdict())
        if xp:
            feed(db, pets.EVERYWHERE, [Effect(xp=xp, visit=False)], time.time())
    return Recount(source, xp, pantry.marks.get(source.place) if source else None)


def _counted(pantry: Pantry, source: Source | None, asked: bool) -> tuple[Pantry, int]:
    if source is None or not source.readable:
        return pantry, 0
    pantry, new_xp = count(pantry, source.place, source.notes)
    pantry, existing_xp = decide(pantry) if asked else (pantry, 0)
    return pantry, new_xp + existing_xp


if __name__ == "__main__":
    try:
        _recount(asked=False, from_zero=False)
    except Exception as error:
        faults.log("the recount of the notes failed", error)

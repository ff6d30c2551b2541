"""What the live view shows. The store is read only when it has changed, and the repository seldom."""

import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from clawd_wrap.agents.catch_up import catch_up
from clawd_wrap.base import faults
from clawd_wrap.base.cache import file_stamp
from clawd_wrap.game.pet import lay
from clawd_wrap.game.scene import Scene
from clawd_wrap.ledger.history import Fight, fights_of
from clawd_wrap.pet.projects import project_of
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.render.creature import Creature, creature_for
from clawd_wrap.render.look import Look, look_for
from clawd_wrap.repo.survey import CheckIn, check_in
from clawd_wrap.settings import Settings, load_settings, settings_path
from clawd_wrap.store import Db, StoreError, reading, revision_path, runs, suites
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.store.suites import StoredSuite
from clawd_wrap.watch.failures import Entry, entries_of
from clawd_wrap.worktree.position import head_files, locate

_REREAD_SECONDS = 60
_CHECK_IN_SECONDS = 300
_RUNS_READ = 100


class Work(NamedTuple):
    """What only a run or a checkout changes. It stays the same object until then."""

    project: str = ""
    suites: Mapping[SuiteKey, StoredSuite] = MappingProxyType({})
    entries: Sequence[Entry] = ()
    runs: Sequence[RunRecord] = ()
    """Newest first, as are the fights."""
    fights: Sequence[Fight] = ()

    @property
    def last(self) -> RunRecord | None:
        return next(iter(self.runs), None)


class State(NamedTuple):
    settings: Settings
    scene: Scene
    creature: Creature
    work: Work = Work()
    repository: CheckIn | None = None

    def look(self, *, terminal: bool) -> Look:
        """Boxes and art cannot be drawn where their characters may be two cells wide."""
        look = look_for(self.settings, terminal=terminal)
        return look._replace(ascii=True) if look.ambiguous_width != 1 else look


class Follower:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._repository: CheckIn | None = None
        self._checked: object = None
        self._stamp: object = None
        settings, pet = load_settings(), lay(0, time.time())
        self._state = State(settings, Scene(pet._replace(name=settings.text("name"))), creature_for(pet, settings))
        self.read(time.time())

    @property
    def state(self) -> State:
        return self._state._replace(repository=self._repository)

    def is_behind(self, now: float) -> bool:
        return self._stamp != self._stamp_at(now)

    def read(self, now: float) -> None:
        catch_up(patience=1)
        self._stamp, settings = self._stamp_at(now), load_settings()
        try:
            with reading(patience=1) as db:
                project = project_of(db, self.folder)
                scene, work = load_scene(db, project, settings, now), _work(db, project, self._state.work)
        except StoreError:
            self._stamp, before = None, self._state.scene
            scene, work = Scene(before.pet, mark="offline", hidden=before.hidden or not settings.flag("pet")), Work()
        self._state = State(settings, scene, creature_for(scene.pet, settings), work)

    def check_in(self) -> None:
        try:
            self._repository = check_in(self.folder)
        except Exception as error:  # the view goes on without vitals
            faults.log("cannot read the repository's vitals", error)

    def check_in_when_due(self) -> None:
        """After each run and commit, and now and then; in the background, since it may take a second."""
        last = self._state.work.last
        due = (last and last.id, self._state.scene.pet.commits, time.monotonic() // _CHECK_IN_SECONDS)
        if due != self._checked:
            self._checked = due
            threading.Thread(target=self.check_in, daemon=True).start()

    def _stamp_at(self, now: float) -> object:
        checkout = [file_stamp(path) for path in head_files(locate(self.folder))]
        return _revision(), checkout, file_stamp(settings_path()), now // _REREAD_SECONDS


def _work(db: Db, project: str, before: Work) -> Work:
    """Most writes are a heartbeat or a meal, and leave it as it was."""
    known = {key: suites.load(db, key) for key in suites.keys_in(db, project)}
    if (project, known, next(runs.latest(db, project, 1), None)) == (before.project, before.suites, before.last):
        return before
    recent = list(runs.latest(db, project, _RUNS_READ))
    return Work(project, known, entries_of(known), recent, fights_of(recent))


def _revision() -> bytes:
    try:
        return Path(revision_path()).read_bytes()
    except OSError:
        return b""

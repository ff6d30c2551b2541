"""What the live view shows. The store is read only when it has changed, and the repository seldom."""

import threading
import time
from pathlib import Path
from typing import NamedTuple

from clawd_wrap.agents.catch_up import catch_up
from clawd_wrap.base import faults
from clawd_wrap.base.cache import file_stamp
from clawd_wrap.game.pet import lay
from clawd_wrap.game.scene import Scene
from clawd_wrap.ledger.history import fights_of
from clawd_wrap.ledger.status import suite_of
from clawd_wrap.pet.projects import project_of
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.render.creature import Creature, creature_for
from clawd_wrap.repo.survey import CheckIn, check_in
from clawd_wrap.settings import Settings, load_settings, settings_path
from clawd_wrap.store import Db, StoreError, reading, revision_path, runs
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.worktree.position import head_files, locate

_REREAD_SECONDS = 60
_CHECK_IN_SECONDS = 300
_RUNS_READ = 40


class State(NamedTuple):
    settings: Settings
    scene: Scene
    creature: Creature
    failing: tuple[str, ...] = ()
    fight: tuple[int, ...] = ()
    """The boss's HP after each round of the latest fight."""
    last: RunRecord | None = None
    repository: CheckIn | None = None


class Follower:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._stamp: object = None
        self._state: State | None = None
        self._repository: CheckIn | None = None
        self._checked: object = None

    def state(self, now: float) -> State:
        checkout = [file_stamp(path) for path in head_files(locate(self._folder))]
        stamp = (_revision(), checkout, file_stamp(settings_path()), now // _REREAD_SECONDS)
        if self._state is None or stamp != self._stamp:
            self._stamp = stamp
            self._state = self._read(now)
        return self._state._replace(repository=self._repository)

    def check_in(self) -> None:
        try:
            self._repository = check_in(self._folder)
        except Exception as error:  # the view goes on without vitals
            faults.log("cannot read the repository's vitals", error)

    def check_in_when_due(self, state: State) -> None:
        """After each run and commit, and now and then; in the background, since it may take a second."""
        due = (state.last and state.last.id, state.scene.pet.commits, time.monotonic() // _CHECK_IN_SECONDS)
        if due != self._checked:
            self._checked = due
            threading.Thread(target=self.check_in, daemon=True).start()

    def _read(self, now: float) -> State:
        catch_up(patience=1)
        settings = load_settings()
        try:
            with reading(patience=1) as db:
                return _from_store(db, project_of(db, self._folder), settings, now)
        except StoreError:
            self._stamp = None
            pet = self._state.scene.pet if self._state else lay(0, now)._replace(name=settings.text("name"))
            return State(settings, Scene(pet, mark="offline"), creature_for(pet, settings))


def _from_store(db: Db, project: str, settings: Settings, now: float) -> State:
    scene, recent = load_scene(db, project, settings, now), list(runs.latest(db, project, _RUNS_READ))
    failing = tuple(name for boss in scene.bosses_at(now) for name in suite_of(db, project, boss).failing)
    fight = next((tuple(fight.hp) for fight in fights_of(recent)), ())
    return State(settings, scene, creature_for(scene.pet, settings), failing, fight, next(iter(recent), None))


def _revision() -> bytes:
    try:
        return Path(revision_path()).read_bytes()
    except OSError:
        return b""

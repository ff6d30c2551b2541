"""Puts things in the store for a display to show."""

import re
import time

from clawd_wrap.agents import session_state
from clawd_wrap.game.pet import Effect
from clawd_wrap.pet.feeding import feed
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.store import writing
from tests.support.fights import enter

SESSION = "149e22d3-aff8-4812-83d7-774cb89582c6"


def plain(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def summon(folder, failed=3):
    enter(folder, Outcome(boss="PYTEST", verdict="failed", failed=failed, exit=1), time.time(), source="scan")


def give(**effect):
    with writing() as db:
        feed(db, "/", [Effect(**effect)], time.time())


def set_pane(state, *, seconds_ago=0, xp=0, session=SESSION):
    with writing() as db:
        session_state.save(db, session, session_state.SessionState(state, time.time() - seconds_ago, xp), time.time())

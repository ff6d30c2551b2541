"""What the hooks and the displays tell each other about a Claude Code session."""

import os
from contextlib import suppress

from clawd_wrap.base.folders import state_path
from clawd_wrap.game.pet import DAY
from clawd_wrap.store import Db, documents

WORKING, FINISHED, BLOCKED = "working", "finished", "blocked"
SESSION_KEPT = 35 * DAY
MOD_LAPSES = 15
"""Seconds without a heartbeat after which a session's mod is taken for gone."""

_TOASTS_KEPT = 10


class Pane:
    """`state` is WORKING, FINISHED, BLOCKED on a permission, or empty before the first prompt and after the end."""

    def __init__(self, state: str = "", since: float = 0, xp: int = 0) -> None:
        self.state = state
        self.since = since
        self.xp = xp

    def enter(self, state: str, now: float) -> None:
        if state != self.state:
            self.state, self.since = state, now


def load(db: Db, session: str) -> Pane:
    return Pane(**documents.get(db, "pane", session, {}))


def save(db: Db, session: str, pane: Pane, now: float) -> None:
    documents.put(db, "pane", session, vars(pane), lapses_at=now + SESSION_KEPT)


def usage_window(db: Db) -> tuple[float, float]:
    """The fullest usage window as last saved: its percentage, and when it resets."""
    percent, resets_at = documents.get(db, "usage window", default=(0, 0))
    return percent, resets_at


def save_usage_window(db: Db, percent: float, resets_at: float) -> None:
    documents.put(db, "usage window", "", (percent, resets_at))


def window_percent(db: Db, now: float) -> float:
    percent, resets_at = usage_window(db)
    return percent if now < resets_at else 0


def file_name(session: str) -> str:
    return "".join(c for c in session[:100] if c.isascii() and (c.isalnum() or c == "-"))


def heartbeat_path(session: str) -> str:
    """A file, so that a beat neither locks the store nor wakes the displays. Its modification time is the beat."""
    return state_path("mods", file_name(session) or "-")


def beat(session: str) -> None:
    path = heartbeat_path(session)
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))
    os.utime(path)


def end_beats(session: str) -> None:
    with suppress(OSError):
        os.unlink(heartbeat_path(session))

    from clawd_wrap.base.files import remove_older

    remove_older(state_path("mods"), DAY)  # those of sessions that were killed


def mod_is_alive(session: str, now: float) -> bool:
    try:
        return abs(now - os.stat(heartbeat_path(session)).st_mtime) < MOD_LAPSES
    except OSError:
        return False


def queue_toasts(db: Db, session: str, toasts: list[str], now: float) -> None:
    queue = (waiting_toasts(db, session) + toasts)[-_TOASTS_KEPT:]
    documents.put(db, "toasts", session, queue, lapses_at=now + DAY)


def waiting_toasts(db: Db, session: str) -> list[str]:
    """Lines of plain text, oldest first."""
    return list(documents.get(db, "toasts", session, ()))


def take_toasts(db: Db, session: str) -> list[str]:
    toasts = waiting_toasts(db, session)
    documents.delete(db, "toasts", session)
    return toasts

"""How the mod says that it is running, so that the statusline and the hooks leave the drawing and the toasts to it."""

import os
from contextlib import suppress

from clawd_wrap.base.files import remove_older
from clawd_wrap.base.folders import state_path
from clawd_wrap.game.pet import DAY

MOD_LAPSES = 15
"""Seconds without a heartbeat after which a session's mod is taken for gone."""


def file_name(session: str) -> str:
    return "".join(c for c in session[:100] if c.isascii() and (c.isalnum() or c in "-_"))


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

    remove_older(state_path("mods"), DAY)  # those of sessions that were killed


def mod_is_alive(session: str, now: float) -> bool:
    try:
        return abs(now - os.stat(heartbeat_path(session)).st_mtime) < MOD_LAPSES
    except OSError:
        return False

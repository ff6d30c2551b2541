"""The opt-in notifications for a session that waits for the user.

No hook fires while a session waits, so a small process does the waiting. It ends after the second reminder, or as soon
as the session moves on or its client is gone.
"""

import os
import sys
import time

from clawd_wrap.agents import session_state
from clawd_wrap.agents.adapter import Session
from clawd_wrap.agents.catch_up import catch_up
from clawd_wrap.agents.session_state import BLOCKED, FINISHED, SessionState
from clawd_wrap.base import faults
from clawd_wrap.base.text import plural, shorten
from clawd_wrap.pet.projects import project_of
from clawd_wrap.settings import load_settings
from clawd_wrap.store import reading

_LOOK_EVERY = 5
_APPLESCRIPT = ("on run argv", 'display notification (item 1 of argv) with title "clawd"', "end run")


def remind_later(session: Session) -> None:
    settings = load_settings()
    if settings.text("remind") == "off":
        return
    with reading() as db:
        waiting, project = session_state.load(db, session.id), project_of(db, session.cwd)
    if waiting.phase not in (BLOCKED, FINISHED) or os.fork():
        return
    try:
        os.setsid()
        os.chdir("/")
        for minutes in (settings.number("remind_minutes") * times for times in (1, 2)):
            if not _waits_until(waiting.since + minutes * 60, session, waiting):
                break
            _notify(settings.text("remind"), _message(session, project, waiting, minutes), session.pid)
    except Exception as error:
        faults.log(f"a reminder was not sent: {faults.describe(error)}")
    finally:
        os._exit(0)


def _waits_until(due: float, session: Session, waiting: SessionState) -> bool:
    while True:
        catch_up()
        with reading() as db:
            current = session_state.load(db, session.id)
        if (current.phase, current.since) != (waiting.phase, waiting.since) or not session.client_is_alive():
            return False
        if (left := due - time.time()) <= 0:
            return True
        time.sleep(min(left, _LOOK_EVERY))


def _message(session: Session, project: str, waiting: SessionState, minutes: float) -> str:
    need = "a permission" if waiting.phase == BLOCKED else "you"
    place = shorten(os.path.basename(project), 60)
    return f"{session.agent_name} has waited {plural(round(minutes), 'minute')} for {need} in {place}"


def _notify(how: str, message: str, client: int) -> None:
    if how == "terminal":
        terminal = _run("ps", "-o", "tty=", "-p", str(client)).strip()
        notification = f"\x1b]9;{message}\a"  # OSC 9
        _write(f"/dev/{terminal}", f"{notification}\a")  # and the bell
        for outer in _terminals_around_tmux():
            _write(outer, notification)
    elif sys.platform == "darwin":
        _run("osascript", *(word for line in _APPLESCRIPT for word in ("-e", line)), message)
    else:
        _run("notify-send", "clawd", message)


def _terminals_around_tmux() -> list[str]:
    """tmux passes on only the bell, except to a client in control mode, which is given all of a pane's output."""
    if not os.environ.get("TMUX"):
        return []
    return _run("tmux", "list-clients", "-F", "#{?client_control_mode,,#{client_tty}}").split()


def _write(terminal: str, text: str) -> None:
    with open(os.open(terminal, os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK), "wb") as file:
        file.write(text.encode(errors="replace"))


def _run(*argv: str) -> str:
    import subprocess

    return subprocess.run(argv, capture_output=True, text=True, timeout=20, check=True).stdout

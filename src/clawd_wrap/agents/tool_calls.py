"""Pays for tool calls, and keeps those that no transcript lists until the turn is over, for a day at most."""

from clawd_wrap.agents.events import ToolCall, ToolUsed
from clawd_wrap.agents.session_state import BLOCKED, WORKING
from clawd_wrap.agents.transcripts import size_of
from clawd_wrap.agents.update import Update
from clawd_wrap.base.secrets import mask_command
from clawd_wrap.game.events import BASH_CALL, FAILED_BASH_CALL
from clawd_wrap.game.pet import DAY
from clawd_wrap.store import Db, documents

CLOCK_SLACK = 5
"""Seconds that may pass between a call's end and its hook's start."""

_SUBJECT_LIMIT = 100_001
"""One character more than the referee reads of a command."""


def count(update: Update, used: ToolUsed) -> bool:
    """Returns whether it was a shell command that had not been paid before."""
    session = update.session
    is_late = session.now < update.state.since  # it waited in the spool while the session moved on
    if not is_late and (not session.subagent or update.state.phase == BLOCKED):
        update.state.enter(WORKING, session.now)
    if not size_of(session.transcript):
        call = used.call._replace(subject=mask_command(used.call.subject[:_SUBJECT_LIMIT]))
        documents.put(update.db, _kind(session.id), used.id or str(session.now), call, lapses_at=session.now + DAY)
    if used.call.kind != "shell" or not update.memory.first_time(used.id):
        return False
    update.effects.append(FAILED_BASH_CALL if used.call.failed else BASH_CALL)
    return True


def kept(db: Db, session: str) -> dict[str, ToolCall]:
    """By their ids."""
    return {key: ToolCall(*fields) for key, fields in documents.every(db, _kind(session)).items()}


def forget(db: Db, session: str) -> None:
    for key in kept(db, session):
        documents.delete(db, _kind(session), key)


def _kind(session: str) -> str:
    return f"tool calls of {documents.storable(session)}"

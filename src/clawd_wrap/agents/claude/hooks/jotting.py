"""The tool calls of a chat that keeps no transcript. They are kept until the turn is over, and a day at most."""

from typing import Any

from clawd_wrap.agents.claude.fields import subject_of
from clawd_wrap.agents.claude.hooks.payload import Payload
from clawd_wrap.game.pet import DAY
from clawd_wrap.store import Db, documents

_SUBJECT_LIMIT = 100_001
"""One character more than the referee reads of a command."""


def jot(db: Db, payload: Payload) -> None:
    call = {
        "tool": payload.text("tool_name"),
        "subject": subject_of(payload.part("tool_input"))[:_SUBJECT_LIMIT],
        "started_at": payload.call_started_at,
        "ended_at": payload.now,
        "failed": payload.call_failed,
    }
    key = payload.text("tool_use_id") or str(payload.now)
    documents.put(db, _kind(payload.session), key, call, lapses_at=payload.now + DAY)


def jotted(db: Db, session: str) -> "dict[str, dict[str, Any]]":
    """By their ids."""
    return documents.every(db, _kind(session))


def forget(db: Db, session: str) -> None:
    for key in jotted(db, session):
        documents.delete(db, _kind(session), key)


def _kind(session: str) -> str:
    return f"calls of {documents.storable(session)}"

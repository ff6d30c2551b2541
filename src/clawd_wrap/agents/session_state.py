"""What is kept about a session between events: its state and its toasts for the displays, and the hooks' memory."""

from typing import Any

from clawd_wrap.game.pet import DAY
from clawd_wrap.store import Db, documents

WORKING, FINISHED, BLOCKED = "working", "finished", "blocked"
SESSION_KEPT = 35 * DAY

_TOASTS_KEPT = 10
_CALLS_KEPT = 200
_CLAIMS_KEPT = 200


class SessionState:
    """`phase` is WORKING, FINISHED, BLOCKED on a permission, or empty before the first prompt and after the end."""

    def __init__(self, phase: str = "", since: float = 0, xp: int = 0) -> None:
        self.phase = phase
        self.since = since
        self.xp = xp

    def enter(self, phase: str, now: float) -> None:
        if phase != self.phase:
            self.phase, self.since = phase, now


def load(db: Db, session: str) -> SessionState:
    fields = documents.get(db, "pane", session)
    return SessionState(fields["state"], fields["since"], fields["xp"]) if fields else SessionState()


def save(db: Db, session: str, state: SessionState, now: float) -> None:
    fields = {"state": state.phase, "since": state.since, "xp": state.xp}
    documents.put(db, "pane", session, fields, lapses_at=now + SESSION_KEPT)


class Memory:
    """What the hooks remember from one event to the next."""

    def __init__(self, db: Db, session: str) -> None:
        self.cwd = ""
        """Where the main agent's shell stood at the last event."""
        self.calls: list[str] = []
        """The latest tool calls counted."""
        self.claimed: list[int] = []
        """The wrapper's runs that have been traced to a call."""
        self.tasks: dict[str, list[Any]] = {}
        """The calls that went on in the background."""
        self.toasted = self.told = 0
        """The last run that the user and the model have heard of."""
        self.counts_from = 0.0
        """Earlier rows of the transcript belong to a session that this one resumed or forked."""
        self.heard_at = 0.0
        """The time of the latest event."""
        self.push_back = ""
        """The first line of the push that may yet come back as a prompt."""
        vars(self).update(documents.get(db, "chat", session, {}))

    def first_time(self, call: str) -> bool:
        """True once for each id: with clawd installed twice, every event arrives twice."""
        if call in self.calls:
            return False
        if call:
            self.calls.append(call)
        return True

    def is_own_push(self, prompt: str) -> bool:
        """Some clients pass a push through the hook for prompts, as the very next one."""
        push, self.push_back = self.push_back, ""
        return bool(push) and prompt.lstrip().startswith(push)

    def save(self, db: Db, session: str, now: float) -> None:
        self.heard_at = max(self.heard_at, now)
        del self.calls[:-_CALLS_KEPT], self.claimed[:-_CLAIMS_KEPT]
        documents.put(db, "chat", session, vars(self), lapses_at=now + SESSION_KEPT)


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

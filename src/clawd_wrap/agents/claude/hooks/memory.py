"""What the hooks remember about a session from one event to the next."""

from typing import Any

from clawd_wrap.agents.claude.pane import SESSION_KEPT
from clawd_wrap.store import Db, documents

_CALLS_KEPT = 50
_CLAIMS_KEPT = 200


class Memory:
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
        vars(self).update(documents.get(db, "chat", session, {}))

    def first_time(self, call: str) -> bool:
        """True once for each id: with both the plugin and `clawd install`, every event arrives twice."""
        if call in self.calls:
            return False
        if call:
            self.calls.append(call)
        return True

    def save(self, db: Db, session: str, now: float) -> None:
        del self.calls[:-_CALLS_KEPT], self.claimed[:-_CLAIMS_KEPT]
        documents.put(db, "chat", session, vars(self), lapses_at=now + SESSION_KEPT)

"""The agents that clawd supports, and what the adapter for each one's hooks has to do."""

import importlib
import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, cast

from clawd_wrap.agents.events import Event, Reply
from clawd_wrap.agents.fields import Fields
from clawd_wrap.agents.transcripts import TranscriptReader
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import shorten


class Session(NamedTuple):
    """Where and when an event happened."""

    id: str
    now: float
    cwd: str
    first_folder: str
    """Where the client was started, wherever its shell has wandered since."""
    agent_name: str
    """What a sentence calls the agent, such as "Claude"."""
    transcript: str = ""
    """Empty unless `reader` finds the tool calls in it. The core then keeps them itself."""
    reader: TranscriptReader = TranscriptReader()
    subagent: str = ""
    subagent_transcript: str = ""
    pid: int = 0
    """The client's, if it is known."""
    installation: str = ""
    """Differs between two installations of clawd that both get every event."""
    sandbox_folders: Sequence[str] = ()
    """Where runs in the client's sandbox leave their outcomes."""
    has_toast_display: bool = False
    """Something other than the hooks' replies takes the toasts and shows them."""
    is_known_by_pid: bool = False
    """The client tells its commands no session, so a wrapper among them looks for `pid` among its ancestors."""

    def client_is_alive(self) -> bool:
        try:
            os.kill(self.pid, 0)
        except OSError:
            return False
        return True


class Adapter(ABC):
    """Translates one payload of a hook, and the reply to it. It holds no rule, and opens no store to translate."""

    def __init__(self, payload: Fields, now: float, route: str = "") -> None:
        self.payload, self.now, self.route = payload, now, route

    def is_foreign(self) -> bool:
        """Another client has run the hook, having found it in this one's settings."""
        return False

    @abstractmethod
    def session(self) -> Session: ...

    @abstractmethod
    def events(self) -> Sequence[Event]:
        """None for a payload that clawd does not follow."""

    @abstractmethod
    def encode(self, reply: Reply) -> bytes:
        """What the hook prints."""

    def before(self) -> None:  # noqa: B027
        """Work of the client's own that must not depend on the store."""

    def after(self, reply: Reply) -> None:  # noqa: B027
        """Work of the client's own, once the events have been handled."""


class Agent(NamedTuple):
    """Its package is only named, so that a hook loads no other agent's."""

    title: str
    package: str

    @property
    def adapter(self) -> type[Adapter]:
        return cast(type[Adapter], importlib.import_module(f"{__package__}.{self.package}.adapter").ADAPTER)


DEFAULT_AGENT = "claude"
AGENTS = {
    "claude": Agent("Claude Code", "claude"),
    "codex": Agent("Codex", "codex"),
    "gemini": Agent("Gemini CLI", "gemini"),
    "copilot": Agent("Copilot CLI", "copilot"),
    "opencode": Agent("OpenCode", "opencode"),
}


def agent_named(name: str) -> Agent:
    if name not in AGENTS:
        raise ClawdError(f"no agent is called {shorten(name, 40)!r}; clawd knows {', '.join(AGENTS)}")
    return AGENTS[name]

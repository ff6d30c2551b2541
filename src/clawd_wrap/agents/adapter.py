"""What an agent's client needs in order to be supported: an adapter for its hooks, and an installer."""

import importlib
import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from clawd_wrap.agents.events import Event, Reply
from clawd_wrap.agents.fields import Fields
from clawd_wrap.agents.transcripts import TranscriptReader
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import shorten

if TYPE_CHECKING:
    from clawd_wrap.install.changes import Change, Plan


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


class Installer(Protocol):
    """A module."""

    def plan_install(self, scope: str | None, route: str | None) -> "Plan": ...

    def plan_uninstall(self, scope: str | None) -> "list[Change]":
        """With no `scope`, from all of them."""


class Agent(NamedTuple):
    """Its modules are only named, so that a hook loads no other agent's."""

    title: str
    adapter_module: str
    """It has the class `ADAPTER`."""
    installer_module: str

    @property
    def adapter(self) -> type[Adapter]:
        return cast(type[Adapter], importlib.import_module(f"{__package__}.{self.adapter_module}").ADAPTER)

    @property
    def installer(self) -> Installer:
        return cast(Installer, importlib.import_module(f"{__package__}.{self.installer_module}"))


DEFAULT_AGENT = "claude"
AGENTS = {"claude": Agent("Claude Code", "claude.adapter", "claude.install.plans")}


def agent_named(name: str) -> Agent:
    if name not in AGENTS:
        raise ClawdError(f"no agent is called {shorten(name, 40)!r}; clawd knows {', '.join(AGENTS)}")
    return AGENTS[name]

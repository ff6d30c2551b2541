"""What the installers of the clients other than Claude Code share. Each wires one user's settings, in one way."""

import importlib
import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, cast

from clawd_wrap.agents.adapter import AGENTS, DEFAULT_AGENT
from clawd_wrap.agents.install.hook_commands import harmless_command, launcher_of
from clawd_wrap.agents.install.hook_entries import our_hooks
from clawd_wrap.agents.install.settings_file import Values
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.base.folders import state_path
from clawd_wrap.install.changes import Change, Plan

OTHER_AGENTS = [name for name in AGENTS if name != DEFAULT_AGENT]

_AFTER_TOOL = ("PostToolUse", "PostToolUseFailure", "AfterTool")


class Obstacle(NamedTuple):
    """Something in the client's settings that keeps clawd's entries from working."""

    detail: str
    mend: str
    is_certain: bool = True


class Wiring(NamedTuple):
    """What is installed, for `clawd doctor`."""

    path: Path
    launchers: Sequence[list[str]]
    missing: Sequence[str] = ()
    """Such as "hook on Stop"."""
    obstacles: Sequence[Obstacle] = ()


class Installer(Protocol):
    """The module `install` in the agent's package."""

    def folder(self) -> Path:
        """Where the client keeps the user's settings."""

    def plan_install(self) -> Plan: ...

    def plan_uninstall(self) -> list[Change]: ...

    def wiring(self) -> Wiring | None:
        """None if clawd is not installed there."""


def installer_of(agent: str) -> Installer:
    return cast(Installer, importlib.import_module(f"clawd_wrap.agents.{AGENTS[agent].package}.install"))


def is_on_this_machine(agent: str) -> bool:
    return bool(shutil.which(agent)) or os.path.isdir(installer_of(agent).folder())


def folder_from(variable: str, default: str) -> Path:
    return Path(os.path.expanduser(os.environ.get(variable) or default)).absolute()


def hook_groups(agent: str, timeouts: Mapping[str, int], **fields: object) -> Values:
    """A group for each event. After a tool it matches every tool, since the referee needs all of a turn's calls."""

    def hook(event: str) -> Values:
        command = harmless_command(launcher_argv(), agent, after_tool=event in _AFTER_TOOL)
        return {**fields, "type": "command", "command": command, "timeout": timeouts[event]}

    return {event: [{"hooks": [hook(event)]}] for event in timeouts}


def hook_wiring(path: Path, values: Values, events: Iterable[str], obstacles: Iterable[Obstacle]) -> Wiring:
    hooks = our_hooks(values)
    launchers = [launcher_of(hook) or [] for own in hooks.values() for hook in own]
    return Wiring(path, launchers, [f"hook on {event}" for event in events if event not in hooks], list(obstacles))


def statusline_launcher() -> list[str]:
    """These clients' settings have no place for variables."""
    home = ["/usr/bin/env", f"CLAWD_HOME={state_path()}"] if os.environ.get("CLAWD_HOME") else []
    return [*home, *launcher_argv()]

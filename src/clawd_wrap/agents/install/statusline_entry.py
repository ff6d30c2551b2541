"""The `statusLine` entry that the installer writes.

The user's own command travels inside it, so each settings scope keeps its own, and it still runs once clawd is gone.
"""

import math
import shlex
from typing import Any, NamedTuple

from clawd_wrap.agents.install.settings_entries import ABSENT
from clawd_wrap.base.bundled import bundled

Entry = dict[str, Any]

# Sourced rather than run, which saves a process on every refresh.
_START = "set -- "
_END = '; if [ -r "$1" ]; then . "$1"; else eval "$2"; fi # clawd statusline'


class Parts(NamedTuple):
    script: str
    own_command: str
    own_interval: int
    """The seconds between the timed refreshes that the user's own line asked for, or 0."""
    launcher: list[str]


def statusline_entry(launcher: list[str], previous: Entry | None) -> Entry:
    """The whole entry. `launcher` starts clawd; `previous` is the entry that it replaces, which may be ours."""
    own = own_entry(previous) or {}
    command = own.get("command")
    words = [bundled("shell/statusline.sh"), command if isinstance(command, str) else "", str(_interval(own))]
    return {**own, "type": "command", "command": _START + shlex.join(words + launcher) + _END, "refreshInterval": 1}


def is_ours(entry: object) -> bool:
    return parts_of(entry) is not None


def own_entry(entry: Entry | None) -> Entry | None:
    """The user's own entry: the one that ours wraps, if any, or `entry` itself when it is not ours."""
    if not isinstance(entry, dict):
        return None
    if (parts := parts_of(entry)) is None:
        return entry
    if not parts.own_command:
        return None
    own = {**entry, "command": parts.own_command, "refreshInterval": parts.own_interval}
    return {key: value for key, value in own.items() if key != "refreshInterval" or value}


def former_entry(ours: Entry, before: dict[str, Any], inherited: Entry | None = None) -> object:
    """What takes the place of ours at uninstall. `before` holds the settings as they were at install."""
    as_installed = statusline_entry([], before.get("statusLine") or inherited)
    if own_entry(ours) == own_entry(as_installed):
        return before.get("statusLine", ABSENT)
    return own_entry(ours) or ABSENT


def addition_line(ours: Entry) -> str:
    own = own_entry(ours)
    return "+ the statusline" + (f", with yours kept: {own.get('command')}" if own else "")


def removal_line(own: Entry | None) -> str:
    return "- clawd's statusline" + (f", and yours is back: {own.get('command')}" if own else "")


def parts_of(entry: object) -> Parts | None:
    command = entry.get("command") if isinstance(entry, dict) else None
    if not (isinstance(command, str) and command.startswith(_START) and command.endswith(_END)):
        return None
    try:
        script, own_command, interval, *launcher = shlex.split(command[len(_START) : -len(_END)])
        return Parts(script, own_command, int(interval), launcher)
    except ValueError:
        return None


def _interval(entry: Entry) -> int:
    """Claude Code ignores an interval under a second."""
    seconds = entry.get("refreshInterval")
    return math.ceil(seconds) if isinstance(seconds, int | float) and 1 <= seconds < math.inf else 0

"""Puts clawd's hooks into a settings file and takes them out again, in the layout that most clients share:

{"hooks": {EVENT: [{"matcher": ..., "hooks": [{"type": "command", "command": ...}]}]}}
"""

import shlex
from pathlib import Path
from typing import Any

from clawd_wrap.agents import settings_file
from clawd_wrap.agents.settings_file import SettingsFile, Values
from clawd_wrap.base.bundled import bundled
from clawd_wrap.install import changes
from clawd_wrap.install.changes import Change, Receipt

AFTER_TOOL_SCRIPT = "plugins/claude-code/hooks/after-tool.sh"
"""It serves every client, and lies in the plugin because a plugin can use only its own files."""
ABSENT = object()


class HookEntries:
    """Plans the changes to one file. A client in whose settings clawd has more than hooks extends it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def plan_addition(self, wanted: Values) -> Change:
        """`wanted` holds clawd's groups of hooks, by event. They follow the user's, and replace any earlier ones."""
        file = settings_file.load(self.path)
        values = self.added(file.values, wanted)
        after, earlier = file.holding(values), self._receipt(file)
        receipt = changes.receipt_for(self.path, self._without_ours(file, earlier), after, earlier)
        return Change(self.path, file.data, after, _changed(self.additions(values), file.values, values), receipt)

    def plan_removal(self) -> list[Change]:
        data = changes.read(self.path)
        if b"clawd_wrap" not in (data or b"").replace(b"\0", b""):  # not ours, so it need not parse
            return []
        file = settings_file.parse(self.path, data)
        receipt = self._receipt(file)
        after = self._without_ours(file, receipt)
        left = settings_file.parse(self.path, after).values
        return [Change(self.path, data, after, _changed(self.removals(left), file.values, left), receipt, removes=True)]

    def are_in(self, values: Values) -> bool:
        return bool(our_hooks(values))

    def home(self, values: Values) -> str | None:
        """The CLAWD_HOME that the file names, where its receipt may be."""
        return None

    def added(self, values: Values, wanted: Values) -> Values:
        return {**values, "hooks": _hooks_with(values.get("hooks") or {}, wanted, {})}

    def removed(self, values: Values, original: Values | None) -> Values:
        """`original` is what the file held before clawd came, if that is known."""
        result, before = dict(values), original or {}
        if our_hooks(values):
            put(result, "hooks", _hooks_with(values["hooks"], {}, before.get("hooks") or {}) or empty(before, "hooks"))
        return result

    def additions(self, values: Values) -> dict[str, str]:
        """What to tell the user about each key, should it change."""
        return {"hooks": f"+ hooks on {', '.join(our_hooks(values))}"}

    def removals(self, values: Values) -> dict[str, str]:
        return {"hooks": "- clawd's hooks"}

    def _receipt(self, file: SettingsFile) -> Receipt | None:
        return changes.load_receipt(self.path, self.home(file.values)) if self.are_in(file.values) else None

    def _without_ours(self, file: SettingsFile, receipt: Receipt | None) -> bytes | None:
        if not self.are_in(file.values):
            return file.data
        if receipt and receipt.installed == changes.digest(file.data):
            return receipt.original
        values = self.removed(file.values, settings_file.parse(self.path, receipt.original).values if receipt else None)
        return None if receipt and receipt.original is None and not values else file.holding(values)


def hook_command(launcher: list[str], *arguments: str) -> str:
    """Shell code that runs `clawd hook`."""
    return f"{_guard(launcher)}exec {shlex.join([*launcher, 'hook', *arguments])}"


def after_tool_command(launcher: list[str], *arguments: str) -> str:
    """The same behind the script that spares an ordinary call Python. It is sourced, which saves a process."""
    script, words = shlex.quote(bundled(AFTER_TOOL_SCRIPT)), shlex.join([*launcher, "hook", *arguments])
    return f'{_guard(launcher)}set -- {words}; [ -r {script} ] && . {script}; exec "$@"'


def launcher_of(hook: object) -> list[str] | None:
    """The Python and the script of a hook of ours; None for any other. Every version's begin with the guard."""
    command = hook.get("command") if isinstance(hook, dict) else None
    if not isinstance(command, str) or "clawd_wrap/launcher.py" not in command:
        return None
    try:
        _, _, python, _, _, _, _, script, *_ = shlex.split(command)
    except ValueError:
        return None
    return [python, script] if command.startswith(_guard([python, script])) else None


def _guard(launcher: list[str]) -> str:
    """Silent once clawd is gone. Python exits 2 on a missing script, and that status blocks a tool call."""
    return f"[ -x {shlex.quote(launcher[0])} ] && [ -f {shlex.quote(launcher[-1])} ] || exit 0; "


def our_hooks(values: Values) -> dict[str, list[Values]]:
    found = {event: _ours_among(groups) for event, groups in (values.get("hooks") or {}).items()}
    return {event: hooks for event, hooks in found.items() if hooks}


def _changed(lines: dict[str, str], old: Values, new: Values) -> list[str]:
    return [line for key, line in lines.items() if old.get(key) != new.get(key)]


def _hooks_with(hooks: Values, wanted: Values, original: Values) -> Values:
    """An event that held only our hooks goes, unless it was there before."""
    result = {}
    for event in {**hooks, **wanted}:
        groups = _groups_with(hooks.get(event, []), wanted.get(event, []))
        if groups or not hooks[event] or original.get(event) == []:
            result[event] = groups
    return result


def _groups_with(groups: list[Any], wanted: list[Any]) -> list[Any]:
    if [group for group in groups if _ours_among([group])] == wanted:
        return groups
    result = []
    for group in groups:
        theirs = [hook for hook in _hooks_in(group) if not launcher_of(hook)]
        if theirs == _hooks_in(group):
            result.append(group)
        elif theirs:
            result.append({**group, "hooks": theirs})
    return result + wanted


def _ours_among(groups: list[Any]) -> list[Values]:
    return [hook for group in groups for hook in _hooks_in(group) if launcher_of(hook)]


def _hooks_in(group: object) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []


def empty(before: Values, key: str) -> object:
    """What stands for a table with nothing left in it."""
    return ABSENT if before.get(key, True) else before[key]


def put(values: Values, key: str, value: object) -> None:
    if value is ABSENT:
        del values[key]
    else:
        values[key] = value

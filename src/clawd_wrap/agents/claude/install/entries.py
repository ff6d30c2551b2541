"""Puts clawd's entries into the values of a settings file, and takes them out again."""

import shlex
from typing import Any

from clawd_wrap.agents.claude import wiring
from clawd_wrap.agents.claude.install.settings_file import Values
from clawd_wrap.agents.claude.statusline_command import Entry, is_ours, own_entry, statusline_entry
from clawd_wrap.launcher import launcher_argv

HOME = "CLAWD_HOME"
_ABSENT = object()


def hook_command(launcher: list[str]) -> str:
    """Silent once clawd is gone. Python exits 2 on a missing script, and that status blocks a tool call."""
    python, script = shlex.quote(launcher[0]), shlex.quote(launcher[-1])
    return f"[ -x {python} ] && [ -f {script} ] || exit 0; exec {shlex.join(launcher)} hook"


def launcher_of(hook: object) -> list[str] | None:
    """What starts clawd in one of our hooks; None for any other hook."""
    command = hook.get("command") if isinstance(hook, dict) else None
    if not isinstance(command, str) or "clawd_wrap/launcher.py" not in command:
        return None
    try:
        words = shlex.split(command)
        launcher = words[words.index("exec") + 1 : words.index("hook")]
    except ValueError:
        return None
    return launcher if launcher and command.startswith(hook_command(launcher)) else None


def our_hooks(values: Values) -> dict[str, list[Values]]:
    found = {event: _ours_among(groups) for event, groups in (values.get("hooks") or {}).items()}
    return {event: hooks for event, hooks in found.items() if hooks}


def route_of(values: Values) -> str | None:
    commands = [hook["command"] for hooks in our_hooks(values).values() for hook in hooks]
    if not commands:
        return None
    endings = {route: " ".join(("hook", *wiring.ARGUMENTS[route])) for route in wiring.ROUTES}
    return next((route for route in endings if commands[0].endswith(endings[route])), wiring.DEFAULT_ROUTE)


def has_ours(values: Values) -> bool:
    return bool(our_hooks(values)) or is_ours(values.get("statusLine"))


def home_in(values: Values) -> str | None:
    home = (values.get("env") or {}).get(HOME)
    return home if isinstance(home, str) else None


def added(values: Values, route: str, home: str | None, inherited: Entry | None) -> Values:
    """`inherited` is the user's statusline from a wider scope, which ours would hide."""
    launcher = launcher_argv()
    wanted = wiring.hooks(route, hook_command(launcher))
    hooks = _hooks_with(values.get("hooks") or {}, wanted, {})
    result = {**values, "hooks": hooks, "statusLine": statusline_entry(launcher, values.get("statusLine") or inherited)}
    return result | ({"env": {**(values.get("env") or {}), HOME: home}} if home else {})


def removed(values: Values, original: Values | None, inherited: Entry | None) -> Values:
    """`original` is what the file held before clawd came, if that is known."""
    before = original or {}
    result = dict(values)
    if our_hooks(values):
        _put(result, "hooks", _hooks_with(values["hooks"], {}, before.get("hooks") or {}) or _empty(before, "hooks"))
    if is_ours(values.get("statusLine")):
        _put(result, "statusLine", _former_statusline(values["statusLine"], before, inherited))
    if original is not None and home_in(values) not in (None, home_in(before)):
        env = dict(values["env"])
        _put(env, HOME, home_in(before) or _ABSENT)
        _put(result, "env", env or _empty(before, "env"))
    return result


def _former_statusline(ours: Entry, before: Values, inherited: Entry | None) -> object:
    as_installed = statusline_entry([], before.get("statusLine") or inherited)
    if own_entry(ours) == own_entry(as_installed):
        return before.get("statusLine", _ABSENT)
    return own_entry(ours) or _ABSENT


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


def _empty(before: Values, key: str) -> object:
    """What stands for a table with nothing left in it."""
    return _ABSENT if before.get(key, True) else before[key]


def _put(values: Values, key: str, value: object) -> None:
    if value is _ABSENT:
        del values[key]
    else:
        values[key] = value

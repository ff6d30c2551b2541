"""clawd's hooks in a settings file, in the layout that most clients share:

{"hooks": {EVENT: [{"matcher": ..., "hooks": [{"type": "command", "command": ...}]}]}}
"""

from typing import Any

from clawd_wrap.agents.install.hook_commands import home_of, launcher_of
from clawd_wrap.agents.install.settings_entries import SettingsEntries, empty, put
from clawd_wrap.agents.install.settings_file import Values


class HookEntries(SettingsEntries):
    """What is wanted is clawd's groups of hooks, by event. They follow the user's."""

    def are_in(self, values: Values) -> bool:
        return bool(our_hooks(values))

    def home(self, values: Values) -> str | None:
        return next((home_of(hooks[0]) for hooks in our_hooks(values).values()), None)

    def added(self, values: Values, wanted: Values) -> Values:
        return {**values, "hooks": _hooks_with(values.get("hooks") or {}, wanted, {})}

    def removed(self, values: Values, original: Values | None) -> Values:
        result, before = dict(values), original or {}
        if our_hooks(values):
            put(result, "hooks", _hooks_with(values["hooks"], {}, before.get("hooks") or {}) or empty(before, "hooks"))
        return result

    def additions(self, values: Values) -> dict[str, str]:
        return {"hooks": f"+ hooks on {', '.join(our_hooks(values))}"}

    def removals(self, values: Values) -> dict[str, str]:
        return {"hooks": "- clawd's hooks"}


def our_hooks(values: Values) -> dict[str, list[Values]]:
    found = {event: _ours_among(groups) for event, groups in (values.get("hooks") or {}).items()}
    return {event: hooks for event, hooks in found.items() if hooks}


def hooks_in(group: object) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []


def _hooks_with(hooks: Values, wanted: Values, original: Values) -> Values:
    """An event that held only our hooks goes, unless it was there before."""
    result = {}
    for event in {**hooks, **wanted}:
        groups = _groups_with(hooks.get(event, []), wanted.get(event, []))
        if groups or not hooks[event] or original.get(event) == []:
            result[event] = groups
    return result


def _groups_with(groups: list[Any], wanted: list[Any]) -> list[Any]:
    """Ours are renewed where they stand, because Codex trusts a hook by its place."""
    if not (wanted or _ours_among(groups)) or [group for group in groups if _ours_among([group])] == wanted:
        return groups
    result = []
    for group in groups:
        theirs = [hook for hook in hooks_in(group) if not launcher_of(hook)]
        if theirs == hooks_in(group):
            result.append(group)
        elif theirs:
            result.append({**group, "hooks": theirs})
        else:
            result, wanted = result + wanted, []
    return result + wanted


def _ours_among(groups: object) -> list[Values]:
    listed = groups if isinstance(groups, list) else []
    return [hook for group in listed for hook in hooks_in(group) if launcher_of(hook)]

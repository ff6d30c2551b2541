"""Plans the changes to Claude Code's settings."""

import os
from contextlib import suppress
from pathlib import Path

from clawd_wrap.agents.claude import wiring
from clawd_wrap.agents.claude.install import entries, settings_file
from clawd_wrap.agents.claude.install.settings_file import SCOPES, SettingsFile, Values
from clawd_wrap.agents.claude.statusline_command import Entry, is_ours, own_entry
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.folders import state_path
from clawd_wrap.install import changes
from clawd_wrap.install.changes import Change, Plan, Receipt

_ROUTE_NOTES = {
    "functions": "Test commands reach the wrapper through shell functions, so your permission rules work as before.",
    "rewrite": "The rewrite route changes the text of test commands, and Claude Code matches permission rules against "
    "the changed text. It costs extra prompts, because your allow rules no longer match. A call is left alone if a "
    "deny or ask rule in the settings could match it, but deny rules given on the command line (--disallowedTools), "
    "which clawd cannot see, no longer match. The default, --route functions, has neither cost.",
}
_SHARED_NOTE = (
    "Claude Code reads this file only when it is started in this folder. "
    "The file is usually committed, and the entries hold this machine's paths: on other machines they do nothing. "
    "--scope local keeps them to yourself."
)


def plan_install(scope: str, route: str | None) -> Plan:
    """With no `route`, the one that is installed stays."""
    file = settings_file.load(settings_file.path_of(scope))
    route = route or entries.route_of(file.values) or wiring.DEFAULT_ROUTE
    home = state_path() if os.environ.get(entries.HOME) else None
    values = entries.added(file.values, route, home, _inherited(scope))
    after = file.holding(values)
    earlier = _receipt(file)
    receipt = changes.receipt_for(file.path, _without_ours(file, scope, earlier), after, earlier)
    change = Change(file.path, file.data, after, _additions(file.values, values), receipt)
    return Plan([change], [_ROUTE_NOTES[route], *([_SHARED_NOTE] if scope == "project" else []), *_obstacles(scope)])


def plan_uninstall(scope: str) -> list[Change]:
    return [change for path in settings_file.paths_around(scope) for change in _plan_removal(path, scope)]


def _plan_removal(path: Path, scope: str) -> list[Change]:
    data = changes.read(path)
    if b"clawd_wrap" not in (data or b"").replace(b"\0", b""):  # not ours, so it need not parse
        return []
    file = settings_file.parse(path, data)
    receipt = _receipt(file)
    after = _without_ours(file, scope, receipt)
    summary = _removals(file.values, settings_file.parse(path, after).values)
    return [Change(path, data, after, summary, receipt, removes=True)]


def _receipt(file: SettingsFile) -> Receipt | None:
    return changes.load_receipt(file.path, entries.home_in(file.values)) if entries.has_ours(file.values) else None


def _without_ours(file: SettingsFile, scope: str, receipt: Receipt | None) -> bytes | None:
    if not entries.has_ours(file.values):
        return file.data
    if receipt and receipt.installed == changes.digest(file.data):
        return receipt.original
    original = settings_file.parse(file.path, receipt.original).values if receipt else None
    values = entries.removed(file.values, original, _inherited(scope))
    return None if receipt and receipt.original is None and not values else file.holding(values)


def _inherited(scope: str) -> Entry | None:
    wider = [_values_of(other).get("statusLine") for other in SCOPES[: SCOPES.index(scope)]]
    return own_entry(next(filter(None, reversed(wider)), None))


def _values_of(scope: str) -> Values:
    with suppress(ClawdError, OSError):
        return settings_file.load(settings_file.path_of(scope)).values
    return {}


def _obstacles(scope: str) -> list[str]:
    notes = []
    for other in settings_file.scopes_here():
        values, path = _values_of(other), settings_file.path_of(other)
        if values.get("disableAllHooks"):
            notes.append(f"{path} sets disableAllHooks, which turns off the hooks and the statusline.")
        if SCOPES.index(other) > SCOPES.index(scope) and values.get("statusLine") and not is_ours(values["statusLine"]):
            notes.append(f"{path} has a statusline that hides clawd's here. `clawd install --scope local` shows both.")
    return notes


def _additions(old: Values, new: Values) -> list[str]:
    own = own_entry(new["statusLine"])
    lines = {
        "hooks": f"+ hooks on {', '.join(entries.our_hooks(new))}",
        "statusLine": "+ the statusline" + (f", with yours kept: {own.get('command')}" if own else ""),
        "env": f"+ {entries.HOME}={entries.home_in(new)} in env",
    }
    return [line for key, line in lines.items() if old.get(key) != new.get(key)]


def _removals(old: Values, new: Values) -> list[str]:
    own = new.get("statusLine")
    lines = {
        "hooks": "- clawd's hooks",
        "statusLine": "- clawd's statusline" + (f", and yours is back: {own.get('command')}" if own else ""),
        "env": f"- {entries.HOME} in env",
    }
    return [line for key, line in lines.items() if old.get(key) != new.get(key)]

"""Plans the changes to Claude Code's settings."""

from contextlib import suppress

from clawd_wrap.agents.claude.install import wiring
from clawd_wrap.agents.claude.install.entries import ClaudeEntries, route_of
from clawd_wrap.agents.claude.locations import SCOPES, path_of, paths_around, scopes_here
from clawd_wrap.agents.install import settings_file
from clawd_wrap.agents.install.settings_file import Values
from clawd_wrap.agents.install.statusline_entry import Entry, is_ours, own_entry
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.install.changes import Change, Plan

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


def plan_install(scope: str | None, route: str | None) -> Plan:
    """With no `route`, the one that is installed stays."""
    scope = scope or "user"
    route = route or route_of(_values_of(scope)) or wiring.DEFAULT_ROUTE
    wanted = wiring.installed_hooks(route, launcher_argv())
    change = ClaudeEntries(path_of(scope), _inherited(scope)).plan_addition(wanted)
    return Plan([change], [_ROUTE_NOTES[route], *([_SHARED_NOTE] if scope == "project" else []), *_obstacles(scope)])


def plan_uninstall(scope: str | None) -> list[Change]:
    scopes = [scope] if scope else scopes_here()
    files = (ClaudeEntries(path, _inherited(each)) for each in scopes for path in paths_around(each))
    return [change for entries in files for change in entries.plan_removal()]


def _inherited(scope: str) -> Entry | None:
    wider = [_values_of(other).get("statusLine") for other in SCOPES[: SCOPES.index(scope)]]
    return own_entry(next(filter(None, reversed(wider)), None))


def _values_of(scope: str) -> Values:
    with suppress(ClawdError, OSError):
        return settings_file.load(path_of(scope)).values
    return {}


def _obstacles(scope: str) -> list[str]:
    notes = []
    for other in scopes_here():
        values, path = _values_of(other), path_of(other)
        if values.get("disableAllHooks"):
            notes.append(f"{path} sets disableAllHooks, which turns off the hooks and the statusline.")
        if SCOPES.index(other) > SCOPES.index(scope) and values.get("statusLine") and not is_ours(values["statusLine"]):
            notes.append(f"{path} has a statusline that hides clawd's here. `clawd install --scope local` shows both.")
    return notes

"""clawd's entries in Claude Code's settings: the hooks for each route, the statusline and CLAWD_HOME."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from clawd_wrap.agents.claude.locations import SCOPES, path_of, paths_around, scopes_here
from clawd_wrap.agents.install import settings_file
from clawd_wrap.agents.install.hook_commands import after_tool_command, hook_command
from clawd_wrap.agents.install.hook_entries import HookEntries, our_hooks
from clawd_wrap.agents.install.settings_entries import ABSENT, empty, put
from clawd_wrap.agents.install.settings_file import Values
from clawd_wrap.agents.install.statusline_entry import (
    Entry,
    addition_line,
    former_entry,
    is_ours,
    own_entry,
    removal_line,
    statusline_entry,
)
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.folders import state_path
from clawd_wrap.install.changes import Change, Plan

DEFAULT_ROUTE = "functions"
ROUTES = (DEFAULT_ROUTE, "rewrite")

# Besides Bash, the tools that ask for permission: their end is the only sign that the user has answered.
_WATCHED_TOOLS = "^(Bash|Edit|Write|NotebookEdit|WebFetch|WebSearch|AskUserQuestion|ExitPlanMode|mcp__.*)$"

HOME = "CLAWD_HOME"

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


class Hook(NamedTuple):
    event: str
    timeout: int
    """Seconds."""
    matcher: str | None = None


_ALWAYS = (
    Hook("SessionStart", 20),
    Hook("UserPromptSubmit", 20),
    Hook("PermissionRequest", 10),
    Hook("Notification", 10, "permission_prompt|idle_prompt"),
    Hook("PostToolUse", 30, _WATCHED_TOOLS),
    Hook("PostToolUseFailure", 30, _WATCHED_TOOLS),
    Hook("SubagentStop", 20),
    Hook("Stop", 30),
    Hook("SessionEnd", 10),
)
HOOKS = {"functions": _ALWAYS, "rewrite": (*_ALWAYS, Hook("PreToolUse", 10, "Bash"))}
ARGUMENTS = {"functions": (), "rewrite": ("--route", "rewrite")}
"""What follows `clawd hook`, for every event of the route."""

# The client does not wait for this one, and wakes Claude if it exits 2. It lasts as long as the longest idle wait.
_OPINION = {
    "timeout": 5 * 3600,
    "asyncRewake": True,
    "rewakeSummary": "clawd's second opinion",
    "rewakeMessage": "From clawd:",
}


def hooks(route: str, command: str, after_tool: str, opinion: str) -> dict[str, list[dict[str, Any]]]:
    """The "hooks" value of a settings file or a plugin, given the shell code for each kind of hook."""
    lines = {"PostToolUse": after_tool, "PostToolUseFailure": after_tool}
    groups = {hook.event: [_group(hook, lines.get(hook.event, command))] for hook in HOOKS[route]}
    groups["Stop"][0]["hooks"].append({"type": "command", "command": opinion, **_OPINION})
    return groups


def installed_hooks(route: str, launcher: list[str]) -> dict[str, list[dict[str, Any]]]:
    command, after_tool = hook_command(launcher, *ARGUMENTS[route]), after_tool_command(launcher, *ARGUMENTS[route])
    return hooks(route, command, after_tool, hook_command(launcher, "--opinion"))


def _group(hook: Hook, line: str) -> dict[str, Any]:
    matcher = {"matcher": hook.matcher} if hook.matcher else {}
    return matcher | {"hooks": [{"type": "command", "command": line, "timeout": hook.timeout}]}


class ClaudeEntries(HookEntries):
    def __init__(self, path: Path, inherited: Entry | None) -> None:
        """`inherited` is the user's statusline from a wider scope, which ours would hide."""
        super().__init__(path)
        self._inherited = inherited

    def are_in(self, values: Values) -> bool:
        return super().are_in(values) or is_ours(values.get("statusLine"))

    def home(self, values: Values) -> str | None:
        return home_in(values)

    def added(self, values: Values, wanted: Values) -> Values:
        result = super().added(values, wanted)
        result["statusLine"] = statusline_entry(launcher_argv(), values.get("statusLine") or self._inherited)
        if os.environ.get(HOME):
            result["env"] = {**(values.get("env") or {}), HOME: state_path()}
        return result

    def removed(self, values: Values, original: Values | None) -> Values:
        result, before = super().removed(values, original), original or {}
        if is_ours(values.get("statusLine")):
            put(result, "statusLine", former_entry(values["statusLine"], before, self._inherited))
        if original is not None and home_in(values) not in (None, home_in(before)):
            env = dict(values["env"])
            put(env, HOME, home_in(before) or ABSENT)
            put(result, "env", env or empty(before, "env"))
        return result

    def additions(self, values: Values) -> dict[str, str]:
        return super().additions(values) | {
            "statusLine": addition_line(values["statusLine"]),
            "env": f"+ {HOME}={home_in(values)} in env",
        }

    def removals(self, values: Values) -> dict[str, str]:
        return super().removals(values) | {
            "statusLine": removal_line(values.get("statusLine")),
            "env": f"- {HOME} in env",
        }


def route_of(values: Values) -> str | None:
    commands = [hook["command"] for hooks in our_hooks(values).values() for hook in hooks]
    if not commands:
        return None
    options = {route: " ".join(("hook", *arguments)) for route, arguments in ARGUMENTS.items() if arguments}
    return next((route for route in options if options[route] in commands[0]), DEFAULT_ROUTE)


def home_in(values: Values) -> str | None:
    home = (values.get("env") or {}).get(HOME)
    return home if isinstance(home, str) else None


def plan_install(scope: str | None, route: str | None) -> Plan:
    """With no `route`, the one that is installed stays."""
    scope = scope or "user"
    route = route or route_of(_values_of(scope)) or DEFAULT_ROUTE
    wanted = installed_hooks(route, launcher_argv())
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

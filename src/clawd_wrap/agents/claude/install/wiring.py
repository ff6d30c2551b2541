"""The hooks that clawd needs from Claude Code, for each way of routing test commands to the wrapper."""

from typing import Any, NamedTuple

from clawd_wrap.agents.install.hook_commands import after_tool_command, hook_command

DEFAULT_ROUTE = "functions"
ROUTES = (DEFAULT_ROUTE, "rewrite")

# Besides Bash, the tools that ask for permission: their end is the only sign that the user has answered.
_WATCHED_TOOLS = "^(Bash|Edit|Write|NotebookEdit|WebFetch|WebSearch|AskUserQuestion|ExitPlanMode|mcp__.*)$"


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

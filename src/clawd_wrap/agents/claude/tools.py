"""Claude Code's tools, by the kinds that the core knows."""

from clawd_wrap.agents.events import ToolCall, ToolKind
from clawd_wrap.agents.fields import Fields

_TOOLS: dict[ToolKind, str] = {
    "shell": "Bash",
    "edit": "Edit MultiEdit NotebookEdit Write",
    "read": "Read",
    "harmless": "Agent AskUserQuestion EnterPlanMode ExitPlanMode Glob Grep LSP Skill Task TaskCreate TaskGet "
    "TaskList TaskUpdate TodoWrite ToolSearch WebSearch",
}
_KINDS = {name: kind for kind, names in _TOOLS.items() for name in names.split()}


def tool_call(name: str, tool_input: Fields, started_at: float, ended_at: float) -> ToolCall:
    subject = tool_input.text("command") or tool_input.path("file_path") or tool_input.path("notebook_path")
    return ToolCall(_KINDS.get(name, "other"), subject, started_at, ended_at)

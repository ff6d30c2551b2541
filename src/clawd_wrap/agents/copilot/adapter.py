"""The adapter for Copilot CLI's hooks."""

import re
from collections.abc import Mapping
from typing import ClassVar

from clawd_wrap.agents import events
from clawd_wrap.agents.common_adapter import CommonAdapter, json_line, with_result
from clawd_wrap.agents.copilot import results, transcript
from clawd_wrap.agents.events import Event, Reply, ShellCommand, ToolKind
from clawd_wrap.agents.fields import Fields

_NOTICE = "<system_notification>"


class CopilotAdapter(CommonAdapter):
    agent_name = "Copilot"
    tools: ClassVar[Mapping[ToolKind, str]] = {
        "shell": "Bash bash",
        "edit": "Edit Write apply_patch create edit",
        "read": "Read view",
        "harmless": "AskUserQuestion Glob Grep Skill TodoWrite WebSearch ask_user fetch_copilot_cli_documentation glob "
        "grep list_agents list_bash read_bash report_intent session_store_sql skill sql stop_bash update_todo",
    }

    def __init__(self, payload: Fields, now: float, route: str = "") -> None:
        super().__init__(_in_snake_case(payload), now, route)

    def events(self) -> list[Event]:
        payload = self.payload
        match self.event_name:
            case "SessionStart":
                return [events.SessionStarted(resumed=payload.text("source") == "resume")]
            case "UserPromptSubmit":
                return [events.PromptSubmitted(text := payload.text("prompt"), automatic=text.startswith(_NOTICE))]
            case "Notification" if payload.text("notification_type") == "permission_prompt":
                return [events.PermissionAsked()]
            case "PostToolUse" | "PostToolUseFailure":
                return self._tool_use()
            case "Stop":
                text = transcript.await_answer(path := payload.path("transcript_path"), payload.values.get("timestamp"))
                ended = events.TasksEnded(transcript.ended_tasks(path))
                return [ended, events.Answered(text, payload.flag("stop_hook_active"))]
            case "SessionEnd":
                return [events.SessionEnded()]
        return []

    def encode(self, reply: Reply) -> bytes:
        toasts = b"".join(json_line(type="progress", message=toast) for toast in reply.toasts)
        context, push = "\n".join(reply.context), reply.push_back
        return toasts + json_line(additionalContext=context, decision=push and "block", reason=push)

    def _tool_use(self) -> list[Event]:
        used, text = self.tool_use(), self.payload.part("tool_result").text("text_result_for_llm")
        if self.payload.text("tool_name") == "read_bash":
            return [events.TasksEnded(results.ended(text)), used]
        if used.call.kind != "shell" or not text:
            return [used]
        command = ShellCommand(used.call.subject, self.cwd, 0)
        if task := results.running_shell(text):
            return [used._replace(command=command, task=task)]
        return [with_result(used, command.ended_with(results.parse(text)))]


ADAPTER = CopilotAdapter


def _in_snake_case(payload: Fields) -> Fields:
    """Copilot has a second spelling, in camel case and mostly without the event's name. Notifications use only that."""
    fields = _renamed(payload)
    if "tool_result" in fields:
        given = {"hook_event_name": "PostToolUse", "tool_input": fields.get("tool_args")}
        return Fields(given | fields | {"tool_result": _renamed(Fields(fields["tool_result"]))})
    return Fields({"hook_event_name": "Stop"} | fields if "stop_reason" in fields else fields)


def _renamed(part: Fields) -> dict[str, object]:
    return {re.sub("[A-Z]", r"_\g<0>", key).lower(): value for key, value in part.values.items()}

"""The adapter for what plugins/opencode/server.mjs sends."""

import os
from collections.abc import Mapping
from typing import ClassVar

from clawd_wrap.agents import events
from clawd_wrap.agents.common_adapter import CommonAdapter, json_line, with_result
from clawd_wrap.agents.events import Answered, Event, Reply, ShellCommand, ToolKind, ToolUsed


class OpenCodeAdapter(CommonAdapter):
    agent_name = "OpenCode"
    tools: ClassVar[Mapping[ToolKind, str]] = {
        "shell": "bash",
        "edit": "apply_patch edit multiedit patch write",
        "read": "read",
        "harmless": "codesearch glob grep list lsp question skill task todoread todowrite websearch",
    }

    def events(self) -> list[Event]:
        payload = self.payload
        match self.event_name:
            case "SessionStart":
                return [events.SessionStarted()]
            case "UserPromptSubmit":
                return [events.PromptSubmitted(payload.text("prompt"), automatic=payload.flag("synthetic"))]
            case "PermissionRequest":
                return [events.PermissionAsked()]
            case "PostToolUse" | "PostToolUseFailure":
                return [self._tool_use()]
            case "Text":
                return [events.MayHaveAnswered(self._answer())]
            case "Stop":
                return [self._answer()]
            case "Interrupt":
                return [events.WentIdle(self.now)]
            case "SessionEnd":
                return [events.SessionEnded()]
        return []

    def encode(self, reply: Reply) -> bytes:
        return json_line(context="\n".join(reply.context), toasts=reply.toasts, pushBack=reply.push_back)

    def _answer(self) -> Answered:
        payload = self.payload
        return Answered(payload.text("text"), payload.flag("again"), planning=payload.text("agent") == "plan")

    def _tool_use(self) -> ToolUsed:
        used, response = self.tool_use(), self.payload.part("tool_response")
        if used.call.kind != "shell" or not response.values:
            return used
        cwd = os.path.normpath(os.path.join(self.cwd, self.payload.part("tool_input").path("workdir")))
        command = ShellCommand(used.call.subject, cwd, self.payload.number("started_at_ms") / 1000)._replace(
            output_path=response.path("outputPath"), text=response.text("output"), cut=response.flag("truncated")
        )
        return with_result(used, command.exited(response.exit_code("exit")))


ADAPTER = OpenCodeAdapter

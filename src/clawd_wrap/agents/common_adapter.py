"""What the adapters share whose clients took their payloads' field names from Claude Code's."""

import json
import os
from collections.abc import Mapping
from typing import ClassVar

from clawd_wrap.agents.adapter import Adapter, Session
from clawd_wrap.agents.events import Reply, ShellCommand, ToolCall, ToolKind, ToolUsed
from clawd_wrap.base.environment import client_pid


class CommonAdapter(Adapter):
    """Its session has no transcript reader, so the core keeps the turn's tool calls itself."""

    agent_name: ClassVar[str]
    tools: ClassVar[Mapping[ToolKind, str]]
    """The names of each kind, with spaces between them."""

    def session(self) -> Session:
        session, subagent = self.payload.text("session_id"), self.payload.path("agent_id")
        return Session(session, self.now, self.cwd, self.cwd, self.agent_name, subagent=subagent, pid=client_pid())

    def encode(self, reply: Reply) -> bytes:
        """Codex drops a reply with a key that it does not know."""
        context = {"hookEventName": self.event_name, "additionalContext": "\n".join(reply.context)}
        return json_line(
            decision=reply.push_back and "block",
            reason=reply.push_back,
            systemMessage="\n".join(reply.toasts),
            hookSpecificOutput=reply.context and context,
        )

    @property
    def event_name(self) -> str:
        return self.payload.text("hook_event_name")

    @property
    def cwd(self) -> str:
        return self.payload.path("cwd") or os.getcwd()

    def tool_use(self) -> ToolUsed:
        """Without a result. after-tool.sh, which drops the output, notes a failure that only the output tells."""
        name, given = self.payload.text("tool_name"), self.payload.part("tool_input")
        kind: ToolKind = next((kind for kind, names in self.tools.items() if name in names.split()), "other")
        file = given.path("file_path") or given.path("path")
        subject = given.text("command") if kind == "shell" else file and os.path.join(self.cwd, file)
        failed = self.event_name == "PostToolUseFailure" or self.payload.flag("failed")
        return ToolUsed(ToolCall(kind, subject, self.now, self.now, failed), self.payload.text("tool_use_id"))


def with_result(used: ToolUsed, command: ShellCommand) -> ToolUsed:
    call = used.call._replace(started_at=command.started_at or used.call.started_at, failed=bool(command.exit))
    return used._replace(call=call, command=command)


def json_line(**fields: object) -> bytes:
    """Of the fields that are not empty, and nothing if all are."""
    filled = {name: value for name, value in fields.items() if value}
    return f"{json.dumps(filled)}\n".encode() if filled else b""

"""The adapter for Codex's hooks. A command's exit code and most of its output are only in the transcript."""

import os
from collections.abc import Mapping
from typing import ClassVar

from clawd_wrap.agents import events
from clawd_wrap.agents.adapter import Session
from clawd_wrap.agents.codex import transcript
from clawd_wrap.agents.common_adapter import CommonAdapter, with_result
from clawd_wrap.agents.events import Event, ShellCommand, ToolKind, ToolUsed
from clawd_wrap.agents.transcripts import wait_for
from clawd_wrap.base.environment import spool_folder

_ITEM_PATIENCE = 1


class CodexAdapter(CommonAdapter):
    agent_name = "Codex"
    tools: ClassVar[Mapping[ToolKind, str]] = {
        "shell": "Bash",
        "edit": "apply_patch",
        "harmless": "request_user_input tool_search update_plan view_image web_search",
    }

    def session(self) -> Session:
        session = super().session()
        return session._replace(sandbox_folders=[spool_folder(os.environ.get("TMPDIR", "/tmp"), session.id)])

    def before(self) -> None:
        if self.payload.text("tool_name") == "Bash" and os.path.isfile(self._transcript):
            wait_for(lambda: transcript.command(self._transcript, self.payload.text("tool_use_id")), _ITEM_PATIENCE)

    def events(self) -> list[Event]:
        payload, source = self.payload, self.payload.text("source")
        match self.event_name:
            case "PostToolUse":
                return [self._tool_use()]
            case _ if payload.text("agent_id"):  # a subagent's task is no prompt of the user's
                return []
            case "SessionStart":
                return [
                    events.Compacted() if source == "compact" else events.SessionStarted(resumed=source == "resume")
                ]
            case "UserPromptSubmit":
                return [events.PromptSubmitted(payload.text("prompt"), payload.text("turn_id"))]
            case "Stop":
                text, again = payload.text("last_assistant_message"), payload.flag("stop_hook_active")
                answer = events.Answered(text, again, planning=payload.text("permission_mode") == "plan")
                return [events.CallsListed(transcript.commands_of_turn(self._transcript)), answer]
            case "SessionEnd":
                return [events.SessionEnded()]
        return []

    @property
    def _transcript(self) -> str:
        return self.payload.path("transcript_path")

    def _tool_use(self) -> ToolUsed:
        used = self.tool_use()
        if used.call.kind != "shell":
            return used
        if listed := transcript.command(self._transcript, used.id):
            return with_result(used, listed)
        # Of a command that was polled, the payload has only the last piece.
        piece = ShellCommand(used.call.subject, self.cwd, 0, text=self.payload.text("tool_response"), cut=True)
        return with_result(used, piece.exited(None))


ADAPTER = CodexAdapter

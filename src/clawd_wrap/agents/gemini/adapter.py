"""The adapter for Gemini CLI's hooks."""

import os
import re
from collections.abc import Mapping
from typing import ClassVar

from clawd_wrap.agents import events
from clawd_wrap.agents.adapter import Session
from clawd_wrap.agents.common_adapter import CommonAdapter, with_result
from clawd_wrap.agents.events import Event, ShellCommand, ToolKind, ToolUsed
from clawd_wrap.agents.transcripts import TAIL, ending

_OUTPUT = "Output: "
_CUT = "[GEMINI_CLI_WARNING: Output truncated"
"""The client writes this past 16 MB of output."""
_SCROLLBACK = 50_000
"""The rows that are kept of a command on a terminal."""
_REMARKS = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code")
"""The lines that may follow the output, last first."""


class GeminiAdapter(CommonAdapter):
    agent_name = "Gemini"
    tools: ClassVar[Mapping[ToolKind, str]] = {
        "shell": "run_shell_command",
        "edit": "replace write_file",
        "read": "read_file",
        "harmless": "activate_skill ask_user enter_plan_mode exit_plan_mode get_internal_docs glob google_web_search "
        "grep_search list_directory save_memory tracker_create_task tracker_update_task update_topic write_todos",
    }

    def session(self) -> Session:
        return super().session()._replace(is_known_by_pid=True)

    def events(self) -> list[Event]:
        payload, source = self.payload, self.payload.text("source")
        match self.event_name:
            case "SessionStart":
                return [events.SessionStarted(resumed=source == "resume", cleared=source == "clear")]
            case "BeforeAgent":
                return [events.PromptSubmitted(_users_words(payload.text("prompt")))]
            case "Notification" if payload.text("notification_type") == "ToolPermission":
                return [events.PermissionAsked()]
            case "AfterTool":
                return [self._tool_use()]
            case "AfterAgent":
                return [events.Answered(self._last_answer(), payload.flag("stop_hook_active"))]
            case "SessionEnd":
                return [events.SessionEnded(cleared=payload.text("reason") == "clear")]
        return []

    def _tool_use(self) -> ToolUsed:
        used, given = self.tool_use(), self.payload.part("tool_input")
        response = self.payload.part("tool_response")
        has_error = bool(response.values.get("error"))
        if used.call.kind != "shell" or not response.values or given.flag("is_background"):
            return used._replace(call=used.call._replace(failed=used.call.failed or has_error))
        output, code = _output_and_code(response.words("llmContent"))
        is_cut = _CUT in output or (not response.text("returnDisplay") and _may_have_scrolled_off(output))
        cwd = os.path.normpath(os.path.join(self.cwd, given.path("dir_path")))
        command = ShellCommand(used.call.subject, cwd, 0, text=output, cut=is_cut)
        return with_result(used, command.exited(code or None if has_error else code))

    def _last_answer(self) -> str:
        """The payload has all that the model said since the prompt, and the transcript tells the pieces apart."""
        said = self.payload.text("prompt_response").strip()
        rows = ending(self.payload.path("transcript_path"), TAIL).new_rows(b'"gemini"')
        pieces = [row.words("content").strip() for row in rows if row.text("type") == "gemini"]
        return pieces[-1] if pieces and pieces[-1] and said.endswith(pieces[-1]) else said


ADAPTER = GeminiAdapter


def _users_words(prompt: str) -> str:
    """Without what a hook added at the start of the session."""
    return prompt.partition("</hook_context>")[2].lstrip() if prompt.startswith("<hook_context>") else prompt


def _output_and_code(content: str) -> tuple[str, int | None]:
    """A command that was cancelled, or whose output was summarised, has other words and no code."""
    if content.startswith("<untrusted_context"):
        content = content.partition("\n")[2].partition("\n</untrusted_context>")[0]
    if not content.startswith(_OUTPUT):
        return content, None
    output, remarks = content.removeprefix(_OUTPUT), {}
    for label in _REMARKS:
        rest, _, line = output.rpartition("\n")
        if line.startswith(f"{label}: "):
            output, remarks[label] = rest, line.removeprefix(f"{label}: ")
    code = remarks.get("Exit Code", "0")
    return output, int(code) if remarks and "Signal" not in remarks and re.fullmatch("[0-9]{1,3}", code) else None


def _may_have_scrolled_off(output: str) -> bool:
    """A long line takes several rows, of a width that is unknown and taken to be 80."""
    return output.count("\n") + len(output) // 80 >= _SCROLLBACK

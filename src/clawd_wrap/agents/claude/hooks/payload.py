"""A hook's input."""

import os
import time

from clawd_wrap.agents.claude.fields import Fields

TASK_NOTICE = "<task-notification>"


class Payload(Fields):
    def __init__(self, values: object, *, rewrites: bool = False) -> None:
        super().__init__(values)
        self.rewrites = rewrites
        self.now = time.time()
        self.event = self.text("hook_event_name")
        self.session = self.text("session_id")
        self.agent = self.path("agent_id")
        self.cwd = self.path("cwd") or os.getcwd()
        self.transcript = self.path("transcript_path")
        self.is_bash = self.text("tool_name") == "Bash"
        self.command = self.part("tool_input").text("command")

    @property
    def first_folder(self) -> str:
        """Where the chat was started, wherever its shell has wandered since."""
        return os.environ.get("CLAUDE_PROJECT_DIR") or self.cwd

    @property
    def call_failed(self) -> bool:
        return self.event == "PostToolUseFailure"

    @property
    def call_started_at(self) -> float:
        return self.now - self.count("duration_ms") / 1000

    @property
    def is_task_notice(self) -> bool:
        """The prompt is the client's report on a background task, and not the user's."""
        return self.text("prompt").lstrip().startswith(TASK_NOTICE)

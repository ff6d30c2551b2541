"""A hook's input. A field that is missing or of the wrong type reads as empty."""

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TASK_NOTICE = "<task-notification>"


class Fields:
    def __init__(self, values: object) -> None:
        self.values: dict[str, Any] = values if isinstance(values, dict) else {}

    def text(self, key: str) -> str:
        value = self.values.get(key)
        return value if isinstance(value, str) else ""

    def path(self, key: str) -> str:
        try:
            return "" if b"\0" in os.fsencode(self.text(key)) else self.text(key)
        except UnicodeEncodeError:
            return ""

    def count(self, key: str) -> int:
        value = self.values.get(key)
        return int(value) if isinstance(value, int | float) and 0 < value < 1e15 else 0

    def flag(self, key: str) -> bool:
        return self.values.get(key) is True

    def part(self, key: str) -> "Fields":
        return Fields(self.values.get(key))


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
    def call_failed(self) -> bool:
        return self.event == "PostToolUseFailure"

    @property
    def call_started_at(self) -> float:
        return self.now - self.count("duration_ms") / 1000

    @property
    def is_task_notice(self) -> bool:
        """The prompt is the client's report on a background task, and not the user's."""
        return self.text("prompt").lstrip().startswith(TASK_NOTICE)

"""What Claude and its subagents did in a turn, read from the transcripts."""

import os
from datetime import datetime
from typing import Any

from clawd_wrap.agents.claude import transcript
from clawd_wrap.agents.claude.fields import Fields, Usage, subject_of
from clawd_wrap.agents.claude.hooks.calls import CLOCK_SLACK
from clawd_wrap.agents.referee.steps import Step, step_of
from clawd_wrap.agents.referee.turns import Numbers, Turn


class Activity:
    def __init__(self, turn: Turn, now: float, jotted: dict[str, dict[str, Any]]) -> None:
        """`jotted`: the calls that the hooks saw while there was no transcript."""
        self.last_at = self._since = turn.started_at
        self._now = now
        self._complete = os.path.isfile(turn.transcript)
        self._steps = {key: _jotted_step(call) for key, call in jotted.items()}
        self._requests: dict[str, Usage] = {}
        self._read(turn.transcript, turn.offset)
        self._context = list(self._requests.values())[-1].sent if self._requests else 0
        for path in transcript.subagent_paths(turn.transcript, turn.started_at):
            self._read(path, 0)

    @property
    def steps(self) -> list[Step]:
        return sorted(self._steps.values(), key=lambda step: step.started_at)

    @property
    def edited(self) -> set[str]:
        return {os.path.realpath(step.edited) for step in self._steps.values() if step.edited and not step.failed}

    def numbers(self) -> Numbers:
        requests = self._requests.values()
        return Numbers(
            requests=len(requests),
            tool_calls=len(self._steps),
            tool_failures=sum(step.failed for step in self._steps.values()),
            input_tokens=sum(usage.uncached for usage in requests),
            cache_read_tokens=sum(usage.read for usage in requests),
            cache_write_tokens=sum(usage.written for usage in requests),
            output_tokens=sum(usage.output for usage in requests),
            context=self._context,
            complete=self._complete,
        )

    def _read(self, path: str, offset: int) -> None:
        if transcript.size_of(path) - offset > transcript.BACKLOG_LIMIT:
            self._complete = False
        for row in transcript.Transcript(path, offset).new_rows(b'"usage"', b'"tool_result"'):
            at = _moment(row.text("timestamp"))
            if at >= self._since and row.text("type") in ("assistant", "user"):
                self.last_at = max(self.last_at, at)
                self._take(row, at)

    def _take(self, row: Fields, at: float) -> None:
        message = row.part("message")
        if (usage := Usage(message)).sent or usage.output:
            self._requests[message.text("id")] = usage
        for block in message.parts("content"):
            if block.text("type") == "tool_use":
                subject = subject_of(block.part("input"))
                self._steps[block.text("id")] = step_of(block.text("name"), subject, at, self._now)
            elif step := self._steps.get(call := block.text("tool_use_id")):
                goes_on = row.part("toolUseResult").text("backgroundTaskId")
                self._steps[call] = step._replace(ended_at=self._now if goes_on else at, failed=block.flag("is_error"))


def _jotted_step(call: dict[str, Any]) -> Step:
    step = step_of(call["tool"], call["subject"], call["started_at"] - CLOCK_SLACK, call["ended_at"])
    return step._replace(failed=call["failed"])


def _moment(timestamp: str) -> float:
    try:
        return datetime.fromisoformat(timestamp).timestamp()
    except (ValueError, OverflowError):
        return 0

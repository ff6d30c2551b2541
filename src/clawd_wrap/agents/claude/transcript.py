"""Reads Claude Code's transcripts."""

import json
import os
import time
from datetime import datetime

from clawd_wrap.agents import transcripts
from clawd_wrap.agents.claude.tools import tool_call
from clawd_wrap.agents.events import ToolCall
from clawd_wrap.agents.fields import Fields
from clawd_wrap.agents.transcripts import Activity, Entry, JsonLines, TranscriptReader, Usage, ending, size_of

_ENTRY_CUES = (b'"usage"', b'"compact_boundary"', b'"isCompactSummary"', b'"toolDenialKind"')
_REPLY_PATIENCE = 0.3
_INTERRUPTION = "[Request interrupted by user"
# Bytes from the end of the transcript.
_REPLY_WITHIN, _COST_WITHIN, _INTERRUPTION_WITHIN = 256 << 10, 64 << 10, 16 << 10


class ClaudeTranscripts(TranscriptReader):
    def entries(self, path: str, offset: int) -> tuple[list[Entry], int]:
        rows = JsonLines(path, offset)
        found = [entry for row in rows.new_rows(*_ENTRY_CUES) if (entry := _entry(row))]
        return found, rows.offset

    def activity(self, path: str, offset: int, since: float, now: float) -> Activity:
        turn = _TurnReader(path, since, now)
        turn.read(path, offset)
        context = list(turn.requests.values())[-1].sent if turn.requests else 0
        for subagent in self.subagent_paths(path, since):
            turn.read(subagent, 0)
        return Activity(turn.calls, list(turn.requests.values()), context, turn.last_at, turn.complete)

    def prompts(self, path: str) -> list[str]:
        rows = JsonLines(path).new_rows(b'"user"')
        return [row.part("message").words("content") for row in rows if row.text("type") == "user"]

    def subagent_paths(self, path: str, changed_since: float) -> list[str]:
        try:
            with os.scandir(_subagent_folder(path)) as entries:
                return [e.path for e in entries if e.name.endswith(".jsonl") and e.stat().st_mtime >= changed_since]
        except OSError:
            return []


class _TurnReader:
    def __init__(self, path: str, since: float, now: float) -> None:
        self.calls: dict[str, ToolCall] = {}
        self.requests: dict[str, Usage] = {}
        self.complete = os.path.isfile(path)
        self.last_at = self._since = since
        self._now = now

    def read(self, path: str, offset: int) -> None:
        if size_of(path) - offset > transcripts.BACKLOG_LIMIT:
            self.complete = False
        for row in JsonLines(path, offset).new_rows(b'"usage"', b'"tool_result"'):
            if (at := _moment(row)) >= self._since and row.text("type") in ("assistant", "user"):
                self.last_at = max(self.last_at, at)
                self._take(row, at)

    def _take(self, row: Fields, at: float) -> None:
        message = row.part("message")
        if any(usage := usage_of(message)):
            self.requests[message.text("id")] = usage
        for block in message.parts("content"):
            if block.text("type") == "tool_use":
                self.calls[block.text("id")] = tool_call(block.text("name"), block.part("input"), at, self._now)
            elif call := self.calls.get(key := block.text("tool_use_id")):
                goes_on = row.part("toolUseResult").text("backgroundTaskId")
                self.calls[key] = call._replace(ended_at=self._now if goes_on else at, failed=block.flag("is_error"))


def usage_of(holder: Fields) -> Usage:
    keys = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
    return Usage(*map(holder.part("usage").count, keys))


def subagent_path(path: str, agent: str) -> str:
    return os.path.join(_subagent_folder(path), f"agent-{agent}.jsonl")


def final_cost(path: str) -> float:
    rows = ending(path, _COST_WITHIN).new_rows(b'"cost-state"')
    costs = [row.number("totalCostUSD") for row in rows if row.text("type") == "cost-state"]
    return costs[-1] if costs else 0


def await_reply(path: str, text: str) -> None:
    """The client writes a turn's last reply a moment after it fires Stop."""
    last_words = json.dumps(text[-40:], ensure_ascii=False)[1:-1].encode(errors="ignore")
    deadline = time.monotonic() + _REPLY_PATIENCE
    while os.path.isfile(path) and not _ends_with_reply(path, last_words) and time.monotonic() < deadline:
        time.sleep(0.02)


def was_interrupted(path: str, since: float) -> bool:
    """Esc and a refused permission end a turn without any hook. They only leave a notice as the last message."""
    try:
        if os.path.getmtime(path) < since:
            return False
        rows = ending(path, _INTERRUPTION_WITHIN).new_rows(b'"user"', b'"assistant"')
        *_, last = (row for row in rows if row.text("type") in ("user", "assistant"))
    except (OSError, ValueError):
        return False
    blocks = last.part("message").parts("content")
    return last.text("type") == "user" and bool(blocks) and blocks[0].text("text").startswith(_INTERRUPTION)


def _entry(row: Fields) -> Entry | None:
    if row.text("subtype") == "compact_boundary" or row.flag("isCompactSummary"):
        return Entry("compaction")
    if row.text("type") != "assistant":
        return Entry("denial", row.text("uuid"), _moment(row)) if row.text("toolDenialKind") else None
    usage = usage_of(message := row.part("message"))
    # The client's own notices pose as replies, with no tokens.
    return Entry("request", message.text("id"), _moment(row), usage) if usage.sent else None


def _moment(row: Fields) -> float:
    try:
        return datetime.fromisoformat(row.text("timestamp")).timestamp()
    except (ValueError, OverflowError):
        return 0


def _subagent_folder(path: str) -> str:
    return os.path.join(path.removesuffix(".jsonl"), "subagents")


def _ends_with_reply(path: str, last_words: bytes) -> bool:
    replies = [line for line in ending(path, _REPLY_WITHIN).new_lines() if b'"usage"' in line]
    return bool(replies) and last_words in replies[-1]

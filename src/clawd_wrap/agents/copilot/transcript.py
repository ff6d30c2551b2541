"""Reads what only Copilot's transcript tells: the last answer, and the results that the client fetched by itself."""

from datetime import datetime

from clawd_wrap.agents.copilot import results
from clawd_wrap.agents.events import CommandResult
from clawd_wrap.agents.fields import Fields
from clawd_wrap.agents.transcripts import BACKLOG_LIMIT, TAIL, ending, wait_for

_ANSWER_PATIENCE = 5


def await_answer(path: str, stopped_at: object) -> str:
    """It is written a moment after the Stop hook starts, and so may the file be."""
    row = wait_for(lambda: _last_answer(path, _milliseconds(stopped_at)), _ANSWER_PATIENCE) if path else None
    return row.text("content") if row else ""


def ended_tasks(path: str) -> dict[str, CommandResult]:
    """By shell. When a background command ends, the client reads its output for the model, and fires no hook."""
    found: dict[str, CommandResult] = {}
    for row in ending(path, BACKLOG_LIMIT).new_rows(b"shellId: "):
        if row.text("type") == "tool.execution_complete":
            text = row.part("data").part("result").text("content")
            found.pop(results.running_shell(text), None)  # an id can be used again
            found = results.ended(text) | found  # a second reading is empty
    return found


def _last_answer(path: str, stopped_at: int) -> Fields | None:
    """None while the transcript ends in an earlier part of the turn, or in an answer that an earlier Stop took."""
    answer = None
    for row in ending(path, TAIL).new_rows(b'"assistant.message"', b'"user.message"', b'"agentStop"'):
        kind, data = row.text("type"), row.part("data")
        if row.text("agentId") or data.text("parentToolCallId"):  # a subagent's
            continue
        if kind == "hook.start" and data.part("input").count("timestamp") == stopped_at:
            return answer or Fields({})
        if kind in ("assistant.message", "user.message", "hook.start"):
            answer = data if kind == "assistant.message" and not data.parts("toolRequests") else None
    return answer


def _milliseconds(moment: object) -> int:
    try:
        return moment if isinstance(moment, int) else round(datetime.fromisoformat(str(moment)).timestamp() * 1000)
    except (ValueError, OverflowError):
        return -1

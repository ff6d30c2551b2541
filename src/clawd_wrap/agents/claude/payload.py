"""A hook's payload, as neutral events."""

import os
import re
from collections.abc import Iterator

from clawd_wrap.agents import events
from clawd_wrap.agents.claude import transcript
from clawd_wrap.agents.claude.tools import tool_call
from clawd_wrap.agents.events import CommandResult, Event, ShellCommand, ToolCall
from clawd_wrap.agents.fields import Fields

_TASK_NOTICE = "<task-notification>"
_IDLE_NOTICE_DELAY = 60
_OUTPUT_KEPT = 30_000
_CUT = r"\.\.\. \[[0-9]{1,15} (?:characters|lines) truncated\] \.\.\."
"""The client writes this past 10,000 characters of a failing command's output."""


def event_of(payload: Fields, now: float) -> Event | None:
    match payload.text("hook_event_name"):
        case "SessionStart":
            return _start(payload.text("source"))
        case "UserPromptSubmit":
            tasks = dict(_ended_tasks(text := payload.text("prompt")))
            return events.PromptSubmitted(text, payload.text("prompt_id"), is_task_notice(payload), tasks)
        case "PermissionRequest":
            return events.PermissionAsked()
        case "Notification":
            return _notification(payload.text("notification_type"), now)
        case "PostToolUse":
            return _tool_use(payload, now, failed=False)
        case "PostToolUseFailure":
            return _tool_use(payload, now, failed=True)
        case "SubagentStop":
            return events.SubagentStopped()
        case "Stop":
            return _answer(payload)
        case "SessionEnd":
            dollars = transcript.final_cost(payload.path("transcript_path"))
            return events.SessionEnded(payload.text("reason") == "clear", dollars)
    return None


def is_foreign(payload: Fields) -> bool:
    """Cursor and Copilot CLI run the hooks in Claude Code's settings, and others offer to copy them."""
    keys, file = payload.values.keys(), os.path.basename(payload.text("transcript_path"))
    if "timestamp" in keys and file in ("", "events.jsonl"):  # Copilot CLI
        return True
    return not keys.isdisjoint(("cursor_version", "conversation_id", "sessionId")) or file.startswith("rollout-")


def cwd_of(payload: Fields) -> str:
    return payload.path("cwd") or os.getcwd()


def is_task_notice(payload: Fields) -> bool:
    """The prompt is the client's report on a background task, and not the user's."""
    return payload.text("prompt").lstrip().startswith(_TASK_NOTICE)


def _start(source: str) -> Event:
    if source == "compact":
        return events.Compacted()
    return events.SessionStarted(resumed=source in ("resume", "fork"), cleared=source == "clear")


def _ended_tasks(prompt: str) -> Iterator[tuple[str, CommandResult]]:
    for notice in prompt.split(_TASK_NOTICE)[1:]:
        task = re.search(r"<task-id>([^<]{1,100})</task-id>", notice)
        code = re.search(r"exit code ([0-9]{1,3})\)?</summary>", notice)
        if task and "<status>" in notice:
            yield task[1], CommandResult(int(code[1]) if code else None)


def _notification(kind: str, now: float) -> Event | None:
    if kind == "idle_prompt":  # the only sign that a turn was interrupted, or ended in an API error
        return events.WentIdle(now - _IDLE_NOTICE_DELAY)
    return events.PermissionAsked() if kind == "permission_prompt" else None


def _tool_use(payload: Fields, now: float, *, failed: bool) -> Event:
    started_at = now - payload.count("duration_ms") / 1000
    call = tool_call(payload.text("tool_name"), payload.part("tool_input"), started_at, now)._replace(failed=failed)
    used = events.ToolUsed(call, payload.text("tool_use_id"))
    if call.kind != "shell":
        return used
    command, response = ShellCommand(call.subject, cwd_of(payload), started_at), payload.part("tool_response")
    if task := response.text("backgroundTaskId"):
        return used._replace(command=command._replace(output_path=response.path("backgroundOutputPath")), task=task)
    command = _failed(command, payload) if failed else _succeeded(command, response)
    is_cut = len(command.text) >= _OUTPUT_KEPT or re.search(_CUT, command.text) is not None
    return used._replace(command=command._replace(cut=is_cut))


def _succeeded(command: ShellCommand, response: Fields) -> ShellCommand:
    return command._replace(
        output_path=response.path("persistedOutputPath"),
        text="\n".join(filter(None, (response.text("stdout"), response.text("stderr")))),
        exit=0,
        interrupted=response.flag("interrupted"),
        cwd_is_final=True,
    )


def _failed(command: ShellCommand, payload: Fields) -> ShellCommand:
    error = payload.text("error")
    status = re.match(r"Exit code ([0-9]{1,3})\n?", error)
    command = command.exited(int(status[1]) if status else None)
    return command._replace(
        text=error[status.end() :] if status else error,
        interrupted=command.interrupted or payload.flag("is_interrupt"),
    )


def _answer(payload: Fields) -> Event:
    running = [
        ToolCall("shell", task.text("command")) if task.text("type") == "shell" else ToolCall("other")
        for task in payload.parts("background_tasks")
    ]
    window = payload.part("context_window").count("context_window_size")
    text, again = payload.text("last_assistant_message"), payload.flag("stop_hook_active")
    return events.Answered(text, again, running, window, planning=payload.text("permission_mode") == "plan")

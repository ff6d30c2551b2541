"""Reads the finished commands from Codex's transcript."""

import json
from urllib.parse import unquote

from clawd_wrap.agents.common_adapter import with_result
from clawd_wrap.agents.events import ShellCommand, ToolCall, ToolUsed
from clawd_wrap.agents.fields import Fields
from clawd_wrap.agents.transcripts import BACKLOG_LIMIT, ending

_CUT = "... command output truncated for persistence ..."
"""Codex writes this where it keeps only 64 KiB of a command's output."""
_TURN_ENDS = ("task_complete", "turn_aborted")
_MOSTLY_WITHIN = 256 << 10
"""Bytes from the end."""


def command(path: str, call_id: str) -> ShellCommand | None:
    cue = json.dumps(call_id).encode()
    for size in (_MOSTLY_WITHIN, BACKLOG_LIMIT) if call_id else ():
        events = [row.part("payload") for row in ending(path, size).new_rows(cue)]
        if own := [event for event in events if _is_command(event) and event.part("item").text("id") == call_id]:
            return _command(own[-1])
    return None


def commands_of_turn(path: str) -> list[ToolUsed]:
    """Those that ended since the last turn did. One that outlasts its call and is never polled fires no hook."""
    found: list[Fields] = []
    in_turn = False
    for row in ending(path, BACKLOG_LIMIT).new_rows(b'"CommandExecution"', b'"task_', b'"turn_aborted"'):
        kind = (event := row.part("payload")).text("type")
        if kind in _TURN_ENDS or kind == "task_started":
            found = [] if in_turn or kind in _TURN_ENDS else found  # a killed client ends no turn
            in_turn = kind == "task_started"
        elif _is_command(event) and event.part("item").text("source") != "user_shell":
            found.append(event)
    return list(map(_use, found))


def _is_command(event: Fields) -> bool:
    item = event.part("item")
    has_run = event.text("type") == "item_completed" and item.text("status") != "declined"
    return has_run and item.text("type") == "CommandExecution"


def _command(event: Fields) -> ShellCommand:
    item = event.part("item")
    line, output = "".join(item.texts("command")[-1:]), item.text("aggregated_output")
    cwd = unquote(item.path("cwd").removeprefix("file://"), errors="surrogateescape")
    started = ShellCommand(line, cwd, event.number("started_at_ms") / 1000, text=output, cut=_CUT in output)
    return started.exited(item.exit_code("exit_code"))


def _use(event: Fields) -> ToolUsed:
    ran = _command(event)
    call = ToolCall("shell", ran.line, ended_at=event.number("completed_at_ms") / 1000)
    return with_result(ToolUsed(call, event.part("item").text("id")), ran)

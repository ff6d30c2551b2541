"""A finished Bash call, as far as a hook can see it."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from clawd_wrap.agents.claude.hooks.payload import TASK_NOTICE, Payload
from clawd_wrap.cmdline.shell.flow import Setting, commands
from clawd_wrap.cmdline.shell.parser import parse

OUTPUT_LIMIT = 64 << 20
CLOCK_SLACK = 5
"""Seconds that may pass between a call's end and its hook's start."""

_KEPT_BY_CLIENT = 30_000
_CUT = r"\.\.\. \[[0-9]{1,15} (?:characters|lines) truncated\] \.\.\."


class Call(NamedTuple):
    line: str
    cwd: str
    """Where it started."""
    started_at: float
    output_path: str = ""
    """The whole output, where the client kept it."""
    text: str = ""
    exit: int | None = None
    interrupted: bool = False
    background: bool = False

    @property
    def truncated(self) -> bool:
        if self._is_on_disk():
            return os.path.getsize(self.output_path) > OUTPUT_LIMIT
        return bool(self.output_path or len(self.text) >= _KEPT_BY_CLIENT or re.search(_CUT, self.text))

    def exited(self, code: int | None) -> "Call":
        """Without a code, or with a signal's, it was cut short."""
        return self._replace(exit=code, interrupted=code is None or code > 128)

    def output(self) -> Iterator[bytes]:
        if not self._is_on_disk():
            yield self.text.encode(errors="replace") + b"\n"
            return
        with open(self.output_path, "rb") as file:
            while file.tell() < OUTPUT_LIMIT and (block := file.read(1 << 20)):
                yield block

    def _is_on_disk(self) -> bool:
        return os.path.isfile(self.output_path) and os.access(self.output_path, os.R_OK)


def call_of(payload: Payload, last_cwd: str) -> Call:
    call = Call(payload.command, payload.cwd, payload.call_started_at)
    if payload.call_failed:
        return _failed(call, payload)
    response = payload.part("tool_response")
    if response.text("backgroundTaskId"):
        return call._replace(output_path=response.path("backgroundOutputPath"), background=True)
    return call._replace(
        # After a success the payload has the folder where the line ended.
        cwd=last_cwd if last_cwd and not payload.agent and _moves(call.line) else call.cwd,
        output_path=response.path("persistedOutputPath"),
        text="\n".join(filter(None, (response.text("stdout"), response.text("stderr")))),
        exit=0,
        interrupted=response.flag("interrupted"),
    )


def _failed(call: Call, payload: Payload) -> Call:
    error = payload.text("error")
    status = re.match(r"Exit code ([0-9]{1,3})\n?", error)
    call = call._replace(text=error.removeprefix(status[0] if status else "")).exited(
        int(status[1]) if status else None
    )
    return call._replace(interrupted=call.interrupted or payload.flag("is_interrupt"))


def _moves(line: str) -> bool:
    folders = [setting.folder for _, setting in commands(parse(f"{line}\n:"), Setting())]
    return folders[-1:] != ["."]


def ended_tasks(prompt: str) -> Iterator[tuple[str, int | None]]:
    """The id and exit code of each background task that a notification reports."""
    for notice in prompt.split(TASK_NOTICE)[1:]:
        task = re.search(r"<task-id>([^<]{1,100})</task-id>", notice)
        code = re.search(r"exit code ([0-9]{1,3})\)?</summary>", notice)
        if task and "<status>" in notice:
            yield task[1], int(code[1]) if code else None

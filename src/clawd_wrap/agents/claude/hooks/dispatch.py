"""Hands a payload to its event's handler, and logs whatever goes wrong."""

import json
from collections.abc import Callable

from clawd_wrap.agents.claude.hooks.payload import Payload
from clawd_wrap.agents.claude.hooks.reply import Reply
from clawd_wrap.base.errors import ClawdError


def answer(data: bytes | None, *, rewrites: bool = False) -> Reply:
    """`data` is None for a payload too large to read."""
    try:
        payload = Payload(_parse(data), rewrites=rewrites)
        if not payload.event:
            raise ClawdError("the payload names no hook_event_name")
        reply = Reply(payload.event)
        if handler := handler_of(payload.event):
            handler(payload, reply)
    except (Exception, SystemExit) as error:
        _log(error)
        return Reply()
    return reply


def handler_of(event: str) -> Callable[[Payload, Reply], None] | None:
    """The tool events come with every call, so each loads only its own module."""
    if event == "PreToolUse":
        from clawd_wrap.agents.claude.hooks.before_tool import before_tool

        return before_tool
    if event in ("PostToolUse", "PostToolUseFailure"):
        from clawd_wrap.agents.claude.hooks.after_tool import after_tool

        return after_tool
    from clawd_wrap.agents.claude.hooks.handlers import HANDLERS

    return HANDLERS.get(event)


def do_chores(reply: Reply) -> None:
    for chore in reply.chores:
        try:
            chore()
        except Exception as error:
            _log(error)


def _log(error: BaseException) -> None:
    from clawd_wrap.base import faults

    faults.log(f"hook: {faults.describe(error)}", None if isinstance(error, ClawdError) else error)


def _parse(data: bytes | None) -> object:
    if data is None:
        raise ClawdError("the payload is too large")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ClawdError(f"the payload is not JSON: {error}") from error

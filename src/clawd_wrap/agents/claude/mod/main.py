"""The entry point of `clawd mod`, which answers the mod."""

import json
import re
import sys
import time
from typing import Any

from clawd_wrap.agents.catch_up import catch_up
from clawd_wrap.agents.claude.mod.frames import draw_frames
from clawd_wrap.agents.claude.mod.request import Request, parse_request
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import inert
from clawd_wrap.settings import load_settings

_REQUEST_LIMIT = 1 << 20


def answer(request: Request) -> dict[str, Any]:
    catch_up(patience=2)
    settings, now = load_settings(), time.time()
    if request.typed is None:
        return draw_frames(request, settings, now)
    if not request.typed.strip() and settings.flag("opinion"):
        return {"opens": True}
    from clawd_wrap.agents.claude.mod.commands import answer_command

    try:
        text = answer_command(request, settings, now)
    except ClawdError as error:
        text = inert(str(error))
    return {"text": as_typed(text), "lines": text.splitlines()}


def as_typed(text: str) -> str:
    """Claude Code shows a command's answer as Markdown. This is the Markdown that shows `text` as it is."""
    if "\n" not in text:
        return re.sub(r"[\\`*_\[\]<>~&#]", r"\\\g<0>", text)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"\n{fence}\n{text}\n{fence}"


def main() -> None:
    request = parse_request(b"" if sys.stdin.isatty() else sys.stdin.buffer.read(_REQUEST_LIMIT))
    print(json.dumps({"schema": 1, **answer(request)}))

"""The entry point of `clawd hook --opinion`, which the client runs in the background. Status 2 wakes Claude."""

import os
from typing import NoReturn

from clawd_wrap.agents.hook import serve, take_stream
from clawd_wrap.settings import load_settings

_WAKE_CLAUDE = 2


def main() -> NoReturn:
    serve(_follow_up)


def _follow_up(data: bytes) -> int:
    channel = take_stream(2)
    if not load_settings().flag("opinion"):
        return 0
    from clawd_wrap.agents.claude.opinion.follow_up import follow_up  # every turn starts this hook, on or off

    if not (push := follow_up(data)):
        return 0
    os.write(channel, f"{push}\n".encode(errors="replace"))
    return _WAKE_CLAUDE

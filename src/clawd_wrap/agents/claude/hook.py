"""The entry point of `clawd hook`. It exits 0 on any input, and prints nothing but its reply.

The exception is `--opinion`, which the client runs in the background: there, status 2 wakes Claude.
"""

import gc
import os
from typing import NoReturn

from clawd_wrap.base.environment import is_disabled

_PAYLOAD_LIMIT = 64 << 20
_WAKE_CLAUDE = 2
_OBJECTS_BEFORE_COLLECTING = 100_000
"""More than an ordinary call makes. At the default, searching fresh modules for garbage takes 4% of one."""


def main(arguments: list[str]) -> "NoReturn":
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    status = 0
    try:
        if os.isatty(0):
            os.write(2, b"clawd: hook is run by Claude Code, with a payload on standard input; see clawd install\n")
        else:
            status = _serve(arguments)
    finally:
        os._exit(status)


def _serve(arguments: list[str]) -> int:
    with open(0, "rb", closefd=False) as source:
        data = source.read(_PAYLOAD_LIMIT + 1)
    if is_disabled():
        return 0
    if arguments == ["--opinion"]:
        return _follow_up(data)
    _answer(data, rewrites=arguments in (["--route", "rewrite"], ["--route=rewrite"]))
    return 0


def _follow_up(data: bytes) -> int:
    channel = _take(2)

    from clawd_wrap.settings import load_settings

    if not load_settings().flag("opinion"):
        return 0

    from clawd_wrap.agents.claude.opinion.follow_up import follow_up

    if not (push := follow_up(data)):
        return 0
    os.write(channel, f"{push}\n".encode(errors="replace"))
    return _WAKE_CLAUDE


def _answer(data: bytes, *, rewrites: bool) -> None:
    channel = _take(1)

    from clawd_wrap.agents.claude.hooks.dispatch import answer, do_chores

    reply = answer(data if len(data) <= _PAYLOAD_LIMIT else None, rewrites=rewrites)
    with open(channel, "wb") as sink:
        sink.write(reply.encode())
    do_chores(reply)


def _take(stream: int) -> int:
    """A stray print, such as a plugin's, would reach the model."""
    channel, nowhere = os.dup(stream), os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    return channel

"""Answers the mod."""

import time
from typing import Any

from clawd_wrap.agents.claude.mod.film import film
from clawd_wrap.agents.claude.mod.markdown import as_typed
from clawd_wrap.agents.claude.mod.request import Request
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import inert
from clawd_wrap.settings import load_settings


def answer(request: Request) -> dict[str, Any]:
    settings, now = load_settings(), time.time()
    if request.typed is None:
        return film(request, settings, now)
    if not request.typed.strip() and settings.flag("opinion"):
        return {"opens": True}
    from clawd_wrap.agents.claude.mod.commands import obey

    try:
        text = obey(request, settings, now)
    except ClawdError as error:
        text = inert(str(error))
    return {"text": as_typed(text), "lines": text.splitlines()}

"""The mark that a session's state puts beside the face."""

from clawd_wrap.agents.claude.pane import BLOCKED, FINISHED, WORKING, Pane
from clawd_wrap.settings import Settings

CALLS_FOR_THE_USER = ("waiting", "ignored")


def mark_at(pane: Pane, settings: Settings, now: float) -> str:
    if pane.state != FINISHED:
        return {WORKING: "working", BLOCKED: "ignored"}.get(pane.state, "")
    waited = now - pane.since
    if waited >= settings.number("marks.ignored"):
        return "ignored"
    return "waiting" if waited >= settings.number("marks.waiting") else "finished"

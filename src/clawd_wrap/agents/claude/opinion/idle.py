"""Acts on the answer to "did Claude leave work that it owes?", while the user is away."""

import time

from clawd_wrap.agents import session_state
from clawd_wrap.agents.claude.opinion import remark
from clawd_wrap.agents.claude.opinion.briefing import Briefing
from clawd_wrap.agents.claude.opinion.chat_state import ChatState
from clawd_wrap.agents.claude.opinion.replies import Json
from clawd_wrap.agents.claude.opinion.safeguards import hard_to_undo, is_quoted, to_claude
from clawd_wrap.base import faults
from clawd_wrap.settings import Settings
from clawd_wrap.store import Db

MOST_WAKES = 3

_WAKE = (
    "The chat is idle, and this seems unfinished: {evidence}. Suggested step: {step}. "
    "The user is away: do nothing that is hard to undo. If nothing is owed, say so and stop."
)


def is_allowed(chat: ChatState, settings: Settings) -> bool:
    return settings.flag("opinion") and settings.flag("opinion_wake") and chat.wakes < MOST_WAKES


def apply(db: Db, chat: ChatState, reply: Json, briefing: Briefing, _: Settings) -> str:
    """Returns the push, if there is one."""
    if (owed := reply["owed"]) is None:
        return ""
    if action := hard_to_undo(f"{owed['step']} {owed['evidence']}"):
        remark.notify(db, chat.session, f"Claude was not woken for {action}: {owed['step']}", time.time())
        return ""
    if not is_quoted(owed["evidence"], _promises(chat, briefing)):
        faults.log("opinion: refused a wake that quotes neither the user nor Claude")
        return ""
    chat.wakes += 1
    session_state.queue_toasts(
        db, chat.session, [f"Woke Claude ({chat.wakes} of {MOST_WAKES}): {owed['step']}"], time.time()
    )
    return to_claude(_WAKE, **owed)


def _promises(chat: ChatState, briefing: Briefing) -> list[str]:
    """A tool's output can owe nothing."""
    answers = [turn.answer for turn in briefing.recent.turns]
    return [*briefing.recent.prompts, *answers, *(note.text for note in chat.notes if note.kind == "open")]

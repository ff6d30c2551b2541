"""The second opinion's part in the ordinary hooks. It only keeps notes; the call is another process's."""

import os
import zlib

from clawd_wrap.agents.claude.hooks.chat import Chat
from clawd_wrap.agents.claude.hooks.payload import Payload
from clawd_wrap.agents.claude.opinion import remark
from clawd_wrap.agents.claude.opinion.talk import Talk


def is_attended(payload: Payload) -> bool:
    """The main chat, with a person in front of it."""
    scripted = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
    return not payload.agent and not scripted and os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"


def name_of_turn(stop: Payload) -> str:
    words = f"{stop.text('prompt_id')} {stop.flag('stop_hook_active')} {stop.text('last_assistant_message')}"
    return f"{zlib.crc32(words.encode(errors='replace')):x}"


def prompt_submitted(chat: Chat) -> None:
    if not is_attended(chat.payload):
        return
    talk = _talk_of(chat)
    chat.reply.context += talk.reminders
    talk.ended, talk.is_due, talk.reminders = "", False, []
    if not chat.payload.is_task_notice:
        talk.wakes = 0
        remark.clear(chat.db, talk.session)
    talk.save(chat.db)


def turn_ended(chat: Chat, *, goes_on: bool) -> None:
    """`goes_on`: the referee has sent Claude back, so the turn is not over."""
    talk, name = _talk_of(chat), name_of_turn(chat.payload)
    if is_attended(chat.payload) and talk.ended != name:  # with both the plugin and `clawd install`, it arrives twice
        talk.ended = name
        talk.is_due = not goes_on and bool(chat.payload.text("last_assistant_message").strip())
        if talk.is_due:
            talk.next_turn()
        talk.save(chat.db)


def _talk_of(chat: Chat) -> Talk:
    talk = Talk(chat.db, chat.payload.session)
    talk.project, talk.transcript, talk.active_at = chat.project, chat.payload.transcript, chat.payload.now
    return talk

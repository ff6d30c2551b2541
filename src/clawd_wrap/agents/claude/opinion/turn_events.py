"""The second opinion's part in the ordinary hooks. It only keeps notes; the call is another process's."""

import os
import zlib

from clawd_wrap.agents.adapter import Session
from clawd_wrap.agents.claude.opinion import remark
from clawd_wrap.agents.claude.opinion.chat_state import ChatState, updating_chat
from clawd_wrap.agents.claude.payload import is_task_notice
from clawd_wrap.agents.events import Reply
from clawd_wrap.agents.fields import Fields
from clawd_wrap.pet.projects import project_of
from clawd_wrap.store import Db


def is_attended(payload: Fields) -> bool:
    """The main chat, with a person in front of it."""
    scripted = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
    return not payload.path("agent_id") and not scripted and os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"


def name_of_turn(stop: Fields) -> str:
    words = f"{stop.text('prompt_id')} {stop.flag('stop_hook_active')} {stop.text('last_assistant_message')}"
    return f"{zlib.crc32(words.encode(errors='replace')):x}"


def take_note(payload: Fields, session: Session, reply: Reply) -> None:
    """Of a prompt, or of the end of a turn."""
    if not is_attended(payload):
        return
    with updating_chat(session.id) as (db, chat):
        chat.project, chat.transcript, chat.active_at = project_of(db, session.cwd), session.transcript, session.now
        if payload.text("hook_event_name") == "Stop":
            _end_turn(chat, payload, goes_on=reply.goes_on)
        else:
            reply.context += chat.reminders
            _begin_turn(db, chat, payload)


def _begin_turn(db: Db, chat: ChatState, prompt: Fields) -> None:
    chat.ended, chat.is_due, chat.reminders = "", False, []
    if not is_task_notice(prompt):
        chat.wakes = 0
        remark.clear(db, chat.session)


def _end_turn(chat: ChatState, stop: Fields, *, goes_on: bool) -> None:
    if chat.ended != (name := name_of_turn(stop)):  # with both the plugin and `clawd install`, it arrives twice
        chat.ended = name
        chat.is_due = not goes_on and bool(stop.text("last_assistant_message").strip())
        if chat.is_due:
            chat.next_turn()

"""What follows a turn, in a hook that the client does not wait for: the verdict, then the watch over an idle chat."""

import json
import time
from collections.abc import Callable

from clawd_wrap.agents import session_state
from clawd_wrap.agents.claude.opinion import idle, remark, usage, verdict
from clawd_wrap.agents.claude.opinion.briefing import Briefing, brief
from clawd_wrap.agents.claude.opinion.call import consult
from clawd_wrap.agents.claude.opinion.chat_state import ChatState, updating_chat
from clawd_wrap.agents.claude.opinion.replies import Json
from clawd_wrap.agents.claude.opinion.turn_events import is_attended, name_of_turn
from clawd_wrap.agents.claude.payload import is_foreign
from clawd_wrap.agents.fields import Fields
from clawd_wrap.base import faults
from clawd_wrap.base.environment import claude_is_alive
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.game.pet import DAY
from clawd_wrap.settings import Settings, load_settings
from clawd_wrap.store import Db, documents, reading, writing

_STOP_HOOK_SECONDS = 30
_LOOK_EVERY = 2

Apply = Callable[[Db, ChatState, Json, Briefing, Settings], str]


def follow_up(stop: bytes) -> str:
    """Takes the payload of a Stop hook, and returns the words to wake Claude with, if any."""
    try:
        return _FollowUp(Fields(json.loads(stop))).run()
    except Exception as error:
        faults.log(f"opinion: {faults.describe(error)}", None if isinstance(error, ClawdError) else error)
        return ""


class _FollowUp:
    def __init__(self, stop: Fields) -> None:
        self._stop = stop
        self._session, self._stopped_at = stop.text("session_id"), time.time()
        self._name = name_of_turn(stop)

    def run(self) -> str:
        is_claudes_stop = self._stop.text("hook_event_name") == "Stop" and not is_foreign(self._stop)
        if not is_claudes_stop or not is_attended(self._stop) or not self._take_on():
            return ""
        if push := self._call("verdict", verdict.apply):
            return push
        return self._call("idle", idle.apply) if self._stays_idle() else ""

    def _take_on(self) -> bool:
        """The ordinary Stop hook starts at the same moment as this one, and has the first word."""
        deadline = time.monotonic() + _STOP_HOOK_SECONDS
        while self._read().ended != self._name:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.1)
        with updating_chat(self._session) as (db, chat):
            if is_ours := chat.is_due and self._is_current(db, chat):
                chat.is_due = False
                remark.clear(db, chat.session)
        return is_ours

    def _call(self, kind: str, apply: Apply) -> str:
        settings = load_settings()
        try:
            briefing = brief(self._read(), settings, self._stop.text("last_assistant_message"))
            reply = consult(kind, briefing.document, settings)
        except ClawdError as error:
            self._report(error)
            return ""
        with updating_chat(self._session) as (db, chat):
            if self._is_current(db, chat):
                return apply(db, chat, reply, briefing, settings)
        faults.log(f"opinion: the chat has moved on, so the {kind} reply is dropped")
        return ""

    def _report(self, error: ClawdError) -> None:
        """The cap is no fault, and is mentioned once a day."""
        session, now, is_cap = self._session, time.time(), isinstance(error, usage.CappedError)
        if not is_cap:
            faults.log(f"opinion: {error}")
        with writing() as db:
            if not self._is_current(db, ChatState(db, session)):
                return
            if not is_cap or documents.first_time(db, "cap", f"{session} {usage.day_of(now)}", lapses_at=now + DAY):
                remark.notify(db, session, f"no opinion: {error}", now)

    def _stays_idle(self) -> bool:
        """A chat with work in the background is not idle: the end of that work wakes it."""
        while not self._stop.values.get("background_tasks") and claude_is_alive():
            settings = load_settings()
            with reading() as db:
                chat = ChatState(db, self._session)
                if not idle.is_allowed(chat, settings) or not self._is_current(db, chat):
                    return False
            if (left := self._stopped_at + settings.number("opinion_wake_minutes") * 60 - time.time()) <= 0:
                return True
            time.sleep(min(left, _LOOK_EVERY))
        return False

    def _read(self) -> ChatState:
        with reading() as db:
            return ChatState(db, self._session)

    def _is_current(self, db: Db, chat: ChatState) -> bool:
        return chat.ended == self._name and session_state.load(db, chat.session).phase == session_state.FINISHED

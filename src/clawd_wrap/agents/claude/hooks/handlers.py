"""The events of a session and of its turns. What only some of them need is imported where it is used."""

import os

from clawd_wrap.agents.claude import pane, transcript
from clawd_wrap.agents.claude.hooks import jotting
from clawd_wrap.agents.claude.hooks.chat import chatting
from clawd_wrap.agents.claude.hooks.payload import TASK_NOTICE, Payload
from clawd_wrap.agents.claude.hooks.reply import Reply
from clawd_wrap.agents.claude.hooks.sandbox import collect_spool
from clawd_wrap.game.pet import DAY
from clawd_wrap.settings import load_settings
from clawd_wrap.store import bosses, documents

_IDLE_NOTICE_DELAY = 60


def session_start(payload: Payload, reply: Reply) -> None:
    from clawd_wrap.agents.claude.hooks.functions import export_functions
    from clawd_wrap.agents.claude.hooks.prompting import restore_rules

    if not payload.rewrites:
        export_functions()
    source = payload.text("source")
    with chatting(payload, reply) as chat:
        if source in ("resume", "fork") and chat.is_new:
            chat.memory.counts_from = payload.now
        if source == "clear" and (cleared := documents.get(chat.db, "cleared", _client(payload))):
            bosses.hand_over(chat.db, cleared, payload.session)
        if source == "compact":
            chat.read_transcript(payload.transcript, compacted=True)
            restore_rules(chat)
        else:
            chat.pane.enter("", payload.now)
    _keep_house(payload, reply)


def user_prompt_submit(payload: Payload, reply: Reply) -> None:
    from clawd_wrap.agents.claude.hooks.prompting import count_unfinished_turn, take_prompt

    collect_spool(payload)
    count_unfinished_turn(payload)
    sighting = None
    if TASK_NOTICE in payload.text("prompt"):
        from clawd_wrap.agents.claude.hooks.sighting import of_finished_tasks

        sighting = of_finished_tasks(payload)
    with chatting(payload, reply, tells=True) as chat:
        chat.pane.enter(pane.WORKING, payload.now)
        chat.read_subagents()
        take_prompt(chat)
        if load_settings().flag("opinion"):
            from clawd_wrap.agents.claude.opinion.events import prompt_submitted

            prompt_submitted(chat)
        if sighting:
            sighting.enter(chat)


def permission_request(payload: Payload, reply: Reply) -> None:
    with chatting(payload, reply, toasts=False) as chat:
        chat.wait_for_user(pane.BLOCKED, payload.now)


def notification(payload: Payload, reply: Reply) -> None:
    kind = payload.text("notification_type")
    if kind == "permission_prompt":
        permission_request(payload, reply)
    elif kind == "idle_prompt":  # the only sign that a turn was interrupted, or ended in an API error
        with chatting(payload, reply, toasts=False) as chat:
            chat.wait_for_user(pane.FINISHED, payload.now - _IDLE_NOTICE_DELAY)


def subagent_stop(payload: Payload, reply: Reply) -> None:
    with chatting(payload, reply, toasts=False) as chat:
        chat.read_subagents()


def stop(payload: Payload, reply: Reply) -> None:
    from clawd_wrap.agents.claude.hooks.review import Review

    collect_spool(payload)
    transcript.await_reply(payload.transcript, payload.text("last_assistant_message"))
    review = Review(payload)
    with chatting(payload, reply) as chat:
        chat.read_subagents()
        if not (goes_on := review.enter(chat)):
            chat.wait_for_user(pane.FINISHED, payload.now)
        if load_settings().flag("opinion"):
            from clawd_wrap.agents.claude.opinion.events import turn_ended

            turn_ended(chat, goes_on=goes_on)
    _keep_house(payload, reply)


def session_end(payload: Payload, reply: Reply) -> None:
    from clawd_wrap.agents.claude.hooks.prompting import count_unfinished_turn, take_final_cost

    collect_spool(payload)
    count_unfinished_turn(payload)
    with chatting(payload, reply, toasts=False) as chat:
        chat.read_subagents()
        chat.pane.enter("", payload.now)
        take_final_cost(chat)
        jotting.forget(chat.db, payload.session)
        if payload.text("reason") == "clear":
            documents.put(chat.db, "cleared", _client(payload), payload.session, lapses_at=payload.now + DAY)
        else:
            bosses.dismiss(chat.db, payload.session)
    pane.end_beats(payload.session)


def _client(payload: Payload) -> str:
    """What stays the same through /clear."""
    return os.environ.get("CLAUDE_PID") or os.path.dirname(payload.transcript)


def _keep_house(payload: Payload, reply: Reply) -> None:
    from clawd_wrap.agents.claude.hooks.housekeeping import keep_house

    reply.chores.append(lambda: keep_house(payload.now))


HANDLERS = {
    "SessionStart": session_start,
    "UserPromptSubmit": user_prompt_submit,
    "PermissionRequest": permission_request,
    "Notification": notification,
    "SubagentStop": subagent_stop,
    "Stop": stop,
    "SessionEnd": session_end,
}

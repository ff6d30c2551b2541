"""A prompt begins a turn, and carries the standing rules."""

import os
import sys
import zlib

from clawd_wrap.agents.claude.hooks import jotting
from clawd_wrap.agents.claude.hooks.chat import Chat
from clawd_wrap.agents.claude.hooks.payload import Payload
from clawd_wrap.agents.claude.transcript import ending, size_of
from clawd_wrap.agents.referee import prompts, rules, spending, turns
from clawd_wrap.agents.referee.turns import Turn
from clawd_wrap.game.pet import DAY
from clawd_wrap.pet.projects import project_of
from clawd_wrap.store import documents, reading, sessions

_ECHO_SECONDS = 20
_COST_WITHIN = 64 << 10
"""Bytes from the end of the transcript."""


def count_unfinished_turn(payload: Payload) -> None:
    """A turn that is interrupted has no Stop, so the next prompt or the end of the session counts it."""
    with reading() as db:
        turn = turns.latest(db, payload.session)
    if turn and turn.ended_at is None and not (payload.event == "UserPromptSubmit" and _joins(payload, turn)):
        from clawd_wrap.agents.claude.hooks.review import count_interrupted

        count_interrupted(turn, payload)


def take_final_cost(chat: Chat) -> None:
    payload = chat.payload
    rows = ending(payload.transcript, _COST_WITHIN).new_rows(b'"cost-state"')
    costs = [row.number("totalCostUSD") for row in rows if row.text("type") == "cost-state"]
    if costs and spending.is_news(chat.db, payload.session, costs[-1]):
        spending.report(chat.db, payload.session, costs[-1], payload.now)


def take_prompt(chat: Chat) -> None:
    payload, prompt = chat.payload, chat.payload.text("prompt")
    turn = turns.latest(chat.db, payload.session)
    if payload.is_task_notice:
        if turn:
            turns.save(chat.db, turn._replace(woken_at=payload.now))
    elif not _is_echo(chat):
        turn = turn if turn and _joins(payload, turn) else _next_turn(chat, turn)
        turn = turn._replace(
            woken_at=payload.now,
            pushed_at=0,
            removal_asked=turn.removal_asked or prompts.speaks_of_removal(prompt),
            unseen_at=payload.now if prompts.reports_results(prompt) else turn.unseen_at,
        )
        turns.begin(chat.db, turn)
        _remind(chat)


def restore_rules(chat: Chat) -> None:
    """After compaction, which can come in the middle of a turn."""
    if not _is_echo(chat):
        _remind(chat)


def _joins(payload: Payload, turn: Turn) -> bool:
    """What the user types while Claude works comes with the id of the prompt that is being answered."""
    return payload.is_task_notice or (turn.ended_at is None and payload.text("prompt_id") == turn.prompt_id != "")


def _is_echo(chat: Chat) -> bool:
    """With both the plugin and `clawd install`, every event arrives twice, once by each road."""
    payload, road = chat.payload, f"{os.environ.get('CLAUDE_PLUGIN_ROOT')} {sys.orig_argv}"
    words = f"{payload.event} {payload.text('prompt_id')} {payload.text('prompt')}"
    mark = zlib.crc32(words.encode(errors="replace"))
    last_mark, last_at, last_road = documents.get(chat.db, "prompt heard", payload.session, (None, 0, None))
    if mark == last_mark and road != last_road and abs(payload.now - last_at) < _ECHO_SECONDS:
        return True
    documents.put(chat.db, "prompt heard", payload.session, (mark, payload.now, road), lapses_at=payload.now + DAY)
    return False


def _next_turn(chat: Chat, previous: Turn | None) -> Turn:
    payload, has_past = chat.payload, bool(previous or chat.memory.counts_from)
    jotting.forget(chat.db, payload.session)
    dollars = spending.spent(chat.db, payload.session, previous.started_at if previous else 0)
    return Turn(
        payload.session,
        previous.number + 1 if previous else 1,
        project_of(chat.db, payload.first_folder),
        payload.now,
        payload.text("prompt_id"),
        payload.transcript,
        offset=size_of(payload.transcript),
        after_run=sessions.last_run_id(chat.db, payload.session),
        spent_before=dollars or (None if has_past else 0),
        unseen_at=previous.unseen_at if previous else chat.memory.counts_from,
    )


def _remind(chat: Chat) -> None:
    session = chat.payload.session
    rules.renew(chat.db, session, chat.payload.now)
    if standing := rules.in_force(chat.db, project_of(chat.db, chat.payload.first_folder), session):
        chat.reply.context.append(rules.reminder(standing))

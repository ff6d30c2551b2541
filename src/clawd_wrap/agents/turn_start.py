"""A prompt begins a turn, and carries the standing rules."""

import zlib

from clawd_wrap.agents import tool_calls
from clawd_wrap.agents.events import PromptSubmitted
from clawd_wrap.agents.referee import prompts, rules, spending, turns
from clawd_wrap.agents.referee.turns import Turn
from clawd_wrap.agents.transcripts import size_of
from clawd_wrap.agents.update import Update
from clawd_wrap.game.pet import DAY
from clawd_wrap.pet.projects import project_of
from clawd_wrap.store import documents, run_index

_ECHO_SECONDS = 20


def take_prompt(update: Update, prompt: PromptSubmitted) -> None:
    now, turn = update.session.now, turns.latest(update.db, update.session.id)
    if prompt.automatic:
        if turn:
            turns.save(update.db, turn._replace(woken_at=now))
    elif not _is_echo(update, f"prompt {prompt.id} {prompt.text}"):
        turn = turn if turn and joins(prompt, turn) else _next_turn(update, prompt, turn)
        turn = turn._replace(
            woken_at=now,
            pushed_at=0,
            permissions=[*turn.permissions, *prompts.permissions_in(prompt.text)],
            unseen_at=now if prompts.reports_results(prompt.text) else turn.unseen_at,
        )
        turns.begin(update.db, turn)
        _repeat_rules(update)


def restore_rules(update: Update) -> None:
    """After compaction, which can come in the middle of a turn."""
    if not _is_echo(update, "compaction"):
        _repeat_rules(update)


def joins(prompt: PromptSubmitted, turn: Turn) -> bool:
    return prompt.automatic or (turn.ended_at is None and prompt.id == turn.prompt_id != "")


def _is_echo(update: Update, words: str) -> bool:
    """With clawd installed twice, every event arrives once from each installation."""
    session, mark = update.session, zlib.crc32(words.encode(errors="replace"))
    last_mark, last_at, last_installation = documents.get(update.db, "prompt heard", session.id, (None, 0, None))
    if mark == last_mark and session.installation != last_installation and abs(session.now - last_at) < _ECHO_SECONDS:
        return True
    heard = mark, session.now, session.installation
    documents.put(update.db, "prompt heard", session.id, heard, lapses_at=session.now + DAY)
    return False


def _next_turn(update: Update, prompt: PromptSubmitted, previous: Turn | None) -> Turn:
    db, session, has_past = update.db, update.session, bool(previous or update.memory.counts_from)
    tool_calls.forget(db, session.id)
    dollars = spending.spent(db, session.id, previous.started_at if previous else 0)
    return Turn(
        session.id,
        previous.number + 1 if previous else 1,
        project_of(db, session.first_folder),
        session.now,
        prompt.id,
        session.transcript,
        offset=size_of(session.transcript),
        after_run=run_index.last_run_id(db, session.id),
        spent_before=dollars or (None if has_past else 0),
        carried_over=prompts.carried_over(prompt.text, previous.permissions, previous.asked_for) if previous else (),
        unseen_at=previous.unseen_at if previous else update.memory.counts_from,
    )


def _repeat_rules(update: Update) -> None:
    db, session = update.db, update.session
    rules.renew(db, session.id, session.now)
    if standing := rules.in_force(db, project_of(db, session.first_folder), session.id):
        update.reply.context.append(rules.reminder(standing))

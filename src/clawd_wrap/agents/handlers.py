"""What each event does. Slow work comes first, and then one short write transaction.

Reading test output, judging an answer and entering a sandbox's runs each load much of clawd, so they are imported by
the events that need them.
"""

import os
from collections.abc import Callable, Iterator, Sequence

from clawd_wrap.agents import spool, tool_calls, turn_start
from clawd_wrap.agents.adapter import Session
from clawd_wrap.agents.catch_up import catch_up
from clawd_wrap.agents.events import (
    Answered,
    CallsListed,
    Compacted,
    Event,
    MayHaveAnswered,
    PermissionAsked,
    PromptSubmitted,
    Reply,
    SessionEnded,
    SessionStarted,
    SubagentStopped,
    TasksEnded,
    ToolUsed,
    WentIdle,
)
from clawd_wrap.agents.referee import spending, turns
from clawd_wrap.agents.reminders import remind_later
from clawd_wrap.agents.session_state import BLOCKED, FINISHED, WORKING, Memory
from clawd_wrap.agents.update import updating
from clawd_wrap.cmdline.vocabulary import may_run_tests
from clawd_wrap.game.pet import DAY
from clawd_wrap.pet.notes import recount_in_background_if_due
from clawd_wrap.settings import load_settings
from clawd_wrap.store import bosses, documents, reading, writing
from clawd_wrap.store.pruning import prune_documents


def handle(session: Session, event: Event, reply: Reply) -> None:
    catch_up()
    if isinstance(event, PromptSubmitted | ToolUsed | CallsListed | Answered | SessionEnded):
        _collect_sandboxed_runs(session)
    match event:
        case SessionStarted():
            _start(session, event, reply)
        case Compacted():
            _compact(session, reply)
        case PromptSubmitted():
            _take_prompt(session, event, reply)
        case ToolUsed():
            _take_call(session, event, reply)
        case CallsListed():
            _take_unheard_calls(session, event, reply)
        case TasksEnded():
            _end_tasks(session, event, reply)
        case PermissionAsked():
            _wait(session, BLOCKED, session.now, reply)
        case WentIdle(since):
            _wait(session, FINISHED, since, reply)
        case SubagentStopped():
            _read_subagents(session, reply)
        case Answered():
            _take_answer(session, event, reply)
        case MayHaveAnswered(answer):
            _foresee_push(session, answer, reply)
        case SessionEnded():
            _end(session, event, reply)


def _start(session: Session, started: SessionStarted, reply: Reply) -> None:
    with updating(session, reply) as update:
        if started.resumed and update.is_new:
            update.memory.counts_from = session.now
        if started.cleared and (predecessor := documents.get(update.db, "cleared", _client(session))):
            bosses.hand_over(update.db, predecessor, session.id)
        update.state.enter("", session.now)


def _compact(session: Session, reply: Reply) -> None:
    with updating(session, reply) as update:
        update.read_transcript(session.transcript, compacted=True)
        turn_start.restore_rules(update)


def _take_prompt(session: Session, prompt: PromptSubmitted, reply: Reply) -> None:
    _count_interrupted_turn(session, prompt)
    results = None
    if prompt.ended_tasks:
        from clawd_wrap.agents.shell_commands import results_of_tasks

        results = results_of_tasks(session, prompt.ended_tasks)
    with updating(session, reply, tells=True) as update:
        update.state.enter(WORKING, session.now)
        update.read_subagents()
        is_own_push = update.memory.is_own_push(prompt.text)
        turn_start.take_prompt(update, prompt._replace(automatic=prompt.automatic or is_own_push))
        if results:
            results.enter(update)


def _take_call(session: Session, used: ToolUsed, reply: Reply, *, tells: bool = True) -> None:
    results = None
    if (command := used.command) and ("commit" in command.line or may_run_tests(command.line)):
        from clawd_wrap.agents.shell_commands import results_of_command

        results = results_of_command(session, command, used.task)
    with updating(session, reply, tells=tells, toasts=not session.subagent) as update:
        if tool_calls.count(update, used) and results:
            results.enter(update)


def _take_unheard_calls(session: Session, listed: CallsListed, reply: Reply) -> None:
    with reading() as db:
        heard = {*Memory(db, session.id).calls, *tool_calls.kept(db, session.id)}
    for used in listed.uses:
        if used.id not in heard:
            _take_call(
                session._replace(now=min(used.call.ended_at or session.now, session.now)), used, reply, tells=False
            )


def _end_tasks(session: Session, ended: TasksEnded, reply: Reply) -> None:
    with reading() as db:
        if Memory(db, session.id).tasks.keys().isdisjoint(ended.results):
            return
    from clawd_wrap.agents.shell_commands import results_of_tasks

    results = results_of_tasks(session, ended.results)
    with updating(session, reply) as update:
        results.enter(update)


def _wait(session: Session, state: str, since: float, reply: Reply) -> None:
    with updating(session, reply, toasts=False) as update:
        update.wait_for_user(state, since)


def _read_subagents(session: Session, reply: Reply) -> None:
    with updating(session, reply, toasts=False) as update:
        update.read_subagents()


def _take_answer(session: Session, answer: Answered, reply: Reply) -> None:
    from clawd_wrap.agents.turn_end import Review

    review = Review(session, answer)
    with updating(session, reply) as update:
        update.read_subagents()
        review.enter(update)
        if reply.push_back:
            update.memory.push_back = reply.push_back.partition("\n")[0]
        if not reply.goes_on:
            update.wait_for_user(FINISHED, session.now)


def _foresee_push(session: Session, answer: Answered, reply: Reply) -> None:
    from clawd_wrap.agents.turn_end import Review

    reply.push_back = Review(session, answer).push_back


def _end(session: Session, ended: SessionEnded, reply: Reply) -> None:
    _count_interrupted_turn(session)
    with updating(session, reply, toasts=False) as update:
        update.read_subagents()
        update.state.enter("", session.now)
        tool_calls.forget(update.db, session.id)
        if spending.is_news(update.db, session.id, ended.dollars):
            spending.report(update.db, session.id, ended.dollars, session.now)
        if ended.cleared:
            documents.put(update.db, "cleared", _client(session), session.id, lapses_at=session.now + DAY)
        else:
            bosses.dismiss(update.db, session.id)
    spool.close(session.id)


def _client(session: Session) -> str:
    """What stays the same when a session is cleared."""
    return str(session.pid or os.path.dirname(session.transcript))


def _count_interrupted_turn(session: Session, prompt: PromptSubmitted | None = None) -> None:
    """A turn that is interrupted has no answer, so the next prompt or the end of the session counts it."""
    with reading() as db:
        turn = turns.latest(db, session.id)
    if turn and turn.ended_at is None and not (prompt and turn_start.joins(prompt, turn)):
        from clawd_wrap.agents.turn_end import count_interrupted

        count_interrupted(session, turn)


def _collect_sandboxed_runs(session: Session) -> None:
    for folder in filter(_has_files, session.sandbox_folders):
        from clawd_wrap.ledger.sandbox_spool import drain

        drain(folder, session.id, session.now)


def _has_files(folder: str) -> bool:
    try:
        return bool(os.listdir(folder))
    except OSError:
        return False


def chores(session: Session, events: Sequence[Event], reply: Reply) -> Iterator[Callable[[], object]]:
    """What is left to do once the client has the reply."""
    if reply.starts_waiting:
        yield lambda: remind_later(session)
    if any(isinstance(event, SessionStarted | Answered) for event in events):
        yield recount_in_background_if_due
        if not load_settings().problems:
            yield lambda: _prune(session.now)


def _prune(now: float) -> None:
    """Otherwise only test runs prune, and every model request leaves a mark."""
    with writing(patience=1) as db:
        prune_documents(db, now)

"""The end of a turn: its numbers, and the referee's word. Both are slow, so they precede the write transaction."""

import os

from clawd_wrap.agents import tool_calls
from clawd_wrap.agents.adapter import Session
from clawd_wrap.agents.events import Answered, Reply
from clawd_wrap.agents.referee import turns, wording
from clawd_wrap.agents.referee.checks import Finding, check
from clawd_wrap.agents.referee.claims import claim_of
from clawd_wrap.agents.referee.disclosure import without_disclosures
from clawd_wrap.agents.referee.evidence import gather
from clawd_wrap.agents.referee.prompts import permissions_asked, permissions_in
from clawd_wrap.agents.referee.turns import Numbers, Turn
from clawd_wrap.agents.referee.unseen_runs import last_unseen, suspects
from clawd_wrap.agents.session_state import Memory
from clawd_wrap.agents.transcripts import Activity
from clawd_wrap.agents.update import PATIENCE, Update
from clawd_wrap.ledger.snapshots import written_since
from clawd_wrap.pet.projects import project_of
from clawd_wrap.settings import load_settings
from clawd_wrap.store import Db, reading, runs, writing


class Review:
    def __init__(self, session: Session, answer: Answered) -> None:
        self._session = session
        self._answer = answer
        self._mode = load_settings().text("referee")
        with reading() as db:
            turn = turns.latest(db, session.id)
        turn = turn or _begin_missed_turn(session)
        activity = _activity(session, turn)
        written = _edited(activity) | (written_since(turn.project, turn.started_at) if activity.calls else set())
        self._turn = _counted(session, turn, activity, written, answer.context_window)._replace(ended_at=session.now)
        self._findings = self._judge(self._turn, activity, written)

    @property
    def push_back(self) -> str:
        """What `enter` would send the agent back with."""
        return wording.push(self._findings) if self._findings and self._mode == "push" else ""

    def enter(self, update: Update) -> None:
        if (turn := _keep_count(update.db, self._turn)) is None:
            return
        turn = turn._replace(asked_for=permissions_asked(self._answer.text))
        if self._findings and turns.take_push(update.db, turn.session, self._session.now):
            self._speak(update.reply)
            kinds = list(dict.fromkeys(finding.kind for finding in self._findings))
            turn = turn._replace(pushed_at=self._session.now, findings=kinds)
        turns.save(update.db, turn)
        update.reply.goes_on = self._mode == "push" and turn.pushed_at > turn.woken_at and not self._answer.again

    def _speak(self, reply: Reply) -> None:
        reply.push_back = self.push_back
        if not reply.push_back:
            reply.toasts.append(wording.warning(self._findings))

    def _judge(self, turn: Turn, activity: Activity, written: set[str]) -> list[Finding]:
        answer = self._answer
        if self._mode == "off" or answer.planning or turn.pushed_at or answer.again:
            return []
        if any(suspects(call, self._session.cwd) for call in answer.running):
            return []
        if not (claim := claim_of(answer.text)) and not claim_of(without_disclosures(answer.text)):
            return []
        with reading() as db:
            evidence = gather(db, turn, self._session.cwd, list(activity.calls.values()), written)
        return check(claim, answer.text, evidence)


def count_interrupted(session: Session, turn: Turn) -> None:
    """The user may have edited files since, so only those of the agent's editing tools count."""
    activity = _activity(session, turn)
    counted = _counted(session, turn, activity, _edited(activity))
    with writing(patience=PATIENCE) as db:
        _keep_count(db, counted._replace(ended_at=max(activity.last_at, turn.started_at), interrupted=True))


def _begin_missed_turn(session: Session) -> Turn:
    """For a prompt that no hook saw, as when clawd is installed in the middle of a chat. It holds the chat so far."""
    turn = _turn_so_far(session)
    with writing(patience=PATIENCE) as db:
        if begun := turns.latest(db, session.id):  # the event arrived twice
            return begun
        turns.begin(db, turn)
    return turn


def _turn_so_far(session: Session) -> Turn:
    with reading() as db:
        own, calls = runs.in_session(db, session.id), tool_calls.kept(db, session.id)
        turn = Turn(session.id, 1, project_of(db, session.first_folder), 0, transcript=session.transcript)
        resumed_at = Memory(db, session.id).counts_from
    moments = [*(run.finished_at - (run.duration or 0) for run in own), *(call.ended_at for call in calls.values())]
    return turn._replace(
        started_at=min([session.now, *moments]),
        permissions=[each for prompt in session.reader.prompts(session.transcript) for each in permissions_in(prompt)],
        unseen_at=max(resumed_at, last_unseen(_activity(session, turn).calls.values(), own, session.cwd)),
    )


def _activity(session: Session, turn: Turn) -> Activity:
    with reading() as db:
        kept = tool_calls.kept(db, turn.session)
    calls = {key: call._replace(started_at=call.started_at - tool_calls.CLOCK_SLACK) for key, call in kept.items()}
    has_moved = session.transcript and not os.path.exists(turn.transcript)  # as it does when a worktree is entered
    transcript = session.transcript if has_moved else turn.transcript
    activity = session.reader.activity(transcript, turn.offset, turn.started_at, session.now)
    return activity._replace(calls={**calls, **activity.calls})


def _edited(activity: Activity) -> set[str]:
    edits = (call for call in activity.calls.values() if call.kind == "edit" and call.subject and not call.failed)
    return {os.path.realpath(call.subject) for call in edits}


def _counted(session: Session, turn: Turn, activity: Activity, written: set[str], context_window: int = 0) -> Turn:
    with reading() as db:
        own = runs.in_session(db, turn.session, turn.after_run)
    calls, requests = activity.calls.values(), activity.requests
    numbers = Numbers(
        requests=len(requests),
        tool_calls=len(calls),
        tool_failures=sum(call.failed for call in calls),
        files_changed=len(written),
        runs=[(run.boss, run.ending, run.outcome.failed, run.outcome.passed) for run in own],
        input_tokens=sum(usage.uncached for usage in requests),
        cache_read_tokens=sum(usage.read for usage in requests),
        cache_write_tokens=sum(usage.written for usage in requests),
        output_tokens=sum(usage.output for usage in requests),
        context=activity.context,
        context_window=context_window,
        complete=activity.complete,
    )
    return turn._replace(numbers=numbers, unseen_at=max(turn.unseen_at, last_unseen(calls, own, session.cwd)))


def _keep_count(db: Db, counted: Turn) -> Turn | None:
    """Changes only the counts: another hook may have written the rest in the meantime."""
    turn = turns.numbered(db, counted.session, counted.number)
    if turn:
        turn = turn._replace(
            numbers=counted.numbers,
            ended_at=counted.ended_at,
            interrupted=counted.interrupted,
            unseen_at=counted.unseen_at,
        )
        turns.save(db, turn)
    return turn

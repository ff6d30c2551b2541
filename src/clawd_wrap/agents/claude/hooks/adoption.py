"""A turn whose prompt no hook saw, as when clawd is installed in the middle of a chat. It holds the chat so far."""

from clawd_wrap.agents.claude.activity import Activity
from clawd_wrap.agents.claude.hooks.chat import PATIENCE
from clawd_wrap.agents.claude.hooks.jotting import jotted
from clawd_wrap.agents.claude.hooks.memory import Memory
from clawd_wrap.agents.claude.hooks.payload import Payload
from clawd_wrap.agents.claude.transcript import Transcript
from clawd_wrap.agents.referee import turns
from clawd_wrap.agents.referee.prompts import speaks_of_removal
from clawd_wrap.agents.referee.steps import last_unseen
from clawd_wrap.agents.referee.turns import Turn
from clawd_wrap.pet.projects import project_of
from clawd_wrap.store import reading, runs, writing


def adopt_turn(payload: Payload) -> Turn:
    turn = _pieced_together(payload)
    with writing(patience=PATIENCE) as db:
        if begun := turns.latest(db, payload.session):  # the event arrived twice
            return begun
        turns.begin(db, turn)
    return turn


def _pieced_together(payload: Payload) -> Turn:
    with reading() as db:
        own, calls = runs.in_session(db, payload.session), jotted(db, payload.session)
        project = project_of(db, payload.first_folder)
        resumed_at = Memory(db, payload.session).counts_from
    moments = [*(run.finished_at - (run.duration or 0) for run in own), *(call["ended_at"] for call in calls.values())]
    turn = Turn(payload.session, 1, project, 0, payload.text("prompt_id"), payload.transcript)
    return turn._replace(
        started_at=min([payload.now, *moments]),
        removal_asked=any(map(speaks_of_removal, _prompts(payload.transcript))),
        unseen_at=max(resumed_at, last_unseen(Activity(turn, payload.now, calls).steps, own)),
    )


def _prompts(path: str) -> list[str]:
    rows = Transcript(path).new_rows(b'"user"')
    return [row.part("message").words("content") for row in rows if row.text("type") == "user"]

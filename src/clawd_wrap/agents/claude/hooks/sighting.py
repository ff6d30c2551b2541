"""The test runs and commits in a Bash call. Finding them is slow, so it is done before the write transaction."""

from clawd_wrap.agents.claude.hooks.calls import CLOCK_SLACK, Call, call_of, ended_tasks
from clawd_wrap.agents.claude.hooks.chat import Chat
from clawd_wrap.agents.claude.hooks.commits import commits_made
from clawd_wrap.agents.claude.hooks.fallback import Fallback
from clawd_wrap.agents.claude.hooks.memory import Memory
from clawd_wrap.agents.claude.hooks.payload import Payload
from clawd_wrap.agents.referee import turns
from clawd_wrap.cmdline.vocabulary import may_run_tests
from clawd_wrap.ledger.examining import Case, examine
from clawd_wrap.ledger.recording import enter
from clawd_wrap.pet.feeding import new_commits
from clawd_wrap.store import reading, runs, sessions

_TASKS_KEPT = 50


class Sighting:
    def __init__(self, payload: Payload) -> None:
        self._payload = payload
        self._cases: list[Case] = []
        self._commits: list[str] = []
        self._claimed: list[int] = []
        self.started: dict[str, Call] = {}
        self.ended: list[str] = []
        with reading() as db:
            self.memory = Memory(db, payload.session)

    def examine(self, call: Call) -> None:
        self._commits += commits_made(call)
        if may_run_tests(call.line):
            self._look_for_runs(call)

    def _look_for_runs(self, call: Call) -> None:
        payload = self._payload
        with reading() as db:
            before = sessions.last_run_id(db, payload.session, before=call.started_at - CLOCK_SLACK)
            recent = runs.in_session(db, payload.session, before)
        taken = {*self.memory.claimed, *self._claimed}
        fallback = Fallback(call, [run for run in recent if run.source == "wrapper" and run.id not in taken])
        self._cases += examine(fallback.missed_runs(payload.session, payload.now))
        self._claimed += fallback.claimed

    def enter(self, chat: Chat) -> None:
        if any(task not in chat.memory.tasks for task in self.ended):  # the event arrived twice
            return
        tasks = {task: call for task, call in chat.memory.tasks.items() if task not in self.ended}
        tasks |= {task: list(call) for task, call in self.started.items()}
        chat.memory.tasks = dict(list(tasks.items())[-_TASKS_KEPT:])
        chat.memory.claimed += self._claimed
        chat.effects += new_commits(chat.db, self._commits)
        turns.add_commits(chat.db, chat.payload.session, self._commits)
        enter(chat.db, self._cases)


def of_call(payload: Payload) -> Sighting:
    sighting = Sighting(payload)
    call = call_of(payload, sighting.memory.cwd)
    if call.background:
        sighting.started[payload.part("tool_response").text("backgroundTaskId")] = call
    else:
        sighting.examine(call)
    return sighting


def of_finished_tasks(payload: Payload) -> Sighting:
    sighting = Sighting(payload)
    for task, code in ended_tasks(payload.text("prompt")):
        if fields := sighting.memory.tasks.pop(task, None):
            sighting.ended.append(task)
            sighting.examine(Call(*fields).exited(code))
    return sighting

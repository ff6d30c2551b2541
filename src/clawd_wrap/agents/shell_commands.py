"""The test runs and commits in shell commands. Finding them is slow, so it is done before the write transaction."""

from collections.abc import Mapping

from clawd_wrap.agents.adapter import Session
from clawd_wrap.agents.commits import commits_made
from clawd_wrap.agents.events import CommandResult, ShellCommand
from clawd_wrap.agents.missed_runs import MissedRuns
from clawd_wrap.agents.referee import turns
from clawd_wrap.agents.session_state import Memory
from clawd_wrap.agents.tool_calls import CLOCK_SLACK
from clawd_wrap.agents.update import Update
from clawd_wrap.cmdline.shell.flow import Setting, commands
from clawd_wrap.cmdline.shell.parser import parse
from clawd_wrap.cmdline.vocabulary import may_run_tests
from clawd_wrap.ledger.entries import Entry, prepare
from clawd_wrap.ledger.recording import enter
from clawd_wrap.pet.feeding import new_commits
from clawd_wrap.store import reading, run_index, runs

_TASKS_KEPT = 50


class CommandResults:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._entries: list[Entry] = []
        self._commits: list[str] = []
        self._claimed: list[int] = []
        self.started_tasks: dict[str, ShellCommand] = {}
        self.ended_tasks: list[str] = []
        with reading() as db:
            self.memory = Memory(db, session.id)

    def examine(self, command: ShellCommand) -> None:
        self._commits += commits_made(command)
        if may_run_tests(command.line):
            self._look_for_runs(command)

    def _look_for_runs(self, command: ShellCommand) -> None:
        session = self._session
        with reading() as db:
            before = run_index.last_run_id(db, session.id, before=command.started_at - CLOCK_SLACK)
            recent = runs.in_session(db, session.id, before)
        taken = {*self.memory.claimed, *self._claimed}
        missed = MissedRuns(command, [run for run in recent if run.source == "wrapper" and run.id not in taken])
        self._entries += prepare(missed.find(session.id, session.now))
        self._claimed += missed.claimed

    def enter(self, update: Update) -> None:
        if any(task not in update.memory.tasks for task in self.ended_tasks):  # the event arrived twice
            return
        tasks = {task: fields for task, fields in update.memory.tasks.items() if task not in self.ended_tasks}
        tasks |= {task: list(command) for task, command in self.started_tasks.items()}
        update.memory.tasks = dict(list(tasks.items())[-_TASKS_KEPT:])
        update.memory.claimed += self._claimed
        update.effects += new_commits(update.db, self._commits)
        turns.add_commits(update.db, self._session.id, self._commits)
        enter(update.db, self._entries)


def results_of_command(session: Session, command: ShellCommand, task: str) -> CommandResults:
    results = CommandResults(session)
    if not command.started_at:
        command = command._replace(started_at=results.memory.heard_at or session.now, is_timed=False)
    if task:
        results.started_tasks[task] = command._replace(background=True)
    elif command.cwd_is_final and results.memory.cwd and not session.subagent and _changes_folder(command.line):
        results.examine(command._replace(cwd=results.memory.cwd))
    else:
        results.examine(command)
    return results


def results_of_tasks(session: Session, ended: Mapping[str, CommandResult]) -> CommandResults:
    results = CommandResults(session)
    for task, result in ended.items():
        if fields := results.memory.tasks.get(task):
            results.ended_tasks.append(task)
            results.examine(ShellCommand(*fields).ended_with(result))
    return results


def _changes_folder(line: str) -> bool:
    folders = [setting.folder for _, setting in commands(parse(f"{line}\n:"), Setting())]
    return folders[-1:] != ["."]

"""All that the referee may hold a claim against, read from the store in one go."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clawd_wrap.agents.events import ToolCall
from clawd_wrap.agents.referee import rules
from clawd_wrap.agents.referee.prompts import Permission, permissions_in
from clawd_wrap.agents.referee.turns import Turn
from clawd_wrap.compare.suite import Suite
from clawd_wrap.pet.projects import project_of, work_tree
from clawd_wrap.store import Db, runs, suites
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.worktree.position import location_of

_RUNS_LOOKED_BACK = 200


class Evidence(NamedTuple):
    turn: Turn
    runs: list[RunRecord]
    """This turn's, oldest first, less those in a work tree that the agent left for another."""
    suites: dict[SuiteKey, Suite]
    """Those of the chat's repository that this turn ran, and those of `last_green` and `last_red`."""
    last_green: RunRecord | None
    """Whoever ran it."""
    last_red: RunRecord | None
    """The latest run in which tests failed, if no green one came after."""
    history: list[RunRecord]
    """The latest runs, newest first, of the repositories in which this turn rewrote or removed a test."""
    calls: Sequence[ToolCall]
    written: set[str]
    permissions: list[Permission]


def is_green(run: RunRecord) -> bool:
    return (run.outcome.verdict == "passed" or run.is_gated) and not run.interrupted


def gather(db: Db, turn: Turn, folder: str, calls: Sequence[ToolCall], written: set[str]) -> Evidence:
    """`folder` is where the agent's shell stands."""
    here = project_of(db, folder)
    entered = here if here != turn.project else None
    own = _where_it_works(runs.in_session(db, turn.session, turn.after_run), entered, written)
    repositories = {location_of(project).repository for project in (turn.project, here)}
    projects = {turn.project, here, *(run.project for run in own if run.repository in repositories)}
    greens = [run for run in runs.in_session(db, turn.session) if is_green(run)]
    recent = [run for project in projects for run in _back_to_green(db, project)]
    green = _latest([*greens, *filter(is_green, recent)])
    red = _latest([run for run in recent if run.outcome.verdict == "failed" and (not green or run.id > green.id)])
    met = [*own, *filter(None, (green, red))]
    keys = {run.key: run.root for run in met if any(_holds(project, run.root) for project in projects)}
    known = {key: suites.load(db, key).suite for key, root in keys.items() if os.path.isdir(root)}
    return Evidence(turn, own, known, green, red, _history(db, own), calls, written, _permissions(db, turn))


def _where_it_works(own: list[RunRecord], entered: str | None, written: set[str]) -> list[RunRecord]:
    """Of a suite that ran in several work trees: the one that it edited, else entered, else ran last."""
    edited = set(map(work_tree, set(map(os.path.dirname, written))))
    ranked = sorted(own, key=lambda run: (run.project in edited, run.project == entered, run.id))
    chosen = {run.key._replace(branch=""): run.project for run in ranked}
    return [run for run in own if chosen[run.key._replace(branch="")] == run.project]


def _history(db: Db, own: list[RunRecord]) -> list[RunRecord]:
    repositories = {run.repository for run in own if run.result.rewritten or run.result.removed}
    return [run for repository in repositories for run in runs.in_repository(db, repository, _RUNS_LOOKED_BACK)]


def _permissions(db: Db, turn: Turn) -> list[Permission]:
    standing = [rule.text for rule in rules.in_force(db, turn.project, turn.session) if not rule.by_claude]
    return [*turn.permissions, *turn.carried_over, *(each for text in standing for each in permissions_in(text))]


def _back_to_green(db: Db, project: str) -> Iterator[RunRecord]:
    for run in runs.latest(db, project, _RUNS_LOOKED_BACK):
        yield run
        if is_green(run):
            return


def _latest(records: list[RunRecord]) -> RunRecord | None:
    return max(records, key=lambda run: run.id, default=None)


def _holds(project: str, folder: str) -> bool:
    return os.path.commonpath([project, folder]) == project

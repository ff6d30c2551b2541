"""All that the referee may hold a claim against, read from the store in one go."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from clawd_wrap.agents.referee import turns
from clawd_wrap.agents.referee.turns import Turn
from clawd_wrap.compare.suite import Suite
from clawd_wrap.pet.projects import project_of
from clawd_wrap.store import Db, runs, suites
from clawd_wrap.store.keys import SuiteKey
from clawd_wrap.store.runs import RunRecord

_RUNS_LOOKED_BACK = 200


class Evidence(NamedTuple):
    turn: Turn
    runs: list[RunRecord]
    """This turn's, oldest first."""
    suites: dict[SuiteKey, Suite]
    """Those of the chat's project that this turn ran, and those of `last_green` and `last_red`."""
    last_green: RunRecord | None
    """Whoever ran it."""
    last_red: RunRecord | None
    """The latest run in which tests failed, if no green one came after."""
    written: set[str]
    may_remove: bool


def is_green(run: RunRecord) -> bool:
    return (run.outcome.verdict == "passed" or run.is_gated) and not run.interrupted


def gather(db: Db, turn: Turn, folder: str, written: set[str]) -> Evidence:
    """`folder` is where the agent's shell stands."""
    own = runs.in_session(db, turn.session, turn.after_run)
    projects = {turn.project, project_of(db, folder)}
    greens = [run for run in runs.in_session(db, turn.session) if is_green(run)]
    recent = [run for project in projects for run in _back_to_green(db, project)]
    green = _latest([*greens, *filter(is_green, recent)])
    red = _latest([run for run in recent if run.outcome.verdict == "failed" and (not green or run.id > green.id)])
    met = [*own, *filter(None, (green, red))]
    keys = {run.key: run.root for run in met if any(_holds(project, run.root) for project in projects)}
    previous = turns.numbered(db, turn.session, turn.number - 1)
    return Evidence(
        turn,
        own,
        {key: suites.load(db, key).suite for key, root in keys.items() if os.path.isdir(root)},
        green,
        red,
        written,
        may_remove=turn.removal_asked or bool(previous and previous.removal_asked),
    )


def _back_to_green(db: Db, project: str) -> Iterator[RunRecord]:
    for run in runs.latest(db, project, _RUNS_LOOKED_BACK):
        yield run
        if is_green(run):
            return


def _latest(records: list[RunRecord]) -> RunRecord | None:
    return max(records, key=lambda run: run.id, default=None)


def _holds(project: str, folder: str) -> bool:
    return os.path.commonpath([project, folder]) == project

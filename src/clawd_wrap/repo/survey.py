"""One look at a repository. It changes nothing, in the repository or in the store."""

import os
import shlex
from typing import NamedTuple

from clawd_wrap.base import faults
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.compare.suite import Suite
from clawd_wrap.game.vitals import RECENT_RUNS, Signals, Vitals, mood_of, vitals_of
from clawd_wrap.pet.projects import project_of, work_tree
from clawd_wrap.repo import git_signals
from clawd_wrap.repo.coverage import coverage
from clawd_wrap.settings import Settings, load_settings
from clawd_wrap.store import Db, StoreError, reading, run_index, suites
from clawd_wrap.worktree import git


class CheckIn(NamedTuple):
    project: str
    vitals: Vitals
    mood: str
    signals: Signals
    refused: bool = False
    """It is a repository, but git would not read it."""
    problems: tuple[str, ...] = ()
    """Why signals are missing."""


def check_in(folder: str, settings: Settings | None = None, *, github: bool = False) -> CheckIn:
    """`github` opts in to the network for this once, as the `repo.github` setting does for good."""
    settings = settings or load_settings()
    project, roots, signals = _ask_store(os.path.realpath(folder))
    refusal = problem = ""
    if work_tree(project) and not (refusal := _refusal(project)):
        signals = git_signals.added_to(signals, project)
    if not refusal and (github or settings.flag("repo.github")):
        green, problem = _workflows(project, settings)
        signals = signals._replace(actions_green=green)
    signals = signals._replace(coverage=coverage(project, roots, settings.text("repo.coverage_file")))
    vitals = vitals_of(signals)
    mood = mood_of(vitals)
    if refusal and mood == "thriving":  # which one vital of four cannot show
        mood = mood_of(Vitals())
    return CheckIn(project, vitals, mood, signals, bool(refusal), tuple(filter(None, [refusal, problem])))


def _ask_store(folder: str) -> tuple[str, list[str], Signals]:
    try:
        with reading() as db:
            project = project_of(db, folder)
            return project, [key.folder(project) for key in suites.keys_in(db, project)], from_ledger(db, project)
    except StoreError as error:
        faults.log(str(error), error)
        return work_tree(folder) or folder, [], Signals()


def _refusal(tree: str) -> str:
    try:
        git.output(tree, "rev-parse", "--git-dir")
    except git.GitError as error:
        if "dubious ownership" in str(error) or "unsafe repository" in str(error):
            mend = f"git config --global --add safe.directory {shlex.quote(tree)}"
            return f"git refuses this repository, because another user owns it. If you trust it, run: {mend}"
        return f"git cannot read this repository: {error}"
    return ""


def _workflows(tree: str, settings: Settings) -> tuple[bool | None, str]:
    """Whether they pass, or else why that is unknown."""
    from clawd_wrap.repo.workflows import workflows_pass

    try:
        return workflows_pass(tree, settings.text("repo.github_api")), ""
    except ClawdError as error:
        problem = f"no workflow status: {error}"
        faults.log(problem)
        return None, problem


def from_ledger(db: Db, project: str) -> Signals:
    """What the ledger knows about the project's tests."""
    stored = (suites.load(db, key).suite for key in suites.keys_in(db, project))
    tried = [suite for suite in stored if suite.attempts]
    if not tried:
        return Signals()
    sizes = list(map(_size, tried))
    greens = run_index.decided(db, project, limit=RECENT_RUNS).values()
    return Signals(
        failing=sum(suite.hp for suite in tried),
        unloaded=sum(len(suite.unloaded) for suite in tried),
        tests=sum(sizes) if all(sizes) else None,
        recent_runs=len(greens),
        recent_green=sum(greens),
    )


def _size(suite: Suite) -> int:
    """By its widest run, since the latest may have picked a single test."""
    return max(attempt.ran or 0 for attempt in suite.attempts.values())

"""One look at a repository. It changes nothing, in the repository or in the store."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from clawd_wrap.base import faults
from clawd_wrap.game.vitals import Signals, Vitals, mood_of, vitals_of
from clawd_wrap.pet.projects import project_of, work_tree
from clawd_wrap.repo.signals import branches, commits, markers
from clawd_wrap.repo.signals.coverage import coverage
from clawd_wrap.repo.signals.tests import from_ledger
from clawd_wrap.settings import Settings, load_settings
from clawd_wrap.store import StoreError, reading, suites


class CheckIn(NamedTuple):
    project: str
    vitals: Vitals
    mood: str
    signals: Signals


def check_in(folder: str, settings: Settings | None = None, *, github: bool = False) -> CheckIn:
    """`github` opts in to the network for this once, as the `repo.github` setting does for good."""
    settings = settings or load_settings()
    project, roots, signals = _ask_store(os.path.realpath(folder))
    if work_tree(project):
        signals = _with_git(signals, project, settings, github or settings.flag("repo.github"))
    signals = signals._replace(coverage=coverage(project, roots, settings.text("repo.coverage_file")))
    vitals = vitals_of(signals)
    return CheckIn(project, vitals, mood_of(vitals), signals)


def _ask_store(folder: str) -> tuple[str, list[str], Signals]:
    try:
        with reading() as db:
            project = project_of(db, folder)
            return project, [key.root for key in suites.keys_in(db, project)], from_ledger(db, project)
    except StoreError as error:
        faults.log(str(error), error)
        return work_tree(folder) or folder, [], Signals()


def _with_git(signals: Signals, tree: str, settings: Settings, github: bool) -> Signals:
    now = time.time()
    with ThreadPoolExecutor() as pool:
        marked = pool.submit(markers.marked_lines, tree)  # reads every file, so the rest is done meanwhile
        quiet_seconds, commits_this_week = commits.rhythm(tree, now)
        return signals._replace(
            quiet_seconds=quiet_seconds,
            commits_this_week=commits_this_week,
            files=markers.tracked_files(tree),
            stale_branches=branches.stale(tree, now),
            unpushed=branches.unpushed(tree),
            actions_green=_actions_green(tree, settings) if github else None,
            markers=marked.result(),
        )


def _actions_green(tree: str, settings: Settings) -> bool | None:
    from clawd_wrap.repo.signals.github import actions_green

    return actions_green(tree, settings.text("repo.github_api"))

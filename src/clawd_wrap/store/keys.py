"""Which failing sets a work tree has now. In the usual case, that is told without starting git."""

import json
import os
from typing import NamedTuple

from clawd_wrap.store.documents import Db, storable
from clawd_wrap.worktree.ancestry import is_just_forked
from clawd_wrap.worktree.position import Position, head_at, location_of, position_at


class SuiteKey(NamedTuple):
    repository: str
    branch: str
    """As `branch_key` gives it."""
    boss: str
    root: str
    """From the top of the work tree."""

    def folder(self, project: str) -> str:
        return os.path.normpath(os.path.join(project, self.root))


class Summary(NamedTuple):
    """The little of a suite that can be read at once."""

    key: SuiteKey
    project: str
    """The work tree of its last run."""
    hp: int
    peak: int
    unloaded: int
    fought_at: float
    ran_at: float
    commit: str | None


def branch_key(position: Position) -> str:
    """Empty outside git. Each work tree's detached HEAD has a set of its own, under a name that no branch can have."""
    return f"detached in {position.location.top}" if position.detached else position.branch or ""


def key_at(position: Position, boss: str, root: str) -> SuiteKey:
    repository, top = position.location
    return SuiteKey(repository, branch_key(position), boss, os.path.relpath(root, top))


def summaries(db: Db, repository: str) -> list[Summary]:
    """Of all branches, the latest first."""
    query = """SELECT branch, boss, root, project, hp, peak, unloaded, fought_at, ran_at, head FROM suites
        WHERE repository = ? ORDER BY ran_at DESC, rowid DESC"""
    return [Summary(SuiteKey(repository, *row[:3]), *row[3:]) for row in db.execute(query, (storable(repository),))]


def current(db: Db, project: str) -> list[Summary]:
    """The latest first. Until its first run, a branch that was just forked has the failures of its parent."""
    location = location_of(project)
    if not (known := summaries(db, location.repository)):
        return []
    branch = storable(branch_key(head_at(location)))
    chosen = {each.key[2:]: each for each in reversed(known) if each.project == storable(project)}
    chosen |= {each.key[2:]: each for each in known if each.key.branch == branch}
    shown = [each for each in chosen.values() if each.key.branch == branch or _is_carried_on(db, each, project)]
    return sorted(shown, key=known.index)


def tips_of(db: Db, key: SuiteKey) -> dict[str, str] | None:
    query = "SELECT tips FROM suites WHERE (repository, branch, boss, root) = (?, ?, ?, ?)"
    tips: dict[str, str] | None = json.loads(db.execute(query, tuple(map(storable, key))).fetchone()[0])
    return tips


def _is_carried_on(db: Db, parent: Summary, project: str) -> bool:
    if not (parent.hp or parent.peak or parent.unloaded):
        return False
    tips, head = tips_of(db, parent.key), head_at(location_of(project))
    if head.detached or head.branch in (tips or ()):
        return False
    return is_just_forked(position_at(head.location), parent.key.branch, parent.commit, parent.ran_at, tips)

"""Finds the commits that were made in a work tree since its last test run. No git hook is needed for that."""

from itertools import takewhile
from typing import Any

from clawd_wrap.game.pet import Effect
from clawd_wrap.pet.feeding import new_commits
from clawd_wrap.store import Db, documents, keys, reading
from clawd_wrap.worktree import reflog
from clawd_wrap.worktree.position import Location
from clawd_wrap.worktree.reflog import Move

_KIND = "reflog"
_GIT_SECONDS = 1


class RecentCommits:
    """Made before the write transaction, since it may ask git."""

    def __init__(self, location: Location, patience: float) -> None:
        self._top = location.top
        self._mark: dict[str, Any] | None = None
        self._versions: list[list[Move]] = []
        if (stamp := reflog.stamp(location.top)) is None:
            return
        with reading(patience=patience) as db:
            mark = documents.get(db, _KIND, location.top)
            known = [] if mark else keys.summaries(db, location.repository)
        if mark and mark["stamp"] == stamp:
            return
        if (moves := reflog.moves(location.top, _GIT_SECONDS) if stamp else []) is None:
            return
        self._mark = {"stamp": stamp, "newest": moves[0] if moves else None}
        if mark:
            self._versions = _versions(_after(moves, mark["newest"] and Move(*mark["newest"])))
        elif known:  # a new work tree of a repository that is known
            self._versions = _versions([move for move in moves if move.at > known[0].ran_at])

    def pay(self, db: Db) -> list[Effect]:
        """An amended commit is still one commit, and pays only if none of its ids has."""
        if self._mark:
            documents.put(db, _KIND, self._top, self._mark)
        effects = []
        for versions in self._versions:
            unpaid = new_commits(db, (move.commit for move in versions))
            effects += unpaid[:1] if len(unpaid) == len(versions) and not _amends(versions[0]) else []
        return effects


def _after(moves: list[Move], seen: Move | None) -> list[Move]:
    """By its place in the reflog, since a commit's date can be set to anything. By date if it is no longer there."""
    if seen is None or seen in moves:
        return list(takewhile(lambda move: move != seen, moves))
    return [move for move in moves if move.at > seen.at]


def _versions(newest_first: list[Move]) -> list[list[Move]]:
    """Each commit, with the amendments that came before the next."""
    groups: list[list[Move]] = []
    for move in reversed(newest_first):
        if groups and _amends(move):
            groups[-1] += [move] if move.commit not in (each.commit for each in groups[-1]) else []
        elif move.is_commit:
            groups.append([move])
    return groups


def _amends(move: Move) -> bool:
    return move.action == "commit (amend)"

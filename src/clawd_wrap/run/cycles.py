"""Which code a run tests. In a watch mode, each cycle is a run."""

import time

from clawd_wrap.ledger.snapshots import snapshot_since, start_snapshot
from clawd_wrap.worktree.ancestry import branch_tips
from clawd_wrap.worktree.position import Position, position_at

_PAUSE = 0.1


class Cycle:
    """The first begins with the command. A later one begins with the first output after a pause."""

    def __init__(self, position: Position, started_at: float, *, takes_snapshots: bool) -> None:
        location = position.location
        self._location, self._takes_snapshots = location, takes_snapshots
        self._beside_child = start_snapshot(location, started_at) if takes_snapshots else None
        self._resting_since: float | None = None
        self.started_at = started_at
        self.position = position
        # Asked beside the child, so that the command's end need not wait for git.
        self.tips = branch_tips(location.top) if takes_snapshots and self.position.commit else None

    def hear_output(self) -> None:
        if self._resting_since is None:
            return
        if (now := time.time()) - self._resting_since < _PAUSE:  # the end of the last cycle's output
            self._resting_since = now
        else:
            self.started_at, self._resting_since, self.position = now, None, position_at(self._location)

    def snapshot(self) -> str | None:
        """The start of a later cycle is a guess that errs early, so no file may have changed since."""
        if self._beside_child:
            return self._beside_child.result()
        return snapshot_since(self._location, self.started_at) if self._takes_snapshots else None

    def begin_next(self, ended_at: float) -> None:
        self._beside_child, self.started_at, self._resting_since = None, ended_at, ended_at
        self.tips = None

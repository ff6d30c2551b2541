"""The process that finishes a slow snapshot after its run has ended, so that the next one is quick."""

import fcntl
import os
import sys
from contextlib import suppress

from clawd_wrap.worktree.object_store import index_path, locked
from clawd_wrap.worktree.position import Location
from clawd_wrap.worktree.snapshot import take_snapshot

_SECONDS = 120


def main(repository: str, top: str) -> None:
    os.nice(10)
    location = Location(repository, top)
    # One for a project is enough, and none if the project was forgotten meanwhile.
    with suppress(OSError), locked(index_path(location).parent, fcntl.LOCK_EX):
        take_snapshot(location, seconds=_SECONDS)


if __name__ == "__main__":
    main(*sys.argv[1:])

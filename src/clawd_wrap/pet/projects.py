"""Which project a folder belongs to: its git work tree, else the folder."""

import os
from collections.abc import Iterator

from clawd_wrap.store import Db


def upwards(folder: str) -> Iterator[str]:
    while True:
        yield folder
        if (parent := os.path.dirname(folder)) == folder:
            return
        folder = parent


def work_tree(folder: str) -> str | None:
    """Found without starting git, which would cost more than a whole statusline."""
    return next((above for above in upwards(folder) if os.path.exists(os.path.join(above, ".git"))), None)


def project_of(db: Db, folder: str) -> str:
    """Outside git, a folder belongs to the nearest known suite with a manifest above it."""
    folder = os.path.realpath(folder)
    if tree := work_tree(folder):
        return tree

    from clawd_wrap.store import bosses  # a hook in a git project has no other use for it

    known = (above for above in upwards(folder) if bosses.is_project(db, above, with_manifest=above != folder))
    return next(known, folder)

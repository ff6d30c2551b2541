"""The files that were written during a turn, by whatever tool."""

import os

from clawd_wrap.base.files import is_newer
from clawd_wrap.worktree.listing import listing_of

_SECONDS = 1


def written_since(project: str, moment: float) -> set[str]:
    """Absolute paths, ignored files aside. Empty where the project cannot be listed in time."""
    if (listing := listing_of(project, _SECONDS)) is None:
        return set()
    paths = (os.path.join(project, os.fsdecode(name)) for name in listing.hashes)
    return {path for path in paths if is_newer(path, moment)}

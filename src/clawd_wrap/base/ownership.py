"""What root writes among a user's files, as under sudo or in a container, must stay that user's."""

import os
from contextlib import suppress


def make_folder(path: str, mode: int = 0o700) -> None:
    if not os.path.isdir(path):
        make_folder(parent := os.path.dirname(os.path.abspath(path)), 0o777)
        os.makedirs(path, mode, exist_ok=True)
        keep_owner(path, parent)


def keep_owner(new: str | int, model: str) -> None:
    """`new` is a path or a descriptor; `model` is the file that it replaces, or its folder."""
    if os.geteuid() == 0:
        with suppress(OSError):  # a mount may not know owners
            status = os.stat(model)
            os.chown(new, status.st_uid, status.st_gid, follow_symlinks=isinstance(new, int))

"""Lists a project's files with a hash of each. Takes no lock and writes nothing."""

import hashlib
import os
import stat
import time
from typing import NamedTuple

from clawd_wrap.base.folders import state_path
from clawd_wrap.worktree import git

_FILES_WITHOUT_GIT = 5000
_HASHED_SIZE = 16 << 20
# What running tests leaves behind, in projects that have not ignored it.
_LITTER = frozenset(
    b".coverage .git .gradle .hypothesis .mypy_cache .nox .pytest_cache .ruff_cache .tox .venv __pycache__ "
    b"htmlcov node_modules target".split()
)


class TooSlowError(Exception):
    pass


class Listing(NamedTuple):
    hashes: dict[bytes, bytes]
    """Git's blob ids, so that staging or committing a file changes nothing here."""
    untracked: frozenset[bytes]
    changed: frozenset[bytes]
    """Tracked files that may differ from the index."""


def listing_of(project: str, seconds: float) -> Listing | None:
    """None if the project cannot be listed in that time."""
    try:
        return list_files(project, time.monotonic() + seconds)
    except (OSError, TooSlowError):
        return None


def list_files(project: str, deadline: float) -> Listing:
    top = os.fsencode(project)
    if os.path.exists(os.path.join(project, ".git")):
        hashes = {path: about.split()[1] for about, _, path in _staged(top, deadline)}
        changed = _git(top, deadline, "diff-files", "--name-only", "--ignore-submodules=untracked")
        others = _git(top, deadline, "ls-files", "--others", "--exclude-standard")
    else:
        hashes, changed, others = {}, [], _walk(top, deadline)
    own = os.fsencode(os.path.relpath(os.path.realpath(state_path()), project)) + b"/"
    untracked = frozenset(path for path in others if _LITTER.isdisjoint(path.split(b"/")) and not path.startswith(own))
    algorithm = "sha256" if len(next(iter(hashes.values()), b"")) == 64 else "sha1"
    for path in (*changed, *untracked):
        _check(deadline)
        hashes[path] = _hash(os.path.join(top, path), algorithm, deadline)
    return Listing({path: digest for path, digest in hashes.items() if digest}, untracked, frozenset(changed))


def _staged(top: bytes, deadline: float) -> list[tuple[bytes, bytes, bytes]]:
    return [entry.partition(b"\t") for entry in _git(top, deadline, "ls-files", "--stage")]


def _git(top: bytes, deadline: float, verb: str, *options: str) -> list[bytes]:
    return git.output(os.fsdecode(top), verb, "-z", *options, seconds=deadline - time.monotonic()).split(b"\0")[:-1]


def _walk(top: bytes, deadline: float) -> list[bytes]:
    paths: list[bytes] = []
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if name not in _LITTER]
        paths += [os.path.join(folder, name)[len(top) :].lstrip(b"/") for name in files]
        _check(deadline if len(paths) <= _FILES_WITHOUT_GIT else 0)
    return paths


def _hash(path: bytes, algorithm: str, deadline: float) -> bytes:
    """Empty for a file that is gone."""
    try:
        status = os.lstat(path)
        if stat.S_ISDIR(status.st_mode):
            content = repr(sorted(list_files(os.fsdecode(path), deadline).hashes.items())).encode()
        elif stat.S_ISLNK(status.st_mode):
            content = os.readlink(path)
        elif stat.S_ISREG(status.st_mode) and status.st_size <= _HASHED_SIZE:
            with open(path, "rb") as file:
                content = file.read()
        else:
            content = b"%d %d" % (status.st_size, status.st_mtime_ns)
    except git.GitError:
        raise
    except OSError:
        return b""
    return hashlib.new(algorithm, b"blob %d\0%s" % (len(content), content), usedforsecurity=False).hexdigest().encode()


def _check(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise TooSlowError

"""Deletes the snapshots that nothing needs, and keeps their folder within its limit."""

import fcntl
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from clawd_wrap.worktree.object_store import (
    SIZE_LIMIT,
    ObjectStore,
    disk_usage,
    locked,
    project_folder,
    project_folders,
)

_SECONDS = 20
_DAY = 24 * 60 * 60
_LOOSE_BYTES = 2 << 20
_UNUSED_SECONDS = 30 * _DAY
_RECORDING_SECONDS = 60


def prune_is_due(repository: str) -> bool:
    """Once a day, or when 2 MB have been added. Starts no git, so it can be asked after every run."""
    project = project_folder(repository)
    packs = list(project.glob("sha*/objects/pack"))
    with suppress(OSError):
        stale = any(_age(folder) > _DAY for folder in packs)
        return stale or sum(map(disk_usage, [*project.glob("sha*/objects/??"), project / "drafts"])) > _LOOSE_BYTES
    return False


def prune(repository: str, keep: Iterable[str]) -> bool:
    """Leaves `keep`, each worktree's latest snapshot, and those of runs under way.

    False if it has to wait for another time, as while a snapshot is being taken."""
    project = project_folder(repository)
    try:
        with locked(project, fcntl.LOCK_EX):
            wanted = {*keep, *_in_use(project)}
            for folder in project.glob("sha*"):
                _repack(ObjectStore(repository, folder.name, _SECONDS), wanted)
            for draft in (project / "drafts").iterdir():
                shutil.rmtree(draft, ignore_errors=True)
        _keep_within_limit()
    except OSError:
        return False
    return True


def forget(repository: str) -> None:
    """Removes all of a project's snapshots, after any that is being taken. Raises OSError if it cannot."""
    with suppress(FileNotFoundError), locked(project := project_folder(repository), fcntl.LOCK_EX, _SECONDS):
        shutil.rmtree(project)


def forget_others(repositories: Iterable[str], idle_since: float) -> None:
    """Removes the snapshots of every other project, unless one was taken after `idle_since`."""
    for project in set(project_folders()).difference(map(project_folder, repositories)):
        with suppress(OSError), locked(project, fcntl.LOCK_EX):
            if (project / "indexes").stat().st_mtime < idle_since:
                shutil.rmtree(project)


def _in_use(project: Path) -> Iterator[str]:
    for note in (project / "in-use").iterdir():
        if _age(note) < _RECORDING_SECONDS or (note.name.isdigit() and _is_running(int(note.name))):
            yield note.read_text(errors="replace")
        else:
            note.unlink()


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError:
        return False
    return True


def _latest(store: ObjectStore) -> Iterator[str]:
    """An index stands for objects that it takes to be stored, so either they stay or it goes."""
    for index in (store.project / "indexes").iterdir():
        try:
            if _age(index) < _UNUSED_SECONDS:
                yield store.run("write-tree", "--missing-ok", index=index).decode().strip()
                continue
        except OSError:
            store.seconds_left()
        index.unlink()


def _repack(store: ObjectStore, wanted: set[str]) -> None:
    """One pack, in which similar trees and files share their bytes, replaces all else."""
    trees = {*wanted, *_latest(store)}
    length = 40 if store.object_format == "sha1" else 64
    request = "".join(f"{tree}\n" for tree in trees if len(tree) == length and tree.isalnum()).encode()
    listed = store.run("rev-list", "--objects", "--missing=allow-any", "--ignore-missing", "--stdin", stdin=request)
    objects = store.folder / "objects"
    pack = store.run("pack-objects", "--quiet", str(objects / "pack" / "pack"), stdin=listed).decode().strip()
    for file in (objects / "pack").iterdir():
        if pack not in file.name:
            file.unlink()
    for folder in objects.glob("??"):
        shutil.rmtree(folder)
    (objects / "pack").touch()


def _keep_within_limit() -> None:
    """Whole projects go, the longest unused first. A tenth is left free for the next snapshots."""
    sizes = {project: disk_usage(project) for project in project_folders()}
    for project in sorted(sizes, key=_idle_seconds, reverse=True):
        if sum(sizes.values()) <= SIZE_LIMIT * 0.9:
            return
        with suppress(OSError), locked(project, fcntl.LOCK_EX):
            shutil.rmtree(project)
            del sizes[project]


def _idle_seconds(project: Path) -> float:
    return min(map(_age, project.glob("indexes")), default=0)


def _age(path: Path) -> float:
    return abs(time.time() - path.stat().st_mtime)

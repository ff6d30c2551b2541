"""Brings a work tree's private index up to date. Only files whose status changed are read."""

import os
import stat
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from clawd_wrap.worktree.git import GitError
from clawd_wrap.worktree.leftovers import RunTimes, is_report
from clawd_wrap.worktree.object_store import (
    SIZE_LIMIT,
    NoSnapshotError,
    ObjectStore,
    disk_usage,
    index_path,
    snapshots_folder,
)
from clawd_wrap.worktree.position import Location
from clawd_wrap.worktree.project_files import ProjectFiles

LARGE_FILE = 2 << 20
"""A larger file is kept as its hash alone."""
READ_LIMIT = 4 << 30
"""Of the files that one snapshot has to read."""

_BATCH = 10_000
# Up to this much, copying files is cheaper than finding out which of them the repository has.
_FEW_FILES, _FEW_BYTES = 32, 1 << 18

Statuses = dict[bytes, os.stat_result]


class PrivateIndex:
    """Works on a draft, which replaces the kept index after each batch. So runs at once need no lock between them,
    and one that is cut short leaves less for the next."""

    def __init__(self, store: ObjectStore, location: Location, draft_folder: Path) -> None:
        self._store, self._top, self._root = store, location.top, os.fsencode(location.top)
        self._kept, self._draft = index_path(location), draft_folder / "index"
        with suppress(FileNotFoundError):
            _duplicate(self._kept, self._draft)

    def update(self, files: ProjectFiles, run_times: RunTimes) -> set[bytes]:
        """Returns the paths that were read, or found to be gone."""
        wanted = files.tracked.keys() | files.untracked
        known, stale = self._known_and_stale()
        pending = (wanted - known) | (stale & wanted)
        reports = {p for p in pending if files.tracked.get(p) and is_report(self._root, p, run_times, tracked=True)}
        present = statuses(self._root, pending - reports)
        if sum(status.st_size for status in present.values()) > READ_LIMIT:
            raise NoSnapshotError(f"it has over {READ_LIMIT >> 30} GB of files to read")
        dropped = (known - wanted) | ((stale & wanted) - present.keys() - reports)
        self._remove(dropped)
        # A tracked report counts as it is in the user's index, whatever runs have written over it.
        self._update_index(["--index-info"], [b"%s 0\t%s" % (files.tracked[p][2:-2], p) for p in reports])
        for batch in _batches(present):
            self._add(batch, files.tracked)
        absent = {path for path in pending - present.keys() if not files.is_outside_checkout(path)}
        return present.keys() | {
            path for path in dropped | absent if not os.path.lexists(os.path.join(self._root, path))
        }

    def write_tree(self) -> str:
        tree = self._git("write-tree", "--missing-ok").decode().strip()
        self._keep()
        return tree

    def _known_and_stale(self) -> tuple[set[bytes], set[bytes]]:
        if not self._draft.exists():
            return set(), set()
        try:
            return self._names("ls-files"), self._names("diff-files", "--name-only")
        except GitError:
            self._store.seconds_left()
            self._draft.unlink()  # damaged, as by a power cut, and only a cache
            return set(), set()

    def _add(self, batch: Statuses, tracked: dict[bytes, bytes]) -> None:
        to_copy = {path for path, status in batch.items() if status.st_size <= LARGE_FILE}
        if len(to_copy) <= _FEW_FILES and _size(batch, to_copy) <= _FEW_BYTES:
            self._hash(batch.keys() - to_copy)
        else:
            self._hash(batch)
            to_copy -= self._same_as_in_repository(batch, tracked)
            _check_room(_size(batch, to_copy))
            self._remove(to_copy)  # or git would take them for done
        self._update_index(["--add", "--replace", "--remove", "--stdin"], to_copy)
        # Git tells files apart by the second, so it might never notice an edit made while it read.
        after = statuses(self._root, batch)
        edited = [path for path in batch if path not in after or after[path].st_ctime_ns != batch[path].st_ctime_ns]
        self._remove(edited)
        self._keep()
        if edited:
            raise NoSnapshotError("files changed while it was taken")

    def _hash(self, paths: Collection[bytes]) -> None:
        self._update_index(["--add", "--replace", "--remove", "--info-only", "--stdin"], paths)

    def _same_as_in_repository(self, batch: Statuses, tracked: dict[bytes, bytes]) -> set[bytes]:
        entries = (line.partition(b"\t") for line in self._names("ls-files", "--stage"))
        return {path for about, _, path in entries if path in batch and tracked.get(path, b"")[9:] == about[7:]}

    def _remove(self, paths: Collection[bytes]) -> None:
        self._update_index(["--force-remove", "--stdin"], paths)

    def _update_index(self, options: list[str], lines: Collection[bytes]) -> None:
        if lines:
            self._git("update-index", "-z", *options, stdin=b"\0".join(sorted(lines)) + b"\0")

    def _keep(self) -> None:
        if self._draft.exists():
            _duplicate(self._draft, spare := self._draft.with_name("spare"))
            spare.replace(self._kept)

    def _names(self, command: str, *options: str) -> set[bytes]:
        return set(self._git(command, "-z", *options).split(b"\0")[:-1])

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return self._store.run(*arguments, stdin=stdin, top=self._top, index=self._draft)


def statuses(root: bytes, paths: Iterable[bytes]) -> Statuses:
    """Of those that git can hold: links and readable files, not reached through a link."""

    @cache
    def is_real_folder(folder: bytes) -> bool:
        whole = os.path.join(root, folder)
        return not folder or (
            is_real_folder(folder.rpartition(b"/")[0]) and os.path.isdir(whole) and not os.path.islink(whole)
        )

    found = {}
    for path in paths:
        if is_real_folder(path.rpartition(b"/")[0]):
            with suppress(OSError):
                status = os.lstat(whole := b"%s/%s" % (root, path))
                if stat.S_ISLNK(status.st_mode) or (stat.S_ISREG(status.st_mode) and os.access(whole, os.R_OK)):
                    found[path] = status
    return found


def _duplicate(index: Path, copy: Path) -> None:
    """With its time stamp, by which git knows the entries that it has to read again."""
    with index.open("rb") as source, open(os.open(copy, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as target:
        target.write(source.read())
        written_at = os.fstat(source.fileno()).st_mtime_ns
    os.utime(copy, ns=(written_at, written_at))


def _batches(files: Statuses) -> Iterator[Statuses]:
    paths = sorted(files)
    for start in range(0, len(paths), _BATCH):
        yield {path: files[path] for path in paths[start : start + _BATCH]}


def _size(files: Statuses, paths: Iterable[bytes]) -> int:
    return sum(files[path].st_size for path in paths)


def _check_room(needed: int) -> None:
    if needed > _FEW_BYTES and disk_usage(snapshots_folder()) + needed > SIZE_LIMIT:
        raise NoSnapshotError(f"snapshots would take over {SIZE_LIMIT >> 20} MB")

"""Reads a snapshot or a commit, named by its full id. None is unknown: pruned, or lost to `git gc`."""

import hashlib
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from clawd_wrap.worktree.object_store import NoSnapshotError, ObjectStore
from clawd_wrap.worktree.position import Location, git_folder, locate

_SECONDS = 60
_SUBMODULE = "160000"


class Entry(NamedTuple):
    mode: str
    blob: str


def list_files(location: Location, snapshot: str) -> dict[str, Entry] | None:
    """By path from the top of the work tree. A submodule's files are listed like any others."""
    with suppress(OSError):
        return Reader(location, snapshot).entries()
    return None


def read_files(location: Location, snapshot: str, paths: Iterable[str]) -> dict[str, bytes | None] | None:
    """A path that the snapshot does not have is left out. One whose bytes are unknown has None."""
    with suppress(OSError):
        return Reader(location, snapshot).read(paths)
    return None


class Reader:
    """One snapshot or commit. Raises OSError for unknown."""

    def __init__(self, location: Location, snapshot: str) -> None:
        if len(snapshot) not in (40, 64) or snapshot.strip("0123456789abcdef"):
            raise NoSnapshotError(f"{snapshot!r} is not the id of a snapshot or commit")
        self._top, self._snapshot = location.top, snapshot
        self._submodules: list[str] = []
        self.store = ObjectStore(location.repository, "sha1" if len(snapshot) == 40 else "sha256", _SECONDS)
        self.store.create()

    def entries(self) -> dict[str, Entry]:
        return dict(self._entries(self._snapshot, ""))

    def read(self, paths: Iterable[str]) -> dict[str, bytes | None]:
        wanted = set(paths)
        plain = [path for path in wanted if path.isprintable() and not path.startswith(("./", "../"))]
        blobs = self._blobs([f"{self._snapshot}:{path}" for path in plain])
        found = {path: blob for path, blob in zip(plain, blobs, strict=True) if blob is not None}
        rest = wanted - found.keys()
        return found | (self.contents({p: entry for p, entry in self.entries().items() if p in rest}) if rest else {})

    def contents(self, entries: dict[str, Entry]) -> dict[str, bytes | None]:
        blobs = zip(entries.items(), self._blobs([entry.blob for entry in entries.values()]), strict=True)
        return {path: self._from_work_tree(path, entry) if blob is None else blob for (path, entry), blob in blobs}

    def _entries(self, tree: str, prefix: str) -> Iterator[tuple[str, Entry]]:
        for line in os.fsdecode(self.store.read("ls-tree", "-rz", tree, others=self._submodules)).split("\0")[:-1]:
            about, _, path = line.partition("\t")
            mode, _, name = about.split()
            if mode != _SUBMODULE:
                yield prefix + path, Entry(mode, name)
            elif git_folder(folder := os.path.join(self._top, prefix + path)):
                self._submodules.append(locate(folder).repository)
                yield from self._entries(name, f"{prefix}{path}/")

    def _blobs(self, names: list[str]) -> Iterator[bytes | None]:
        request = os.fsencode("".join(f"{name}\n" for name in names))
        answer = io.BytesIO(
            self.store.read("cat-file", "--batch", stdin=request, others=self._submodules) if names else b""
        )
        for _ in names:
            header = answer.readline().split()
            content = answer.read(int(header[-1]) + 1)[:-1] if header[-1].isdigit() else None
            yield content if header[-2] == b"blob" else None

    def _from_work_tree(self, path: str, entry: Entry) -> bytes | None:
        """A file that is kept as its hash, or was lost, may still be there."""
        file = Path(self._top, path)
        with suppress(OSError):
            if file.is_file():
                content = file.read_bytes()
                digest = hashlib.new(self.store.object_format, b"blob %d\0" % len(content), usedforsecurity=False)
                digest.update(content)
                return content if digest.hexdigest() == entry.blob else None
        return None

"""One version of a project's files. Raises OSError where it is no longer kept."""

import functools
import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from clawd_wrap.worktree.contents import Entry, Reader
from clawd_wrap.worktree.object_store import NoSnapshotError
from clawd_wrap.worktree.position import Location

PLAIN, EXECUTABLE, LINK = "100644", "100755", "120000"
_FILES_AT_ONCE = 1000


class File(NamedTuple):
    mode: str
    content: bytes


class Tree:
    def __init__(
        self, location: Location, origin: str, files: Mapping[str, Entry], own: Mapping[str, bytes] | None = None
    ) -> None:
        """`origin` is a snapshot or a commit, and `own` holds the contents that it lacks, by blob."""
        self.location, self.origin, self.files = location, origin, files
        self._own = own or {}

    @classmethod
    def load(cls, location: Location, origin: str) -> "Tree":
        return cls(location, origin, Reader(location, origin).entries())

    @functools.cached_property
    def digest(self) -> str:
        """The same for the same files, wherever they come from."""
        return hashlib.sha256(ascii(sorted(self.files.items())).encode()).hexdigest()[:24]

    def entries(self) -> Iterable[str]:
        return self.files.keys()

    def differences(self, other: "Tree") -> list[str]:
        paths = self.files.keys() | other.files.keys()
        return sorted(path for path in paths if self.files.get(path) != other.files.get(path))

    def read(self, paths: Iterable[str]) -> dict[str, bytes]:
        """A path that the tree does not have is left out."""
        return {path: file.content for path, file in self.each_file(paths)}

    def each_file(self, paths: Iterable[str]) -> Iterator[tuple[str, File]]:
        present = [path for path in paths if path in self.files]
        for start in range(0, len(present), _FILES_AT_ONCE):
            batch = {path: self.files[path] for path in present[start : start + _FILES_AT_ONCE]}
            stored = self._stored({path: entry for path, entry in batch.items() if entry.blob not in self._own})
            for path, entry in batch.items():
                if (content := self._own.get(entry.blob, stored.get(path))) is None:
                    raise NoSnapshotError(f"{path} is no longer kept as it was")
                yield path, File(entry.mode, content)

    def replacing(self, changed: Mapping[str, File | None]) -> "Tree":
        """None removes a file."""
        files, own = dict(self.files), dict(self._own)
        for path, file in changed.items():
            files.pop(path, None)
            if file:
                files[path] = Entry(file.mode, self._blob(file.content))
                own[files[path].blob] = file.content
        return Tree(self.location, self.origin, files, own)

    def _stored(self, entries: dict[str, Entry]) -> dict[str, bytes | None]:
        reader = Reader(self.location, self.origin)  # anew, since a reader has a deadline
        if entries and ".gitmodules" in self.files:
            reader.entries()  # this is how it finds the submodules' objects
        return reader.contents(entries)

    def _blob(self, content: bytes) -> str:
        algorithm = "sha1" if len(self.origin) == 40 else "sha256"
        return hashlib.new(algorithm, b"blob %d\0%s" % (len(content), content), usedforsecurity=False).hexdigest()

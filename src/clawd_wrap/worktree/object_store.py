"""A project's private git repository, which holds its snapshots."""

import fcntl
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from clawd_wrap.base.folders import state_path
from clawd_wrap.worktree import git
from clawd_wrap.worktree.position import Location

SIZE_LIMIT = 500 << 20
"""Of the snapshots of all projects together."""

_CONFIG = """\
[core]
repositoryFormatVersion = 1
sharedRepository = 0600
hooksPath = /dev/null
protectNTFS = false
commitGraph = false
multiPackIndex = false
[extensions]
objectFormat = {}
"""
_DIGEST_LENGTH = 20
# This outranks the project's own attributes, so a snapshot holds the bytes that are on disk.
_ATTRIBUTES = "* -text -eol -crlf -filter -ident -working-tree-encoding\n"


class NoSnapshotError(OSError):
    """Why a snapshot cannot be taken or read."""


def snapshots_folder() -> Path:
    return Path(state_path("snapshots"))


def project_folder(repository: str) -> Path:
    return snapshots_folder() / _digest(repository)


def project_folders() -> list[Path]:
    """Only ours: CLAWD_HOME may hold the user's own snapshots too."""
    return list(snapshots_folder().glob("[0-9a-f]" * _DIGEST_LENGTH + "/"))


def index_path(location: Location) -> Path:
    """Each worktree has its own."""
    return project_folder(location.repository) / "indexes" / _digest(location.top)


def disk_usage(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += os.lstat(os.path.join(parent, name)).st_blocks * 512
    return total


@contextmanager
def locked(path: Path, operation: int, patience: float = 0) -> Iterator[None]:
    """Raises OSError if the folder is still held after `patience` seconds."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        _acquire(descriptor, operation, time.monotonic() + patience)
        yield
    finally:
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # a process forked meanwhile shares the lock
        os.close(descriptor)


def _acquire(descriptor: int, operation: int, deadline: float) -> None:
    while True:
        with suppress(BlockingIOError):
            return fcntl.flock(descriptor, operation | fcntl.LOCK_NB)
        if time.monotonic() >= deadline:
            raise NoSnapshotError("another clawd is busy with this project's snapshots")
        time.sleep(0.01)


class ObjectStore:
    """Runs git with none of the user's configuration, so no filter or hook of theirs can start."""

    def __init__(self, repository: str, object_format: str, seconds: float) -> None:
        self.repository, self.object_format = repository, object_format
        self.project = project_folder(repository)
        self.folder = self.project / object_format
        self._deadline = time.monotonic() + seconds

    def seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise NoSnapshotError("it took too long")
        return left

    def create(self) -> None:
        if self.folder.exists():
            return
        parts = (self.project / name for name in ("indexes", "drafts", "in-use"))
        for folder in (snapshots_folder().parent, snapshots_folder(), self.project, *parts):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self.draft_folder() as draft:
            _lay_out(draft / "new", self.object_format)
            with suppress(OSError):  # another run was first
                (draft / "new").rename(self.folder)

    @contextmanager
    def draft_folder(self) -> Iterator[Path]:
        draft = Path(tempfile.mkdtemp(dir=self.project / "drafts"))
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def run(self, *arguments: str, stdin: bytes = b"", top: str | None = None, index: Path | None = None) -> bytes:
        """Sees only the private objects: git would touch a borrowed one in place of writing it."""
        variables = {"GIT_WORK_TREE": top, "GIT_INDEX_FILE": index and str(index)}
        return self._git(top or str(self.folder), arguments, stdin, {k: v for k, v in variables.items() if v})

    def read(self, *arguments: str, stdin: bytes = b"", others: Iterable[str] = ()) -> bytes:
        """For commands that write nothing. Also sees the objects of the repository, and of `others`."""
        folders = [_objects_of(repository) for repository in (self.repository, *others)]
        alternates = ":".join(_quoted(folder) for folder in folders if os.path.isdir(folder))
        return self._git(str(self.folder), arguments, stdin, {"GIT_ALTERNATE_OBJECT_DIRECTORIES": alternates})

    def _git(self, folder: str, arguments: Iterable[str], stdin: bytes, variables: dict[str, str]) -> bytes:
        variables = variables | git.NO_CONFIGURATION | {"GIT_DIR": str(self.folder)}
        return git.output(folder, *arguments, stdin=stdin, variables=variables, seconds=self.seconds_left())


def _lay_out(folder: Path, object_format: str) -> None:
    for name in ("", "objects", "objects/pack", "refs", "info"):
        (folder / name).mkdir(mode=0o700)
    files = {"HEAD": "ref: refs/heads/none\n", "config": _CONFIG.format(object_format), "info/attributes": _ATTRIBUTES}
    for name, text in files.items():
        (folder / name).touch(mode=0o600)
        (folder / name).write_text(text)


def _objects_of(repository: str) -> str:
    inside = os.path.join(repository, ".git", "objects")
    return inside if os.path.isdir(inside) else os.path.join(repository, "objects")


def _quoted(path: str) -> str:
    return '"{}"'.format(path.replace("\\", "\\\\").replace('"', '\\"'))


def _digest(path: str) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:_DIGEST_LENGTH]

"""Takes snapshots: git trees of a project's files as they are. A snapshot is named by its id; None is unknown."""

import fcntl
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from clawd_wrap.base import faults
from clawd_wrap.base.background import start_in_background
from clawd_wrap.base.files import is_newer, write_atomically
from clawd_wrap.worktree import git
from clawd_wrap.worktree.leftovers import RunTimes, is_lock_file, is_report
from clawd_wrap.worktree.object_store import NoSnapshotError, ObjectStore, locked
from clawd_wrap.worktree.position import Location, git_folder
from clawd_wrap.worktree.private_index import PrivateIndex
from clawd_wrap.worktree.project_files import ProjectFiles, project_files

_BACKGROUND_SECONDS = 60
_PATIENCE = 0.1
# A small project is slow only on a busy machine, where the command was slow too. So it is given longer.
_PATIENCE_IF_SMALL = 3
_SMALL_FILES = 5000
_SMALL_INDEX_BYTES = 100 * _SMALL_FILES
_SMALL_UNTRACKED_FILES = 300
_SMALL_UNTRACKED_BYTES = 2 << 20
_CLOCK_STEP = 0.005


def take_snapshot(location: Location, run_times: RunTimes = (), *, seconds: float = 2) -> str | None:
    """The files as they are now. Reports written in `run_times` are left out."""
    with suppress(OSError):
        return snapshot_or_error(location, time.time(), run_times, seconds)
    return None


def snapshot_since(
    location: Location, started_at: float, run_times: RunTimes = (), *, seconds: float = 2
) -> str | None:
    """For a run that is seen only afterwards: its snapshot, unless a file may have changed since it began."""
    with suppress(OSError):
        return snapshot_or_error(location, started_at, run_times, seconds, check_all=True)
    return None


def written_since(
    location: Location, moment: float, run_times: RunTimes = (), *, seconds: float = 2
) -> set[str] | None:
    """The files, of those that a snapshot would hold, that were written after `moment`. Reads none of them."""
    with suppress(OSError), _opened(location, seconds) as store:
        files = project_files(store, location.top, run_times)
        return set(map(os.fsdecode, _written_since(location, files, moment, run_times)))
    return None


class BackgroundSnapshot:
    """Takes the snapshot of a run, or of one cycle of a watch mode, while the child runs."""

    def __init__(self, location: Location, started_at: float, run_times: RunTimes = ()) -> None:
        self._location = location
        self._snapshot: str | None = None
        self.problem: str | None = None
        """Why `result` gave None."""
        self._done_or_large = threading.Event()
        self._thread = threading.Thread(target=self._take, args=(started_at, run_times), daemon=True)
        self._thread.start()

    def result(self, patience: float = _PATIENCE) -> str | None:
        """If it is not done in time, another process prepares the index for the next run."""
        self._thread.join(patience)
        if self._thread.is_alive() and self.problem is None and _has_small_index(self._location):
            self._done_or_large.wait(_PATIENCE_IF_SMALL)
        if self._snapshot is None and self.problem is None:
            self.problem = "it took too long"
            warm_up(self._location)
        return self._snapshot

    def _take(self, started_at: float, run_times: RunTimes) -> None:
        try:
            self._snapshot = snapshot_or_error(self._location, started_at, run_times, _BACKGROUND_SECONDS, self._weigh)
        except OSError as error:
            self.problem = str(error)
        except Exception as error:  # a thread would print it into the child's output
            self.problem = faults.describe(error)
            faults.log("could not take a snapshot", error)
        self._done_or_large.set()

    def _weigh(self, files: ProjectFiles) -> None:
        root, many = os.fsencode(self._location.top), len(files.tracked) + len(files.untracked) > _SMALL_FILES
        many = many or len(files.untracked) > _SMALL_UNTRACKED_FILES
        if many or sum(_size(b"%s/%s" % (root, path)) for path in files.untracked) > _SMALL_UNTRACKED_BYTES:
            self._done_or_large.set()


def _has_small_index(location: Location) -> bool:
    """All that is known of a project's size until its files are listed."""
    folder = git_folder(location.top)
    return folder is None or _size(os.fsencode(os.path.join(folder, "index"))) <= _SMALL_INDEX_BYTES


def _size(path: bytes) -> int:
    try:
        return os.lstat(path).st_size
    except OSError:
        return 0


def warm_up(location: Location) -> None:
    """Has another process fill the private index."""
    start_in_background("clawd_wrap.worktree.warming", *location)


def snapshot_or_error(
    location: Location,
    started_at: float,
    run_times: RunTimes,
    seconds: float,
    on_listed: Callable[[ProjectFiles], None] = lambda _: None,
    *,
    check_all: bool = False,
) -> str:
    """The files as they were at `started_at`. Raises OSError with the reason if that cannot be known."""
    run_times = [*run_times, (started_at, math.inf)]
    with _opened(location, seconds) as store, store.draft_folder() as draft:
        index = PrivateIndex(store, location, draft)
        files = project_files(store, location.top, run_times)
        on_listed(files)
        touched = index.update(files, run_times)
        tree = index.write_tree()
        if check_all:
            touched |= _written_since(location, files, started_at, run_times)
        root = os.fsencode(location.top)
        if any(_changed_at(b"%s/%s" % (root, path)) > started_at for path in touched if not is_lock_file(path)):
            raise NoSnapshotError("files changed after the run began")
        # Pruning spares it until the run is recorded.
        write_atomically(str(store.project / "in-use" / str(os.getpid())), tree.encode())
        return tree


@contextmanager
def _opened(location: Location, seconds: float) -> Iterator[ObjectStore]:
    """The project's store, safe from pruning."""
    object_format = "sha1"
    if git_folder(location.top):  # this is also where git refuses a repository
        object_format = git.output(location.top, "rev-parse", "--show-object-format", seconds=seconds).decode().strip()
    store = ObjectStore(location.repository, "sha256" if object_format == "sha256" else "sha1", seconds)
    store.create()
    with locked(store.project, fcntl.LOCK_SH, store.seconds_left()):
        yield store


def _written_since(location: Location, files: ProjectFiles, moment: float, run_times: RunTimes) -> set[bytes]:
    root = os.fsencode(location.top)
    written = (path for path in (*files.tracked, *files.untracked) if is_newer(b"%s/%s" % (root, path), moment))
    return {path for path in written if not is_report(root, path, run_times, tracked=True)}


def _changed_at(path: bytes) -> float:
    try:
        return os.lstat(path).st_ctime
    except (FileNotFoundError, NotADirectoryError):
        return _last_removal_from(os.path.dirname(path))


def _last_removal_from(folder: bytes) -> float:
    """Only its folder tells when a file was removed, and not if the last change there added something, as a cache."""
    if not os.path.isdir(folder):
        return _changed_at(folder)
    changed_at = os.lstat(folder).st_ctime
    with os.scandir(folder) as entries:
        added = (entry for entry in entries if entry.name != b".git")
        return 0 if any(_changed_at(entry.path) >= changed_at - _CLOCK_STEP for entry in added) else changed_at

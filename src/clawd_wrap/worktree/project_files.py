"""Names the files that belong in a snapshot: tracked, or untracked and not ignored, in submodules too."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from clawd_wrap.base.folders import state_path
from clawd_wrap.worktree import git
from clawd_wrap.worktree.leftovers import CACHES, RunTimes, is_report
from clawd_wrap.worktree.object_store import NoSnapshotError, ObjectStore
from clawd_wrap.worktree.position import common_folder, git_folder

FILE_LIMIT = 200_000
FILE_LIMIT_OUTSIDE_GIT = 5000

# Without the setting, git expands a sparse index when it finds a folder that should be absent.
_LIST = ("-c", "sparse.expectFilesOutsideOfPatterns=true", "ls-files", "-z", "-t")
_TRACKED = ("--stage",)
_UNTRACKED = ("--others", "--exclude-standard", *(f"--exclude={name}" for name in sorted(CACHES)))
_SUBMODULE, _SKIPPED = b"160000", b"S "
_VIRTUAL_ENVIRONMENT = "pyvenv.cfg"


class ProjectFiles(NamedTuple):
    tracked: dict[bytes, bytes]
    """Each with "TAG MODE ID STAGE" from the user's index. That is empty within a submodule. The file may be absent."""
    untracked: set[bytes]

    def is_outside_checkout(self, path: bytes) -> bool:
        return self.tracked.get(path, b"").startswith(_SKIPPED)


def project_files(store: ObjectStore, top: str, run_times: RunTimes) -> ProjectFiles:
    files = _files_below(store, top)
    if len(files.tracked) + len(files.untracked) > FILE_LIMIT:
        raise NoSnapshotError(f"it has over {FILE_LIMIT:,} files")
    root, marker = os.fsencode(top), os.fsencode(f"/{_VIRTUAL_ENVIRONMENT}")
    environments = (os.path.dirname(path) + b"/" for path in files.untracked if path.endswith(marker))
    left_out = (*_own_folders(top), *environments)
    kept = (path for path in files.untracked if not path.startswith(left_out))
    return files._replace(untracked={path for path in kept if not is_report(root, path, run_times, tracked=False)})


def skipped_paths(store: ObjectStore, top: str) -> set[bytes]:
    """The files and folders that a sparse checkout leaves out."""
    own = git_folder(top)
    lines = _list_repository(store, top, own).split(b"\0") if own else []
    return {line.partition(b"\t")[2].rstrip(b"/") for line in lines if line.startswith(_SKIPPED)}


def _own_folders(top: str) -> tuple[bytes, ...]:
    return tuple(os.fsencode(os.path.relpath(os.path.realpath(state_path(n)), top)) + b"/" for n in ("", "snapshots"))


def _files_below(store: ObjectStore, top: str) -> ProjectFiles:
    own = git_folder(top)
    files, nested = ProjectFiles({}, set()), set()
    for line in (_list_repository(store, top, own) if own else _list_folder(store, top)).split(b"\0")[:-1]:
        about, _, path = (b"", b"", line[2:]) if line.startswith(b"? ") else line.partition(b"\t")
        if path.endswith(b"/") or about.startswith(_SUBMODULE, 2):
            nested.add(path.rstrip(b"/"))
        elif about:
            files.tracked[path] = about
        elif path not in files.tracked:
            files.untracked.add(path)
    for folder in nested:
        if _is_part_of_project(inner := os.path.join(top, os.fsdecode(folder))):
            inside = _files_below(store, inner)
            files.tracked.update((b"%s/%s" % (folder, path), b"") for path in inside.tracked)
            files.untracked.update(b"%s/%s" % (folder, path) for path in inside.untracked)
    return files


def _is_part_of_project(folder: str) -> bool:
    """A submodule or a repository within is. A linked worktree is another copy of a project."""
    own = git_folder(folder)
    return bool(own and os.path.isdir(own) and not os.path.islink(folder) and not Path(own, "commondir").exists())


def _list_repository(store: ObjectStore, top: str, own: str) -> bytes:
    def ls_files(variables: dict[str, str], *options: str) -> bytes:
        return git.output(top, *_LIST, *options, variables=variables, seconds=store.seconds_left())

    if _entries_in(Path(own, "index")) > FILE_LIMIT:
        raise NoSnapshotError(f"it has over {FILE_LIMIT:,} files")
    with _index_to_read(store, top, own) as variables:
        if not _has_sparse_index(own):
            return ls_files(variables, *_TRACKED, *_UNTRACKED)
        # Git writes trees when it expands a sparse index, as it would to look for untracked files.
        no_index = {"GIT_INDEX_FILE": str(store.folder / "no-index")}
        return ls_files(variables, "--sparse", *_TRACKED) + ls_files(no_index, *_UNTRACKED)


def _entries_in(index: Path) -> int:
    try:
        with index.open("rb") as file:
            return int.from_bytes(file.read(12)[8:])
    except FileNotFoundError:
        return 0


def _has_sparse_index(own: str) -> bool:
    index = Path(own, "index")
    return Path(own, "info", "sparse-checkout").exists() and index.exists() and b"sdir\0\0\0\0" in index.read_bytes()


@contextmanager
def _index_to_read(store: ObjectStore, top: str, own: str) -> Iterator[dict[str, str]]:
    """Git touches the shared half of a split index whenever it reads it, so it is given a copy."""
    shared = [name for name in os.listdir(own) if name.startswith("sharedindex.")]
    if not shared:
        yield {}
        return
    with store.draft_folder() as draft:
        for name in ("HEAD", "index", *shared):
            shutil.copyfile(Path(own, name), draft / name)
        yield {"GIT_DIR": str(draft), "GIT_COMMON_DIR": common_folder(own), "GIT_WORK_TREE": top}


def _list_folder(store: ObjectStore, top: str) -> bytes:
    if top == os.path.realpath(os.path.expanduser("~")):
        raise NoSnapshotError("a home folder is no project")
    count, own = 0, os.path.realpath(state_path())
    for folder, folders, names in os.walk(top):  # git would say nothing until it had seen them all
        skipped = folder != top and (_VIRTUAL_ENVIRONMENT in names or folder == own)
        folders[:] = [] if skipped else [name for name in folders if name not in CACHES]
        count += 1 if skipped else 1 + len(names)
        if count > FILE_LIMIT_OUTSIDE_GIT:
            raise NoSnapshotError(f"it is outside git and has over {FILE_LIMIT_OUTSIDE_GIT:,} files")
    return store.run(*_LIST, *_UNTRACKED, top=top, index=store.folder / "no-index")

"""The temporary folder that stands in for the work tree."""

import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from clawd_wrap.worktree import git
from clawd_wrap.worktree.contents import Entry
from clawd_wrap.worktree.object_store import NoSnapshotError, locked
from clawd_wrap.worktree.position import git_folder
from clawd_wrap.worktree.scratch import python
from clawd_wrap.worktree.scratch.ignored import Ignored, folders_of
from clawd_wrap.worktree.scratch.relocation import Relocation
from clawd_wrap.worktree.scratch.tree import EXECUTABLE, LINK, File, Tree

_PREFIX = "clawd-scratch-"
_ABANDONED_AFTER = 60
_LEVELS_ABOVE = 2
_NEIGHBOURS = 1000
_KEPT_BETWEEN_RUNS = (".git", ".build", ".gradle", ".nox", ".tox", ".venv", "_build", "node_modules", "target")
_VARIABLES = {
    "CLAWD_DISABLE": "1",
    # Python takes bytecode to be fresh if the source has the same size and was written in the same second.
    "PYTHONDONTWRITEBYTECODE": "1",
    "UV_NO_SYNC": "1",
    "npm_config_verify_deps_before_run": "false",
    "pnpm_config_verify_deps_before_run": "false",
}
_OF_THE_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


class Command(NamedTuple):
    cwd: str
    argv: Sequence[str]
    variables: Mapping[str, str]


@contextmanager
def scratch_folder() -> Iterator[str]:
    """Only the user can read it. One that a killed clawd left behind goes too."""
    _remove_abandoned()
    temporary = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
    try:
        with temporary as folder, locked(Path(folder), fcntl.LOCK_EX):
            yield os.path.realpath(folder)
    finally:
        temporary.cleanup()  # Ctrl-C may have come during the first attempt


def _remove_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            status = folder.lstat()
            if status.st_uid == os.getuid() and time.time() - status.st_mtime > _ABANDONED_AFTER:
                with locked(folder, fcntl.LOCK_EX):
                    shutil.rmtree(folder)


class ScratchCopy:
    """Holds one tree after another. Files that stay the same are not written again, so builds are incremental."""

    def __init__(self, folder: str, today: Tree, commands: Sequence[Command]) -> None:
        self._original = top = today.location.top
        self.top = Path(folder + top)
        commands = [_with_variables(each, python.managed_environment(*each)) for each in commands]
        environments = {found for each in commands for found in python.outside_environments(top, *each)}
        self.relocation = Relocation(folder, [top, *_other_spellings(top), *environments])
        self.ignored = Ignored(top, today.files, self.relocation)
        self._written: dict[str, tuple[Entry, tuple[int, ...] | None]] = {}
        for command in commands:  # one may have been typed outside the project, as in `make -C shop`
            os.makedirs(folder + os.path.realpath(command.cwd), exist_ok=True)
        self._lay_out(set(map(os.path.realpath, environments)))
        self.check_out(today)
        self.commands = [self._moved(command, today) for command in commands]
        """Those that were given, as they run in the copy."""

    def check_out(self, tree: Tree) -> None:
        """Also undoes what the last run did to the tree. Raises OSError if the copy would not be whole."""
        for path, written in list(self._written.items()):
            if written != (tree.files.get(path), _signature(self.top / path)):
                _remove(self._inside(path))
                del self._written[path]
        folders = folders_of(tree.files)
        self._sweep("", folders | folders_of(self.ignored.paths))
        for path in self.ignored.paths.difference(tree.files):
            if not os.path.lexists(self.top / path):
                self.ignored.bring(path, self._with_parents(path))
        for path, file in tree.each_file([path for path in tree.files if path not in self._written]):
            self._write(self._with_parents(path), file)
            self._written[path] = tree.files[path], _signature(self.top / path)

    def _lay_out(self, environments: set[str]) -> None:
        self.top.mkdir(parents=True, exist_ok=True)
        for environment in environments:
            python.mirror_environment(Path(environment), Path(self.relocation.folder + environment), self.relocation)
        for above in Path(self._original).parents[:-1][:_LEVELS_ABOVE]:
            self._link_neighbours(above)
        if git_folder(self._original):  # tools find the top of a project by it
            git.output(str(self.top), "init", "--quiet", "--template=", variables=git.NO_CONFIGURATION)

    def _link_neighbours(self, above: Path) -> None:
        """For dependencies such as `../library`."""
        with suppress(OSError):
            neighbours = [each for each in above.iterdir() if not each.name.startswith((".git", _PREFIX))]
            for neighbour in neighbours if len(neighbours) <= _NEIGHBOURS else ():
                with suppress(FileExistsError):
                    Path(f"{self.relocation.folder}{neighbour}").symlink_to(self.relocation.text(str(neighbour)))

    def _sweep(self, folder: str, wanted: set[str]) -> None:
        """Ignored files go too, and are brought again: a run may have written to one, such as a database."""
        for entry in list(os.scandir(self.top / folder)):
            path, is_folder = os.path.join(folder, entry.name), entry.is_dir(follow_symlinks=False)
            if path in self._written or (is_folder and path in self.ignored.paths):
                continue
            if is_folder and path in wanted:
                self._sweep(path, wanted)
            elif not (is_folder and entry.name in _KEPT_BETWEEN_RUNS):
                _remove(Path(entry))

    def _inside(self, path: str) -> Path:
        """Nothing is written or removed through a link, which may lead to the user's files."""
        target = self.top / path
        if ".git" in path.lower().split("/") or not Path(os.path.realpath(target.parent)).is_relative_to(self.top):
            raise NoSnapshotError(f"{path} is no path for a file of the project")
        return target

    def _with_parents(self, path: str) -> Path:
        target = self._inside(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        return target

    def _write(self, target: Path, file: File) -> None:
        _remove(target)
        if file.mode == LINK:
            target.symlink_to(self.relocation.text(os.fsdecode(file.content)))
        else:
            target.touch(0o777 if file.mode == EXECUTABLE else 0o666)
            target.write_bytes(file.content)

    def _moved(self, command: Command, today: Tree) -> Command:
        move = self.relocation.text
        variables = {name: move(value) for name, value in command.variables.items() if name not in _OF_THE_REPOSITORY}
        cwd, argv = self.relocation.folder + os.path.realpath(command.cwd), list(map(move, command.argv))
        variables |= _VARIABLES | {"PWD": cwd}
        if any(path.endswith(".py") for path in today.files):
            variables |= self._python_path(variables)
        if any(path.endswith("Cargo.toml") for path in today.files):
            # Cargo would take what was built from the copy, in a shared folder, for a fresh build of the real project.
            target = str(self.top / "target")
            variables |= {"CARGO_TARGET_DIR": target, "CARGO_BUILD_BUILD_DIR": target}
            argv = _with_option(argv, "--target-dir", target)
        return Command(cwd, argv, variables)

    def _python_path(self, variables: Mapping[str, str]) -> dict[str, str]:
        leaks = python.import_folders_in(self._original, self.relocation.folder, variables)
        folders = [variables.get("PYTHONPATH", ""), *map(self.relocation.text, leaks)]
        return {"PYTHONPATH": os.pathsep.join(filter(None, folders))} if leaks else {}


def _with_variables(command: Command, more: Mapping[str, str]) -> Command:
    return command._replace(variables={**command.variables, **more})


def _with_option(argv: Sequence[str], option: str, value: str) -> list[str]:
    """Changes the value of an option, if it is there."""
    return [
        value if before == option else f"{option}={value}" if word.startswith(f"{option}=") else word
        for before, word in zip(["", *argv], argv, strict=False)
    ]


def _other_spellings(top: str) -> list[str]:
    """The project's path as the shell knows it, through a link."""
    typed = Path(os.environ.get("PWD", top))
    return [str(folder) for folder in (typed, *typed.parents) if typed.is_absolute() and str(folder.resolve()) == top]


def _signature(path: Path) -> tuple[int, ...] | None:
    with suppress(OSError):
        status = path.lstat()
        return status.st_ino, status.st_size, status.st_ctime_ns
    return None


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    elif os.path.lexists(path):
        path.unlink()

"""Brings into a scratch copy what the work tree has beyond its snapshot: dependencies, settings, generated files."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from clawd_wrap.base.folders import state_path
from clawd_wrap.worktree.leftovers import CACHES
from clawd_wrap.worktree.scratch.python import is_environment, mirror_environment
from clawd_wrap.worktree.scratch.relocation import Relocation

FILE_LIMIT, SIZE_LIMIT = 50_000, 500 << 20
"""Of one ignored file or folder, less the installed packages in it."""

_PACKAGES = "node_modules"
_NOT_NEEDED = CACHES - {".venv", ".tox", ".nox", ".hypothesis", _PACKAGES}
_PACKAGE_CACHES = (".cache", ".vite", ".vite-temp", ".vitest", ".tmp")


def folders_of(paths: Collection[str]) -> set[str]:
    """All that lead to those files. The top is the empty path."""
    folders = {""}
    for path in paths:
        while (path := path.rpartition("/")[0]) not in folders:
            folders.add(path)
    return folders


class Ignored:
    def __init__(self, top: str, files: Collection[str], relocation: Relocation) -> None:
        """`files` are those of today's snapshot."""
        self._top, self._relocation = top, relocation
        self._own_folders = {relocation.folder, os.path.realpath(state_path())}
        found = list(self._beside(files))
        self.too_large = sorted(path for path in found if self._is_too_large(Path(top, path)))
        self.paths = set(found).difference(self.too_large)

    def bring(self, path: str, target: Path) -> None:
        self._copy(Path(self._top, path), target)

    def _beside(self, files: Collection[str]) -> Iterator[str]:
        folders = folders_of(files)
        for folder in folders:
            for child in self._children(Path(self._top, folder)):
                if (path := os.path.join(folder, child.name)) not in files and path not in folders:
                    yield path

    def _children(self, folder: Path) -> list[Path]:
        try:
            return [child for child in folder.iterdir() if self._is_needed(child)]
        except OSError:
            return []

    def _is_needed(self, path: Path) -> bool:
        is_another_checkout = os.path.isfile(path / ".git")
        return not (path.name in _NOT_NEEDED or str(path) in self._own_folders or is_another_checkout)

    def _is_too_large(self, start: Path) -> bool:
        files, size, pending = 0, 0, [start]
        while pending and files <= FILE_LIMIT and size <= SIZE_LIMIT:
            path = pending.pop()
            with suppress(OSError):
                files, size = files + 1, size + path.lstat().st_size
                if not (path.is_symlink() or path.name == _PACKAGES or is_environment(path)):
                    pending += self._children(path)
        return files > FILE_LIMIT or size > SIZE_LIMIT

    def _copy(self, source: Path, target: Path) -> None:
        with suppress(PermissionError, FileNotFoundError):  # the tests cannot read it either
            if source.name == _PACKAGES and source.is_dir():
                self._link_packages(source, target)
            elif source.is_symlink():
                self._relocation.copy_link(source, target)
            elif is_environment(source):
                mirror_environment(source, target, self._relocation)
            elif source.is_dir():
                target.mkdir()
                for child in self._children(source):
                    self._copy(child, target / child.name)
            elif source.is_file():
                self._relocation.copy_file(source, target)

    def _link_packages(self, source: Path, target: Path) -> None:
        """A link for each package. Those of a workspace, which are links already, then lead into the copy."""
        target.mkdir()
        for child in source.iterdir():
            if child.name in _PACKAGE_CACHES:
                continue
            if child.is_symlink() or not child.is_dir():
                self._copy(child, target / child.name)
            elif child.name.startswith("@") or child.name == ".bin":
                self._link_packages(child, target / child.name)
            else:
                (target / child.name).symlink_to(child)

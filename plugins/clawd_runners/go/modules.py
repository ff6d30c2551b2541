"""Go prints a test's file without its folder, and a package by its import path: go.mod ties the two together."""

import os
import posixpath
import re

from clawd_runners.go.go_causes import Reason

_MANIFEST_BYTES = 65_536


def in_folder(folder: str | None, reason: Reason) -> tuple[list[tuple[str, int]], tuple[str | None, int | None]]:
    """The frames of a test in that folder, and the test's own file and line where they are known."""
    frames = [(posixpath.normpath(posixpath.join(folder or "", file)), line) for file, line in reason.frames]
    own = [frame for frame in frames if frame[0].endswith("_test.go")]
    if not own or (folder is None and not posixpath.isabs(own[-1][0])):
        return frames, (None, None)
    file, line = own[-1]
    if folder is not None:
        file = posixpath.normpath(posixpath.join(folder, posixpath.basename(file)))
    return frames, (file, line)


def folder_of(package: str) -> str | None:
    """From the module's root; None unless the package is in the working folder's module."""
    module = _module_here()
    return package[len(module) + 1 :] if module and f"{package}/".startswith(f"{module}/") else None


def _module_here() -> str | None:
    try:
        folder = os.getcwd()
        while not os.path.isfile(manifest := os.path.join(folder, "go.mod")) and folder != os.sep:
            folder = os.path.dirname(folder)
        with open(manifest, encoding="utf-8-sig", errors="replace") as file:
            match = re.search(r'^module[ \t]++"?([^\s"]++)', file.read(_MANIFEST_BYTES), re.MULTILINE)
    except OSError:
        return None
    return match[1] if match else None

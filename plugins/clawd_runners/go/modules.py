"""Go prints a test's file without its folder, and a package by its import path: go.mod ties the two together."""

import os
import posixpath
import re

_MANIFEST_BYTES = 65_536


def file_in(package: str, file: str) -> str | None:
    """The path from the module's root; None unless the package is in the working folder's module."""
    if posixpath.isabs(file):
        return file
    folder = folder_of(package)
    return None if folder is None else posixpath.join(folder, file)


def folder_of(package: str) -> str | None:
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

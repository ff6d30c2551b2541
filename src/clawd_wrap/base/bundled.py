"""Finds the installed files that other programs start: launcher.py, shell/ and the agents' plugins."""

import os
import sys

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def bundled(relative: str) -> str:
    """The path of a file such as "shell/statusline.sh", in an installed wheel or in a checkout."""
    in_wheel = os.path.join(_PACKAGE, "data")
    root = in_wheel if os.path.isdir(in_wheel) else os.path.dirname(os.path.dirname(_PACKAGE))
    return os.path.join(root, relative)


def launcher_argv() -> list[str]:
    """The words that stand for `clawd`. The first is the interpreter and the last is launcher.py."""
    return [sys.executable, "-I", "-S", os.path.join(_PACKAGE, "launcher.py")]


def module_argv(module: str = "clawd_wrap") -> list[str]:
    """The words that run one of our modules. -P keeps a project's own modules from standing in for ours."""
    return [sys.executable, "-P", "-m", module]

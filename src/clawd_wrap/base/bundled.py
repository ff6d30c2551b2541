"""Finds the files that the wheel carries from outside the package: shell/ and plugins/claude-code/."""

import os

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def bundled(relative: str) -> str:
    """The path of a file such as "shell/statusline.sh", in an installed wheel or in a checkout."""
    in_wheel = os.path.join(_PACKAGE, "data")
    root = in_wheel if os.path.isdir(in_wheel) else os.path.dirname(os.path.dirname(_PACKAGE))
    return os.path.join(root, relative)

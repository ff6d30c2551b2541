"""Gives the Bash tool the shell functions that send test commands through the wrapper."""

import os

from clawd_wrap.shells.init import functions_for_claude


def export_functions() -> None:
    if not (path := os.environ.get("CLAUDE_ENV_FILE")):
        return
    code = os.fsencode(f"\n{functions_for_claude()}\n")
    with open(path, "a+b", buffering=0) as file:
        file.seek(0)
        before = file.readall()
        if code not in before and file.write(code) != len(code):
            file.truncate(len(before))  # on a full disk, half a function would break every Bash call

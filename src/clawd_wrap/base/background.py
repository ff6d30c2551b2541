"""Starts work that may outlast this process."""

import subprocess
import threading
from contextlib import suppress

from clawd_wrap.base.bundled import module_argv


def start_in_background(module: str, *arguments: str) -> None:
    """It shares no pipe, terminal or folder with this process. If it cannot start, the work waits for another time."""
    command, null = [*module_argv(module), *arguments], subprocess.DEVNULL
    with suppress(OSError):
        process = subprocess.Popen(command, stdin=null, stdout=null, stderr=null, cwd="/", start_new_session=True)
        threading.Thread(target=process.wait, daemon=True).start()

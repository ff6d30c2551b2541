"""Starts `clawd run` for commands that clawd itself chooses: a rematch, the demo."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence

from clawd_wrap.base.bundled import module_argv
from clawd_wrap.base.errors import ClawdError


def run_wrapped(
    argv: Sequence[str], cwd: str, *options: str, environment: Mapping[str, str] | None = None, silent: bool = False
) -> int:
    """The exit status, as a shell would give it. If `silent`, it has no input and its output goes only to the log."""
    if not os.path.isdir(cwd):
        raise ClawdError(f"the folder {cwd} is gone")
    sys.stdout.flush()
    command = [*module_argv(), "run", *options, "--", *argv]
    previous = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the child's to answer
    try:
        stream = subprocess.DEVNULL if silent else None
        status = subprocess.call(command, cwd=cwd, env=environment, stdin=stream, stdout=stream, stderr=stream)
    finally:
        signal.signal(signal.SIGINT, previous)
    return status if status >= 0 else 128 - status

"""Starts `clawd run` for commands that clawd itself chooses: a rematch, the demo."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence

from clawd_wrap.base.errors import ClawdError


def run_wrapped(argv: Sequence[str], cwd: str, *options: str, environment: Mapping[str, str] | None = None) -> int:
    """The exit status, as a shell would give it."""
    if not os.path.isdir(cwd):
        raise ClawdError(f"the folder {cwd} is gone")
    sys.stdout.flush()
    # -P: a project's own modules must not stand in for ours.
    command = [sys.executable, "-P", "-m", "clawd_wrap", "run", *options, "--", *argv]
    previous = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the child's to answer
    try:
        status = subprocess.call(command, cwd=cwd, env=environment)
    finally:
        signal.signal(signal.SIGINT, previous)
    return status if status >= 0 else 128 - status

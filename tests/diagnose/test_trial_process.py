import os
import subprocess

from clawd_wrap.diagnose.trial_process import run_unseen
from clawd_wrap.worktree.scratch.copy import Command


def run(script, seconds):
    output = []
    status = run_unseen(Command("/", ["sh", "-c", script], os.environ), output.append, seconds)
    return status, b"".join(output).decode()


def test_a_command_that_hangs_is_stopped():
    assert run("exec sleep 600", 0.1) == (None, "")


def test_a_server_that_outlives_the_tests_is_neither_waited_for_nor_left():
    status, server = run("sleep 600 & echo $! >&2; exit 3", 600)
    assert status == 3
    state = subprocess.run(["ps", "-o", "stat=", "-p", server.strip()], capture_output=True, text=True).stdout
    assert not state.strip().startswith("S")

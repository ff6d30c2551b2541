import subprocess
import sys

import pytest

# Refuses every thread after the first few, as `ulimit -v` or `ulimit -u` would.
SHORT_OF_THREADS = """
import sys, threading
from clawd_wrap.run.main import main

room, start = iter(range(int(sys.argv[1]))), threading.Thread.start

def start_if_there_is_room(thread):
    if next(room, None) is None:
        raise RuntimeError("can't start new thread")
    start(thread)

threading.Thread.start = start_if_there_is_room
main(sys.argv[2:])
"""


@pytest.mark.parametrize("threads", [0, 1, 2])
def test_the_command_runs_as_usual_when_no_thread_can_be_started(project, threads):
    argv = [sys.executable, "-c", SHORT_OF_THREADS, str(threads), "sh", "-c", "seq 50000; echo oops >&2; exit 7"]
    done = subprocess.run(argv, capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()) == (7, [str(number) for number in range(1, 50001)])
    assert "oops\n" in done.stderr
    assert "clawd: this run was not recorded: no thread could be started\n" in done.stderr

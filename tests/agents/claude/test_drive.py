"""The driver of the real client leaves nothing running, however the tests end."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from tests.support import programs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the client is driven in a Linux network namespace")

CALLER = """
import sys
from tests.support.claude import drive

turns = [{"bash": "touch started; sleep 200"}, {"text": "Woke up."}]
drive(sys.argv[1], turns, allow=["Bash"], options=sys.argv[2:])
"""


def working_in(folder):
    """The processes whose working folder this is."""
    found = []
    for pid in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(OSError):  # gone, or someone else's
            if os.readlink(f"/proc/{pid}/cwd") == str(folder):
                found.append(int(pid))
    return found


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
@pytest.mark.parametrize("options", [[], ["--screen"]], ids=["headless", "screen"])
def test_everything_ends_with_a_killed_caller(project, tmp_path_factory, options, kill):
    programs.need("claude")
    variables = os.environ | {"PYTHONPATH": str(programs.CHECKOUT), "TMPDIR": str(tmp_path_factory.mktemp("t"))}
    argv = [sys.executable, "-c", CALLER, project, *options]
    with subprocess.Popen(argv, env=variables, start_new_session=True) as caller:
        try:
            wait_until((project / "started").exists)
            assert len(working_in(project)) > 4
        finally:
            kill(caller.pid, signal.SIGKILL)
    wait_until(lambda: working_in(project) == [os.getpid()])

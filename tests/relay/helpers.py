import ast
import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

from tests.support.terminal import PATIENCE

FIXTURES = Path(__file__).parent / "fixtures"
WRAPPER = [sys.executable, str(FIXTURES / "wrapper.py")]
COUNTER = [sys.executable, str(FIXTURES / "counter.py")]
AWAIT_GO = "until [ -e go ]; do sleep 0.02; done"


def wrapped(argv, *options):
    return [*WRAPPER, *options, "--", *argv]


def python(code):
    return [sys.executable, "-c", code]


def sh(code):
    return ["sh", "-c", code]


def go():
    """Release whatever waits in AWAIT_GO."""
    Path("go").touch()


def run(argv, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    if "input" not in options:
        streams["stdin"] = subprocess.DEVNULL
    result = subprocess.run(argv, timeout=PATIENCE, **streams | options)
    return result.returncode, result.stdout, result.stderr


def same_as_unwrapped(argv, *, prefix=(), **options):
    """The status, stdout and stderr that both runs share."""
    result = run([*prefix, *wrapped(argv)], **options)
    assert result == run([*prefix, *argv], **options)
    return result


@contextlib.contextmanager
def started(argv, **options):
    """A process in a session of its own, which is killed afterwards if it is still there."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(argv, start_new_session=True, bufsize=0, **streams | options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def calls(name):
    """The arguments of each such call to the recorder."""
    lines = Path(os.environ["CALLS"]).read_text().split("\n")[:-1]
    return [call[1:] for call in map(ast.literal_eval, lines) if call[0] == name]


def fed(stream):
    return b"".join(data for data, number in calls("feed") if number == stream)


def state(pid):
    """The first letter of the process's state, or nothing if it has ended."""
    return run(["ps", "-o", "stat=", "-p", str(pid)])[1].decode().strip()[:1].strip("Z")


def children(pid):
    rows = [line.split() for line in run(["ps", "-A", "-o", "pid=,ppid="])[1].splitlines()]
    return [int(child) for child, parent in rows if int(parent) == pid]

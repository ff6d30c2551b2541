import os
import random
import signal
import subprocess
from pathlib import Path

import pytest

from clawd_wrap.relay.pump import ends_line
from tests.relay.helpers import AWAIT_GO, calls, fed, go, python, run, same_as_unwrapped, sh, started, wrapped
from tests.support.terminal import PATIENCE, wait_until

ALTERNATE = python("import os\nfor n in range(2000): os.write(1 + n % 2, b'%d\\n' % n)")
TERMINALS = python("import os; print([os.isatty(n) for n in range(3)])")


@pytest.mark.parametrize("options", [[], ["--pty"]])
def test_every_byte_arrives(options):
    data = random.Random(1).randbytes(1 << 20) + b"\r\n\n\r"
    assert run(wrapped(["cat"], *options), input=data) == (0, data, b"")
    assert fed(1) == data


@pytest.mark.usefixtures("each_platform")
def test_streams_stay_apart():
    _, output, errors = same_as_unwrapped(ALTERNATE)
    assert (fed(1), fed(2)) == (output, errors)


def test_streams_keep_their_order_in_one_pipe():
    output = same_as_unwrapped(ALTERNATE, stderr=subprocess.STDOUT)[1]
    assert (fed(1), fed(2)) == (output, b"")


def test_streams_keep_their_order_in_one_file():
    with open("log", "ab") as first, open("log", "ab") as second:
        run(wrapped(ALTERNATE), stdout=first, stderr=second)
    assert Path("log").read_text().split() == [str(n) for n in range(2000)]


def test_no_terminal_is_invented():
    assert same_as_unwrapped(TERMINALS)[1] == b"[False, False, False]\n"


def test_a_named_pipe_with_unread_data_is_not_closed():
    """Open for both, it is readable as it is on macOS when open for writing."""
    os.mkfifo("fifo")
    with (
        open("fifo", "r+b", 0) as fifo,
        started(wrapped(sh(f"echo one; {AWAIT_GO}; echo two")), stdout=fifo) as process,
    ):
        wait_until(lambda: calls("feed"))
        go()
        assert (process.wait(PATIENCE), fifo.read(100)) == (0, b"one\ntwo\n")


def test_half_a_line_is_passed_on_at_once():
    with started(wrapped(sh(f"printf half; {AWAIT_GO}"))) as process:
        assert process.stdout.read(4) == b"half"


def test_a_non_blocking_stdout_loses_nothing():
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with started(wrapped(python("print('x' * 999_999)")), stdout=writer) as process, open(reader, "rb", 0) as pipe:
        os.close(writer)
        assert sum(map(len, iter(lambda: pipe.read(500), b""))) == 1_000_000
        assert process.wait(PATIENCE) == 0


def test_a_stalled_stdout_does_not_hold_up_stderr():
    with started(wrapped(sh(f"yes & sleep 0.2; echo through >&2; {AWAIT_GO}"))) as process:
        assert process.stderr.readline() == b"through\n"


def test_the_end_waits_for_a_slow_reader():
    with started(wrapped(python("print('x' * 99_999, flush=True); open('ended', 'w')"))) as process:
        wait_until(Path("ended").exists)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1)
        assert len(process.stdout.read()) == 100_000


@pytest.mark.parametrize("options", [[], ["--pty"]])
def test_a_closed_reader_ends_the_run(options):
    with started(wrapped(["yes"], *options)) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (-signal.SIGPIPE, b"")
    assert calls("finish")[0][:2] == (141, True)


def test_a_child_may_outlive_its_reader():
    script = "trap '' PIPE; while echo more 2>/dev/null; do :; done; echo alive >&2; exit 5"
    with started(wrapped(sh(script))) as process:
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (5, b"alive\n")


def test_an_output_that_cannot_be_written_is_reported():
    with open(os.devnull, "rb") as read_only:
        status, _, errors = run(wrapped(["echo", "lost"]), stdout=read_only)
    assert (status, errors) == (0, b"clawd: cannot write the command's output: Bad file descriptor\n")


def test_the_wrapper_waits_for_a_child_that_closed_its_output():
    assert same_as_unwrapped(sh("exec >&- 2>&-; sleep 0.2; exit 6"))[0] == 6


@pytest.mark.parametrize("options", [[], ["--pty"]])
def test_a_daemon_neither_holds_the_wrapper_nor_loses_its_output(options):
    with started(wrapped(sh(f"({AWAIT_GO}; echo late; echo later >&2) & echo early"), *options)) as process:
        assert process.wait(PATIENCE) == 0
        go()
        assert process.communicate(timeout=PATIENCE) == (b"early\nlate\n", b"later\n")


def test_a_daemon_that_never_pauses_does_not_hold_the_wrapper():
    script = "(until [ -e go ]; do echo more; done) & exit 3"
    assert run(wrapped(sh(script)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)[0] == 3


@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        (b"", True),
        (b"done\r\n", True),
        (b"done\n\x1b[0m\x1b[?25h\x1b(B\r", True),
        (b"done", False),
        (b"\n\x1b[31mx", False),
        (b"\n50%\r", False),
    ],
)
def test_ends_line(tail, expected):
    assert ends_line(tail) == expected

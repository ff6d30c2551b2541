"""However the recorder behaves, the run is the same."""

import signal
import subprocess
import time
from pathlib import Path

import pytest

from clawd_wrap.base import faults
from clawd_wrap.run.backlog import BACKLOG_LIMIT
from tests.relay.conftest import record_of_calls  # noqa: F401
from tests.relay.helpers import AWAIT_GO, calls, fed, go, python, run, sh, started, wrapped
from tests.support.terminal import PATIENCE, wait_until

STALL = "while not os.path.exists('go'): time.sleep(0.02)"
HANG_HOLDING_THE_GIL = "import re; re.match('(a+)+b', 'a' * 99)"


def flood(size):
    return python(f"import sys; sys.stdout.write('x' * {size}); sys.stdout.flush(); open('written', 'w')")


def test_it_is_told_when_the_run_began_and_ticks_through_silence():
    before = time.time()
    with started(wrapped(sh(f"printf partial; {AWAIT_GO}"))) as process:
        wait_until(lambda: len(calls("tick")) >= 2 and fed(1) == b"partial")
        go()
        process.wait(PATIENCE)
    assert before <= calls("init")[0][1] <= time.time()
    assert calls("finish") == [(0, False, False)]


@pytest.mark.parametrize("call", ["INIT", "FEED", "FINISH"])
@pytest.mark.parametrize("fault", ["1 / 0", "raise SystemExit(9)", "os._exit(9)", "os.kill(os.getpid(), 9)"])
def test_a_fault_costs_one_line_after_the_output(call, fault, monkeypatch):
    monkeypatch.setenv(f"ON_{call}", fault)
    status, output, _ = run(wrapped(sh("echo one; sleep 0.1; echo two; exit 3")), stderr=subprocess.STDOUT)
    *lines, warning = output.decode().splitlines()
    assert (status, lines) == (3, ["one", "two"])
    assert warning.startswith("clawd: this run was not recorded: ")
    assert "not recorded" in Path(faults.log_path()).read_text()


def test_output_flows_while_it_is_stalled(monkeypatch):
    monkeypatch.setenv("ON_INIT", STALL)
    with started(wrapped(flood(BACKLOG_LIMIT // 2)), stdout=subprocess.DEVNULL) as process:
        wait_until(Path("written").exists)
        assert calls("init") == []
        go()
        assert process.wait(PATIENCE) == 0
    assert len(fed(1)) == BACKLOG_LIMIT // 2


def test_past_the_backlog_the_child_waits_and_nothing_is_dropped(monkeypatch):
    monkeypatch.setenv("ON_INIT", STALL)
    with open("out", "wb") as out, started(wrapped(flood(BACKLOG_LIMIT * 2)), stdout=out) as process:
        wait_until(lambda: Path("out").stat().st_size > BACKLOG_LIMIT * 0.9)
        time.sleep(0.3)
        assert not Path("written").exists()
        go()
        assert process.wait(PATIENCE) == 0
    assert len(fed(1)) == BACKLOG_LIMIT * 2


@pytest.mark.parametrize("call", ["FEED", "FINISH"])
def test_a_hang_is_given_up(call, monkeypatch):
    monkeypatch.setenv(f"ON_{call}", HANG_HOLDING_THE_GIL)
    monkeypatch.setenv("PATIENCE", "0.5")
    status, output, errors = run(wrapped(flood(BACKLOG_LIMIT * 2)))
    assert (status, len(output)) == (0, BACKLOG_LIMIT * 2)
    assert errors == b"clawd: this run was not recorded: the reader or the store did not answer for 0.5 s\n"


def test_after_term_it_is_not_waited_for(monkeypatch):
    monkeypatch.setenv("ON_INIT", STALL)
    monkeypatch.setenv("PATIENCE", "600")
    with started(wrapped(sh("echo ready; exec sleep 120"))) as process:
        process.stdout.readline()
        process.terminate()
        assert process.wait(PATIENCE) == -signal.SIGTERM


def test_ctrl_c_after_the_end_keeps_the_childs_status(monkeypatch):
    monkeypatch.setenv("ON_FINISH", f"open('finishing', 'w')\n{STALL}")
    monkeypatch.setenv("PATIENCE", "600")
    with started(wrapped(sh("exit 3"))) as process:
        wait_until(Path("finishing").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 3

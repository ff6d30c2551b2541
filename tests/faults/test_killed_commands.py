"""After SIGKILL of a real command, its run is recorded whole or not at all."""

import json
import os
import random
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from subprocess import PIPE

import pytest

from clawd_wrap.store import reading, runs
from clawd_wrap.store.connection import store_path
from tests.faults import LONG
from tests.support.ci_logs import pytest_output
from tests.support.fights import ask
from tests.support.hooks import Session
from tests.support.programs import CLAWD, need

ATTEMPTS = range(2, 100 if LONG else 8)


def wrapped_run(project, attempt):
    return ["run", "--runner", "pytest", "--", "sh", "-c", "cat; exit 1"], pytest_output(failing_in(attempt)).decode()


def hook(project, attempt):
    output = pytest_output(failing_in(attempt)).decode()
    call = {"tool_input": {"command": "pytest"}, "tool_use_id": str(attempt), "error": f"Exit code 1\n{output}"}
    return ["hook"], json.dumps(Session(project).payload("post-tool-use-failure-bash", **call))


@pytest.mark.parametrize("command", [wrapped_run, hook])
def test_killed_at_a_write_to_the_store(project, tmp_path, command):
    trace = tmp_path / "trace"

    def traced(attempt, *injection):
        arguments, text = command(project, attempt)
        strace = [need("strace"), "-f", f"--output={trace}", "--trace=pwrite64", f"--trace-path={store_path()}"]
        done = subprocess.run([*strace, *injection, CLAWD, *arguments], input=text, text=True, capture_output=True)
        assert command is hook or (done.returncode, done.stdout) == (1, text)
        return trace.read_text()

    traced(0)
    recorded, writes, moments, kills = 1, traced(1).count("pwrite64("), random.Random(9), 0
    for attempt in ATTEMPTS:
        kills += "SIGKILL" in traced(attempt, f"--inject=pwrite64:signal=KILL:when={moments.randint(1, writes)}")
        recorded = whole_last_run(project, recorded, attempt)
    traced(ATTEMPTS.stop)
    assert kills >= 3 and whole_last_run(project, ATTEMPTS.stop)


def test_a_run_killed_at_a_random_moment(clawd, project):
    arguments, text = wrapped_run(project, 0)
    started = time.monotonic()
    clawd(*arguments, input=text)
    recorded, seconds, moments = 0, time.monotonic() - started, random.Random(9)
    for attempt in ATTEMPTS:
        arguments, text = wrapped_run(project, attempt)
        with subprocess.Popen([CLAWD, *arguments], stdin=PIPE, stdout=PIPE, text=True, start_new_session=True) as run:
            run.stdin.write(text)
            run.stdin.close()
            time.sleep(moments.uniform(0.3, 1) * seconds)
            with suppress(PermissionError):  # macOS, for a group that has ended
                os.killpg(run.pid, signal.SIGKILL)
        recorded = whole_last_run(project, recorded, attempt)
    arguments, text = wrapped_run(project, ATTEMPTS.stop)
    assert clawd(*arguments, input=text).stderr == "" and whole_last_run(project, ATTEMPTS.stop)


def failing_in(attempt):
    return [f"test_{attempt}_{number}" for number in range(150)]


def whole_last_run(project, *attempts):
    """Which of these attempts both the last run and the boss are of."""
    (boss,) = ask("status")["bosses"]
    with closing(sqlite3.connect(store_path())) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert not list(Path(store_path()).parent.glob("*damaged*"))
    with reading() as db:
        failing = set(next(runs.latest(db, str(project))).outcome.failing)
    assert failing <= set(boss["failing"])
    (found,) = (one for one in attempts if failing == {f"test_a.py::{name}" for name in failing_in(one)})
    assert not [name for name in boss["failing"] if int(name.split("_")[2]) > found]
    return found

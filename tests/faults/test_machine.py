"""A full disk, a read-only home, a clock that jumps, a huge suite."""

import json
import subprocess
import time

import pytest

from clawd_wrap.game.pet import DAY
from tests.support.fights import ask, enter, outcome
from tests.support.programs import need

FAKE_RUN = "clawd run --runner pytest -- sh -c 'echo FAILED t.py::test_$0 - no; echo 1 failed in 0.01s; exit 1'"


def with_own_mounts(script):
    unshare = [need("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("user namespaces are not allowed here")
    return subprocess.run([*unshare, "sh", "-c", script], capture_output=True, text=True, stdin=subprocess.DEVNULL)


@pytest.mark.parametrize(
    ("harm", "mend"),
    [
        ('cat /dev/zero > "$HOME/filler" 2>/dev/null', 'rm "$HOME/filler"'),
        ('mount -o remount,ro,bind "$HOME"', 'mount -o remount,rw,bind "$HOME"'),
    ],
    ids=["full disk", "read-only home"],
)
def test_a_store_that_cannot_be_written_costs_one_line_and_loses_nothing(project, harm, mend):
    done = with_own_mounts(f"""
        mount -t tmpfs -o size=1m tmpfs "$HOME" && {FAKE_RUN} before >/dev/null
        {harm}
        {FAKE_RUN} during; echo "exit $?"
        echo '{{"hook_event_name": "Stop", "session_id": "s"}}' | clawd hook 2>&1; echo "hook $?"
        clawd statusline 2>&1 | grep -c "Fails 1/1"
        {mend}
        clawd status --json""")
    *lines, status = done.stdout.splitlines()
    assert lines == ["FAILED t.py::test_during - no", "1 failed in 0.01s", "exit 1", "hook 0", "1"]
    assert done.stderr.startswith("clawd: cannot use the store") and done.stderr.count("\n") == 1
    assert json.loads(status)["bosses"][0]["failing"] == ["t.py::test_before"]


@pytest.mark.parametrize("jump", [-400 * DAY, -3600, 3600, 400 * DAY])
def test_a_clock_that_jumps_loses_no_pet_and_no_run(clawd, project, monkeypatch, jump):
    now = time.time()
    enter(project, outcome("a", "b", passed=0), at=now)
    enter(project, outcome("b", passed=1), at=now)
    with monkeypatch.context() as clock:
        clock.setattr(time, "time", lambda: now + jump)
        enter(project, outcome("b", passed=1), at=now + jump)
    assert ask("last")["finished_at"] == now + jump
    for command in ("status", "history", "last", "whoami", "watch", "statusline", "repo"):
        done = clawd(command)
        assert (done.returncode, done.stderr) == (0, ""), command
    assert enter(project, outcome(passed=2), at=now + 1).result.fixed.names == ("b",)
    assert ask("roster")["pets"][0]["xp"] >= 5


def test_50_000_failing_tests(clawd, project):
    def run(failing):
        lines = [f"FAILED t.py::test_case[{number}] - assert 0" for number in range(failing)]
        summary = f"{failing} failed, {50_001 - failing} passed in 9.00s"
        (project / "out").write_text("\n".join(["=== short test summary info ===", *lines, summary, ""]))
        assert clawd("run", "--runner", "pytest", "--", "sh", "-c", "cat out; exit 1").stderr == ""

    run(50_000)
    run(49_000)
    status = ask("status")
    assert (status["pet"]["xp"], len(status["bosses"][0]["failing"]), len(ask("last")["fixed"])) == (100, 49_000, 1000)
    assert "Fails 49000/50000" in clawd("statusline").stdout
    assert all(clawd(command).stdout.count("\n") < 100 for command in ("status", "last", "history", "watch"))

"""The keys that start clawd's other commands, with a real runner."""

import signal
import subprocess
import time

import pytest

from tests.support.fights import PYTEST, enter, outcome, write_shop, write_tests
from tests.support.git import commit_all
from tests.support.programs import CLAWD
from tests.support.terminal import Terminal, wait_until
from tests.watch.views import piloted, watching


@pytest.fixture
def run_pytest(clawd, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return lambda: clawd("run", "--", *PYTEST, "-q")


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


@piloted
async def test_from_a_failure_to_the_knockout_with_one_key_each(project, run_pytest):
    write_shop(project / "test_shop.py", test_tax=True, test_label=True)
    commit_all(project)
    run_pytest()
    write_shop(project / "test_shop.py", test_tax=False, test_label=True)
    run_pytest()
    async with watching(100, 50) as view:
        await view.shows("E       assert False", "your change", part="details")
        await view.press("b")
        await view.shows("shop.py:1", "Done.", part="details")
        write_shop(project / "test_shop.py", test_tax=True, test_label=True)
        await view.press("r")
        await view.shows("1 passed", "Done.", "No test is known to fail")
        await view.press("a")
        await view.shows("2 passed", "K.O.! PYTEST is beaten")


@piloted
async def test_a_rewritten_test_shows_its_change_and_is_verified(project, run_pytest):
    write_tests(project / "test_shop.py", test_tax="1 + 1 == 3")
    run_pytest()
    write_tests(project / "test_shop.py", test_tax="1 + 1 == 2")
    run_pytest()
    async with watching(100, 40) as view:
        await view.shows("1 rewritten", "assert 1 + 1 == 3", "assert 1 + 1 == 2", "v verify")
        await view.press("v")
        await view.shows("1 failing", part="failures")


def test_what_it_starts_can_be_stopped_and_ends_with_it(project, run_pytest):
    hang = "import os, pathlib, time\ndef test_slow():\n    pathlib.Path('../pid').write_text(str(os.getpid()))\n"
    (project / "test_slow.py").write_text(hang + "    assert False\n")
    run_pytest()
    (project / "test_slow.py").write_text(hang + "    time.sleep(600)\n")
    with Terminal([CLAWD, "watch"]) as terminal:

        def start():
            (pid := project.parent / "pid").write_text("")
            terminal.type("r")
            return terminal.wait_until(pid.read_text)

        terminal.expect("test_slow")
        first = start()
        terminal.type("x")
        terminal.expect("Stopped.")
        assert not is_alive(first)
        second = start()
        terminal.hang_up()
        assert terminal.process.wait(60) == 128 + signal.SIGHUP
        wait_until(lambda: not is_alive(second))


@piloted
async def test_a_command_that_only_an_agent_ran_is_shown_before_it_is_rerun(project, run_pytest):
    write_tests(project / "test_shop.py", test_tax=False)
    enter(project, outcome("test_shop.py::test_tax", passed=0), at=time.time(), source="hook", command="pytest -q")
    async with watching(100, 30) as view:
        await view.press("r")
        await view.shows("press again to run `pytest -q`")
        assert view.app.main.job is None
        await view.press("r")
        await view.shows("1 failed", "Ended with status 1.")

"""Real pytest under the real wrapper."""

import json
import os
import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from clawd_wrap.base.faults import log_path
from clawd_wrap.store.connection import store_path
from tests.support.fights import PYTEST, ask, write_shop
from tests.support.git import commit_all
from tests.support.programs import CLAWD
from tests.support.terminal import Terminal, wait_until


@pytest.fixture
def suite(project, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    (project / "pyproject.toml").write_text("")
    write_shop(project / "tests/test_cart.py", test_total=False, test_count=False, test_tax=True)
    commit_all(project)
    return project / "tests/test_cart.py"


def on_a_terminal(*options):
    with Terminal([CLAWD, "run", *options, "--", *PYTEST, "--tb=no"]) as terminal:
        terminal.wait()
        return terminal.lines


def test_from_summons_to_knockout(suite):
    *_, pet, boss, news = on_a_terminal()
    assert pet.startswith("CLAWD      ┃ Lv.1") and boss.endswith("Fails 2/2")
    assert news.startswith("PYTEST appears with 2 HP")
    write_shop(suite, test_total=True, test_count=False, test_tax=False)
    assert on_a_terminal()[-1] == "1 fixed, 1 broke (test_tax), 1 still failing · +5 XP"
    write_shop(suite, test_total=True, test_count=True, test_tax=True)
    assert on_a_terminal()[-1] == "K.O.! PYTEST is beaten · 2 fixed · +70 XP"
    status = ask("status")
    assert (status["pet"]["xp"], status["pet"]["hp"], status["pet"]["kos"], status["bosses"]) == (75, 100, 1, [])
    assert [(fight["hp"], fight["ending"]) for fight in ask("history")["fights"]] == [([2, 2, 0], "ko")]
    assert [change["what"] for change in ask("history", "test_tax")["changes"]] == ["began to fail", "fixed"]


def test_quiet_and_pet_false(suite, clawd):
    assert "2 failed" in on_a_terminal("--quiet")[-1]
    clawd("config", "set", "pet", "false")
    assert on_a_terminal()[-1] == "2 still failing"
    assert "┃" not in "".join(on_a_terminal())


def test_off_a_terminal_nothing_is_added_and_the_report_is_written(suite, clawd, tmp_path):
    done = clawd("run", "--report", tmp_path / "report.json", "--", *PYTEST)
    assert (done.returncode, done.stderr) == (1, "") and "2 failed" in done.stdout.splitlines()[-1]
    report = json.loads((tmp_path / "report.json").read_text())
    failing = ["tests/test_cart.py::test_total", "tests/test_cart.py::test_count"]
    assert report == {"schema": 1, "boss": "PYTEST", "verdict": "failed", "failed": 2, "passed": 1, "skipped": 0} | {
        "failing": failing,
        "partial": False,
        "exit": 1,
        "complete": True,
    }


def test_a_subfolder_meets_the_same_boss_and_nested_wrappers_count_once(suite, clawd):
    clawd("run", "--", *PYTEST)
    clawd("run", "--", CLAWD, "run", "--", *PYTEST, cwd=suite.parent)
    assert [(boss["hp"], boss["max_hp"]) for boss in ask("status")["bosses"]] == [(2, 2)]
    assert len(ask("history")["runs"]) == 2


def test_skipping_is_not_fixing(suite, clawd):
    clawd("run", "--", *PYTEST)
    suite.write_text("import pytest\n" + re.sub(r"assert shop.TEST_(TOTAL|COUNT)", "pytest.skip()", suite.read_text()))
    assert on_a_terminal()[-1].startswith("PYTEST fled: no K.O. · 2 vanished")
    assert (ask("status")["pet"]["xp"], len(ask("last")["vanished"])) == (0, 2)


def test_last_tells_what_changed_and_replays_the_log(suite, clawd):
    assert ask("last")["verdict"] is None and clawd("last").returncode == 1
    suite.write_text(suite.read_text() + "def test_loud():\n    print('\\x1b]0;title\\x07\\x9b')\n    assert 6 == 7\n")
    clawd("run", "--", *PYTEST)
    log = clawd("last", "--log").stdout
    assert "3 failed, 1 passed" in log and "\x1b" not in log and "\x9b" not in log
    one = clawd("last", "test_loud").stdout
    assert "assert 6 == 7" in one and "test_total" not in one
    assert "3 failing tests match" in clawd("last", "test_").stderr
    suite.write_text("")
    assert "tests/test_cart.py" in clawd("last").stdout.splitlines()[-1]


def test_another_pane_sees_the_fight_and_a_killed_wrapper_leaves_none(suite):
    suite.write_text(suite.read_text() + "def test_slow():\n    import time; time.sleep(120)\n")
    with subprocess.Popen([CLAWD, "run", "--", *PYTEST], stdout=subprocess.DEVNULL, start_new_session=True) as wrapper:
        try:
            wait_until(lambda: ask("status")["running"] == [{"name": "PYTEST", "failed": 2, "passed": 1}])
            assert ask("status")["bosses"][0]["hp"] == 2
        finally:
            os.killpg(wrapper.pid, 9)
    wait_until(lambda: not ask("status")["running"])
    assert ask("status")["bosses"] == []


def assert_one_line_and_the_run(clawd, cause):
    done = clawd("run", "--", *PYTEST)
    assert done.returncode == 1 and "2 failed" in done.stdout.splitlines()[-1]
    assert done.stderr.count("\n") == 1 and cause in done.stderr


def test_a_locked_store(suite, clawd):
    clawd("pet")
    with closing(sqlite3.connect(store_path())) as db:
        db.execute("BEGIN EXCLUSIVE")
        assert_one_line_and_the_run(clawd, "locked")
    assert "locked" in Path(log_path()).read_text()


@pytest.mark.parametrize(
    ("file", "cause"), [("clawd/clawd.db", "damaged"), ("clawd/config.toml", "config.toml"), ("clawd", "store")]
)
def test_junk_in_the_home(suite, clawd, home, file, cause):
    (home / file).parent.mkdir(exist_ok=True)
    (home / file).write_text("junk " * 100)
    assert_one_line_and_the_run(clawd, cause)


def test_the_demo_fights_for_real_and_leaves_no_trace(clawd, home):
    done = clawd("demo")
    story = (
        "FAILED (failures=1, errors=3)",
        "Fails 4/4",
        "shop.py:5: NameError: name 'rund' is not defined",
        "3 fixed, 1 still failing · +15 XP",
        "UNITTEST fled: no K.O.",
        "refuted",
        "K.O.! UNITTEST is beaten",
    )
    places = [done.stdout.index(line) for line in story]
    assert (done.returncode, places) == (0, sorted(places))
    assert not (home / "clawd/clawd.db").exists()


def test_modules_on_the_commands_pythonpath_are_not_ours(clawd, project, monkeypatch):
    for name in ("select", "json", "threading"):
        (project / f"{name}.py").write_text("raise SystemExit('theirs')")
    monkeypatch.setenv("PYTHONPATH", str(project))
    done = clawd("run", "--", "sh", "-c", 'echo "$PYTHONPATH"')
    assert (done.stdout, done.stderr) == (f"{project}\n", "")


def test_last_shows_several_cases_of_one_test(suite, clawd):
    cases = "import pytest\n@pytest.mark.parametrize('n', range(5))\ndef test_rate(n): assert n == 9\n"
    suite.write_text(cases + "def test_rates(): assert 7 == 8\n")
    clawd("run", "--", *PYTEST)
    few = clawd("last", "test_rate")
    assert [f"assert {n} == 9" in few.stdout for n in range(5)] == [True, True, True, False, False]
    assert "2 more cases" in few.stderr and "7 == 8" not in few.stdout
    every = clawd("last", "test_rate", "--all")
    assert "assert 4 == 9" in every.stdout and not every.stderr

import gzip
import json
import os

import pytest

from tests.support.ci_logs import github, github_zip, gitlab, pytest_output
from tests.support.programs import CLAWD
from tests.support.terminal import Terminal

RED, GREEN = pytest_output(["a", "b"]), pytest_output([], ["a", "b", "test_ok"])


def test_the_view_for_a_person(clawd, project):
    hostile = pytest_output(["a", "c\u202e\x07"])
    (project / "log").write_bytes(github("pytest -q", hostile, 1, "old") + github("pytest -q", GREEN, 0, "new"))
    assert clawd("scan", "log", "--dry-run").stdout.splitlines() == [
        "PYTEST  2 failed, 1 passed · old · pytest -q",
        "  ✗ test_a.py::a",
        "  ✗ test_a.py::c\\u202e\\x07",
        "PYTEST  3 passed · new · pytest -q",
        "",
        "2 runs  2 failed, 3 passed · each test counted once",
    ]
    assert not os.path.exists(os.path.join(os.environ["CLAWD_HOME"], "logs"))
    assert json.loads(clawd("status", "--json").stdout)["bosses"] == []


@pytest.mark.parametrize("data", [RED, gzip.compress(RED), github_zip("pytest", RED, 1)], ids=["plain", "gzip", "zip"])
def test_standard_input(clawd, data):
    assert json.loads(clawd("scan", "--json", input=data, text=False).stdout)["failed"] == 2


def test_a_log_without_tests_says_so(clawd):
    assert clawd("scan", "-", input="Compiling\n").stdout == "No test run in this log.\n"
    assert json.loads(clawd("scan", "--json", input="").stdout)["verdict"] is None


@pytest.mark.parametrize(
    ("path", "complaint"),
    [("missing", "No such file or directory"), (".", "it is a folder; name its files, as in ./*")],
)
def test_an_unreadable_file(clawd, path, complaint):
    done = clawd("scan", path)
    assert (done.returncode, done.stdout, done.stderr) == (1, "", f"clawd: cannot read {path}: {complaint}\n")


def test_a_log_counts_once_and_keeps_its_text(clawd, project):
    (project / "log").write_bytes(gitlab("pytest", RED, 1))
    (project / "log.gz").write_bytes(gzip.compress(gitlab("pytest", RED, 1)))
    assert "2/2" in clawd("scan", "log").stdout
    assert "counted before" in clawd("scan", "log.gz").stdout
    assert clawd("last", "--log").stdout == RED.decode()


def test_output_that_the_wrapper_counted_is_not_counted_again(clawd, project):
    (project / "source").write_bytes(RED)
    saved = clawd("run", "--", "sh", "-c", "cat source; exit 1").stdout
    assert "counted before" in clawd("scan", input=saved).stdout


def test_progress_shows_on_a_terminal_and_goes(project):
    (project / "log").write_bytes(RED)
    feed = "while [ ! -e seen ]; do yes compiling | head -30000; sleep 0.05; done; cat log"
    with Terminal(["sh", "-c", f'({feed}) | "$0" scan --dry-run; echo over', CLAWD]) as terminal:
        terminal.expect("Reading ")
        (project / "seen").touch()
        terminal.expect("over")
        assert terminal.lines[0].rstrip() == "PYTEST  2 failed, 1 passed"


def test_a_report_that_cannot_be_read_is_named(clawd, project):
    (project / "web.xml").write_text('<testsuite><testcase name="a"/></testsuite>')
    (project / "boost.xml").write_text("<TestLog/>")
    beside = clawd("scan", "--json", "web.xml", "boost.xml")
    assert json.loads(beside.stdout).items() >= {"verdict": "crashed", "unread": ["boost.xml"]}.items()
    alone = clawd("scan", "boost.xml")
    assert alone.returncode == 1
    assert all("cannot read boost.xml: <TestLog> is not a format" in result.stderr for result in (beside, alone))


def test_the_secrets_of_a_logs_commands_are_neither_shown_nor_kept(clawd, project):
    output = b"$ export DB_PASSWORD=hunter11\n" + pytest_output(["a[hunter11]", "a[hunter22]-x"])
    (project / "log").write_bytes(github("pytest --token hunter22", output, 1))
    asked = ("scan log", "scan log --json", "last --json", "last --log", "export")
    said = [clawd(*command.split()).stdout for command in asked]
    assert all("[redacted]" in text and "hunter" not in text for text in said)

import itertools

import pytest

from clawd_wrap.ledger import recording
from clawd_wrap.ledger.scanning import prepare_scan
from clawd_wrap.store import writing
from tests.support.ci_logs import github, pytest_output, scan

RED, GREEN = pytest_output(["a", "b"]), pytest_output([], ["a", "b", "test_ok"])


@pytest.fixture
def enter(project):
    (project / ".git").mkdir()
    keys = itertools.count()

    def enter(*jobs, command="", key=None):
        logs = (job if isinstance(job, bytes) else github(*job, job=f"job {n}") for n, job in enumerate(jobs))
        found = scan(b"".join(logs), command)
        cases = prepare_scan(found, cwd=str(project), now=1e9, key=key or str(next(keys)), log=None)
        with writing() as db:
            return recording.enter(db, cases)

    return enter


def events(records):
    return [(entry.result.event, entry.result.hp) for entry in records]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("green_command", ["pytest", "pytest -k a", "./ci.sh"])
def test_a_green_job_does_not_clear_a_red_one(enter, order, green_command):
    jobs = [("pytest", RED, 1), (green_command, GREEN, 0)][::order]
    assert events(enter(*jobs)) == [("appeared", 2)]
    assert events(enter(*jobs)) == [("fought", 2)]
    assert events(enter(("pytest", GREEN, 0), ("pytest", GREEN, 0))) == [("ko", 0)]


def test_a_job_that_crashed_may_hide_the_failures(enter):
    enter(("pytest", RED, 1))
    assert events(enter(("pytest", GREEN, 0), ("pytest", b"Killed\n", 137)))[0][0] == "nothing"
    (entry,) = enter(("pytest", GREEN, 0), ("pytest", b"Killed\n", 137), ("pytest", pytest_output(["c"]), 1))
    assert (entry.result.hp, entry.result.fixed.total) == (3, 0)


def test_shards_ask_for_their_paths_together(enter):
    (entry,) = enter(("pytest unit", RED, 1), ("pytest slow", pytest_output(["c"]), 1))
    assert (entry.selection.paths, entry.result.hp) == (("slow", "unit"), 3)
    assert (entry.source, entry.command, entry.argv) == ("scan", "pytest unit; pytest slow", ())


def test_each_suite_of_a_log_counts_once(enter, project):
    for name in ("api", "web"):
        (project / name).mkdir()
        (project / name / "pyproject.toml").touch()
    jobs = ("cd api && pytest", RED, 1), ("cd web && pytest", GREEN, 0)
    assert events(enter(*jobs, key="same")) == [("appeared", 2), ("clean", 0)]
    assert enter(*jobs, key="same") == []


@pytest.mark.parametrize("folder", ["/", "no/such/folder"])
def test_a_folder_of_another_machine_stays_in_this_project(enter, project, folder):
    (entry,) = enter((f"cd {folder} && pytest", RED, 1))
    assert (entry.root, entry.selection.target) == (str(project.resolve()), f"cd {folder} && pytest")


def test_a_report_that_spells_names_otherwise_fixes_nothing(enter):
    enter(("pytest", RED, 1))
    report = b'<testsuite><testcase name="a"><failure/></testcase><testcase name="b"><failure/></testcase></testsuite>'
    (entry,) = enter(report, command="pytest")
    assert (entry.result.hp, entry.result.fixed.total, entry.result.broke.total) == (2, 0, 0)

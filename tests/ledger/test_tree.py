import os
import time

import pytest

from clawd_wrap.ledger.tree import Changes, changes_since, fingerprint
from tests.support.fights import enter, outcome
from tests.support.git import commit_all, git


@pytest.fixture
def repository(project):
    for name, text in {"app.py": "1", "README.md": "Hi", ".gitignore": "*.tmp"}.items():
        (project / name).write_text(text)
    commit_all(project)
    return project


def look(folder):
    return fingerprint(str(folder), seconds=60)


def test_only_content_counts(repository):
    (repository / "new.py").write_text("2")
    before = look(repository)
    (repository / "x.tmp").write_text("ignored")
    (repository / "__pycache__").mkdir()
    (repository / "__pycache__/app.pyc").write_text("litter")
    (repository / "app.py").write_text("1")
    assert look(repository) == before
    git(repository, "add", "new.py")
    git(repository, "commit", "-m", "Add")
    assert look(repository) == before
    (repository / "new.py").write_text("3")
    assert look(repository) != before


def test_the_repository_is_not_written(repository):
    def state():
        return {path: path.stat().st_mtime_ns for path in (repository / ".git").rglob("*")}

    (repository / "app.py").touch()
    (repository / ".git/index.lock").touch()
    before = state()
    assert look(repository) and state() == before


def test_too_slow_is_unknown(repository):
    assert fingerprint(str(repository), seconds=-1) is None


@pytest.mark.parametrize("folder", [".", "nested"])
def test_a_repository_that_git_cannot_read_is_unknown(repository, folder):
    (repository / "nested").mkdir()
    commit_all(repository / "nested")
    (repository / folder / ".git/index").write_text("damaged")
    assert look(repository) is None


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda folder: None, Changes()),
        (lambda folder: (folder / "app.py").write_text("2"), Changes(code=("app.py",))),
        (lambda folder: (folder / "README.md").write_text("Ho"), Changes(documents=("README.md",))),
        (lambda folder: (folder / "app.py").unlink(), Changes(code=("./",))),
    ],
)
def test_changes_since_a_run_leave_out_its_own_reports(repository, change, expected):
    tree = look(repository)
    (repository / "junit.xml").write_text("written by the run")
    run = enter(repository, outcome(), at=time.time(), tree=tree)
    time.sleep(0.03)  # file times come from a coarser clock
    change(repository)
    assert changes_since(run, seconds=60) == expected


def test_a_folder_without_git_has_a_fingerprint(project):
    before = look(project)
    (project / "app.py").write_text("1")
    assert before != look(project) is not None


def run_that_writes(folder, name, text):
    """Returns what the run saw of the tree."""
    tree, started_at = look(folder), time.time()
    (folder / name).write_text(text)
    os.utime(folder / name, (started_at + 0.001,) * 2)
    time.sleep(0.002)
    now = time.time()
    return {"tree": tree, "at": now, "duration": now - started_at}


@pytest.mark.parametrize(
    ("name", "is_report"), [("junit.xml", True), (".coverage.host", True), ("README.md", True), ("app.py", False)]
)
def test_a_report_that_each_run_rewrites_hides_no_flaky_test(repository, name, is_report):
    for number, failing in enumerate([[], ["a"], [], ["a"]]):
        result = outcome(*failing, passed=6 - len(failing))
        run = enter(repository, result, **run_that_writes(repository, name, f"run {number}"))
    assert bool(run.result.flaky) is is_report


def test_a_data_file_edited_between_runs_is_an_edit(repository):
    for number, failing in enumerate([[], ["a"], [], ["a"]]):
        time.sleep(0.03)  # file times come from a coarser clock
        (repository / "data.json").write_text(str(number))
        time.sleep(0.03)
        seen = run_that_writes(repository, "junit.xml", str(number))
        run = enter(repository, outcome(*failing, passed=6 - len(failing)), **seen)
    assert not run.result.flaky

import os
import time
from pathlib import Path

import pytest

from clawd_wrap.game.pet import DAY
from clawd_wrap.ledger.export import export
from clawd_wrap.ledger.forgetting import forget
from clawd_wrap.ledger.snapshots import Changes, changes_since, snapshot_now
from clawd_wrap.ledger.upkeep import prune_snapshots
from clawd_wrap.worktree import pruning
from clawd_wrap.worktree.contents import read_files
from clawd_wrap.worktree.object_store import project_folder
from clawd_wrap.worktree.position import location_of
from tests.support.fights import enter_now, enter_run, outcome, run_now
from tests.support.git import commit_all


@pytest.fixture
def repository(project):
    for name, text in {"app.py": "1", "README.md": "Hi", ".gitignore": "*.tmp"}.items():
        (project / name).write_text(text)
    commit_all(project)
    return project


@pytest.mark.parametrize("folder", [".", "nested"])
def test_a_repository_that_git_cannot_read_is_unknown(repository, folder):
    (repository / "nested").mkdir()
    commit_all(repository / "nested")
    (repository / folder / ".git/index").write_text("damaged")
    assert snapshot_now(location_of(str(repository)), 60) is None


def run_that_writes(folder, result, name, text):
    run = run_now(folder, result)
    (folder / name).write_text(text)
    os.utime(folder / name, (run.start + 0.001,) * 2)
    now = time.time()
    return enter_run(run._replace(finished_at=now, duration=now - run.start))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda folder: None, Changes()),
        (lambda folder: (folder / "app.py").write_text("22"), Changes(code=("app.py",))),
        (lambda folder: (folder / "README.md").write_text("Hello"), Changes(documents=("README.md",))),
        (lambda folder: (folder / "app.py").unlink(), Changes(code=("app.py",))),
    ],
)
def test_changes_since_a_run_leave_out_its_own_reports(repository, change, expected):
    run = run_that_writes(repository, outcome(), "junit.xml", "written by the run")
    change(repository)
    assert changes_since(run, seconds=60) == expected


@pytest.mark.parametrize(("name", "is_report"), [("junit.xml", True), (".coverage.host", True), ("app.py", False)])
def test_a_report_that_each_run_rewrites_hides_no_flaky_test(repository, name, is_report):
    for number, failing in enumerate([[], ["a"], [], ["a"]]):
        run = run_that_writes(repository, outcome(*failing, passed=6 - len(failing)), name, f"run = {number}")
    assert bool(run.result.flaky) is is_report


def test_a_data_file_edited_between_runs_is_an_edit(repository):
    for number, failing in enumerate([[], ["a"], [], ["a"]]):
        time.sleep(0.03)  # file times come from a coarser clock
        (repository / "data.json").write_text(str(number))
        time.sleep(0.03)
        run = run_that_writes(repository, outcome(*failing, passed=6 - len(failing)), "junit.xml", str(number))
    assert not run.result.flaky


def test_they_can_be_turned_off_and_the_old_ones_go(repository, home):
    assert enter_now(repository, outcome()).snapshot
    (home / "clawd/config.toml").write_text("snapshots = false")
    run = enter_now(repository, outcome())
    prune_snapshots(time.time() + 1)
    assert (run.snapshot, changes_since(run), project_folder(str(repository)).exists()) == (None, None, False)


def test_old_ones_go_unless_a_test_that_still_fails_needs_them(repository, monkeypatch):
    runs = []
    for number, failing in enumerate([[], [], ["a"], ["a"]]):
        (repository / "app.py").write_text("x" * (number + 2))
        runs.append(enter_now(repository, outcome(*failing, passed=6 - len(failing))))
    monkeypatch.setattr(pruning, "_LOOSE_BYTES", 0)
    monkeypatch.setattr(pruning, "_RECORDING_SECONDS", 0)
    prune_snapshots(time.time() + 8 * DAY)
    kept = [(read_files(run.location, run.snapshot, ["app.py"]) or {}).get("app.py") for run in runs]
    assert kept == [None, b"xxx", None, b"xxxxx"]


def test_they_are_never_exported_and_go_with_the_project(repository):
    run = enter_now(repository, outcome("a"))
    assert run.snapshot.encode() not in export()[0]
    forget(str(repository))
    assert not Path(project_folder(str(repository))).exists()

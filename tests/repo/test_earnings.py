import io
import time

from clawd_wrap.ledger.export import export, take_in
from clawd_wrap.pet.feeding import new_commits
from clawd_wrap.repo.earnings import pay
from clawd_wrap.repo.survey import check_in
from clawd_wrap.store import writing
from tests.repo.helpers import commit, pet, run_tests, xp
from tests.support.git import git


def paid(tree):
    before = xp()
    earned = pay(check_in(str(tree)), time.time())
    assert xp() - before == earned.xp
    return earned.xp


def cover(tree, percent):
    (tree / "lcov.info").write_text(f"LF:1000\nLH:{int(percent * 10)}\n")


def test_the_first_check_in_pays_for_no_history(tree):
    cover(tree, 80)
    commit(tree, days_ago=100)
    commit(tree)
    assert [paid(tree), paid(tree)] == [0, 0]


def test_own_new_commits_are_paid_once(tree):
    paid(tree)
    commit(tree)
    commit(tree, email="ME@example.com")
    commit(tree, email="not-me@example.com")
    check_in(str(tree))
    assert xp() == 0
    assert [paid(tree), paid(tree)] == [40, 0]
    assert pet().commits == 2


def test_a_commit_that_a_hook_saw_is_not_paid_again(tree):
    commit(tree)
    paid(tree)
    with writing() as db:
        new_commits(db, [commit(tree)])
    assert paid(tree) == 0


def test_rewritten_history_is_not_new(tree):
    commit(tree, days_ago=100)
    paid(tree)
    git(tree, "commit", "-q", "--amend", "--allow-empty", "-m", "Reworded")
    git(tree, "reflog", "expire", "--expire=now", "--all")
    git(tree, "gc", "-q", "--prune=now")
    assert paid(tree) == 0
    commit(tree)
    assert paid(tree) == 20


def test_only_a_new_best_coverage_pays(project):
    paid(project)
    payments = []
    for percent in (70.5, 73.2, 60, 73.9, 74):
        cover(project, percent)
        payments.append(paid(project))
    assert payments == [0, 30, 0, 0, 10]


def test_every_tenth_green_run_pays_and_is_no_visit(project):
    for _ in range(5):
        run_tests(project)
    run_tests(project, failing=["test_a"])
    for _ in range(9):
        run_tests(project)
    run_tests(project, verdict="crashed")
    assert paid(project) == 0
    seen_at = run_tests(project).finished_at
    assert [paid(project), paid(project)] == [10, 0]
    assert pet().seen_at == seen_at


def test_streaks_are_paid_once_across_a_move(project, tmp_path, monkeypatch):
    for _ in range(10):
        run_tests(project)
    assert paid(project) == 10
    exported, _ = export()
    monkeypatch.setenv("CLAWD_HOME", str(tmp_path / "other"))
    for _ in range(10):
        run_tests(tmp_path)
    take_in(io.BytesIO(exported), time.time())
    assert paid(project) == 0

import time

import pytest

from clawd_wrap.ledger import recording
from clawd_wrap.ledger.entries import prepare
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.store import bosses, reading, writing
from tests.support.fights import enter, enter_now, enter_run, known_suite, outcome, run_now, write_tests
from tests.support.git import commit_all, git


def edit(folder, text, name="shop.py"):
    (folder / name).write_text(f"{text}\n")


def boss_hp(folder):
    with reading() as db:
        return [boss.hp for boss in bosses.in_project(db, str(folder))]


@pytest.mark.parametrize(
    ("move", "event"),
    [
        ("switch -c fresh", "ko"),
        ("branch -m trunk", "ko"),
        ("switch --detach", "clean"),
        ("switch other", "clean"),
        ("switch -c x other", "clean"),
    ],
)
def test_switching_branches(repository, move, event):
    git(repository, "switch", "-c", "other")
    commit_all(repository)
    git(repository, "switch", "main")
    enter_now(repository, outcome("a"))
    git(repository, *move.split())
    assert boss_hp(repository) == [1] * (event == "ko")
    assert enter_now(repository, outcome(passed=6)).result.event == event


def test_a_branch_is_found_as_it_was_left(repository):
    git(repository, "switch", "-c", "feature")
    edit(repository, "BUG = 1")
    commit_all(repository)
    enter_now(repository, outcome("a"))
    git(repository, "switch", "main")
    result = enter_now(repository, outcome(passed=6)).result
    assert (result.event, result.fixed.total, result.xp, boss_hp(repository)) == ("clean", 0, 0, [])
    git(repository, "switch", "feature")
    assert boss_hp(repository) == [1]
    assert enter_now(repository, outcome("a")).result.still.names == ("a",)


def test_a_worktree_shares_the_repository(repository, tmp_path):
    git(repository, "switch", "-c", "feature")
    enter_now(repository, outcome("a"))
    git(repository, "switch", "main")
    git(repository, "worktree", "add", tmp_path / "linked", "feature")
    assert (boss_hp(repository), boss_hp(tmp_path / "linked")) == ([], [1])


def test_a_detached_checkout_in_ci_follows_its_branch(repository, monkeypatch):
    monkeypatch.setenv("GITHUB_HEAD_REF", "feature")
    git(repository, "switch", "--detach")
    enter_now(repository, outcome("a"))
    commit_all(repository)
    assert enter_now(repository, outcome(passed=6)).result.event == "ko"


def test_a_pull_request_starts_from_its_base(repository, monkeypatch):
    enter_now(repository, outcome("a"))
    git(repository, "switch", "--detach")
    monkeypatch.setenv("GITHUB_HEAD_REF", "feature")
    monkeypatch.setenv("GITHUB_BASE_REF", "main")
    edit(repository, "BUG = 1")
    commit_all(repository)
    run = enter_now(repository, outcome("a", "b", passed=4))
    assert (run.result.still.names, run.result.broke.names) == (("a",), ("b",))
    assert [test.origin for test in known_suite(run).failing.values()] == ["inherited", "yours"]


def test_a_pull_request_from_a_branch_named_like_its_base_leaves_the_base_alone(repository, monkeypatch):
    git(repository, "switch", "--detach")
    for name, value in {"GITHUB_HEAD_REF": "main", "GITHUB_BASE_REF": "main", "GITHUB_REF_NAME": "7/merge"}.items():
        monkeypatch.setenv(name, value)
    assert enter_now(repository, outcome("a")).branch == "7/merge"


def test_a_fork_from_before_the_bug_was_committed_has_no_boss(repository):
    edit(repository, "BUG = 1")
    enter_now(repository, outcome("a"))
    commit_all(repository)
    git(repository, "switch", "-c", "other", "HEAD~")
    assert boss_hp(repository) == []
    result = enter_now(repository, outcome(passed=6)).result
    assert (result.event, result.fixed.total) == ("clean", 0)


@pytest.mark.parametrize(
    ("moves", "event"),
    [(["branch -D feature", "switch -c feature"], "clean"), (["branch -m feature cart", "switch cart"], "ko")],
)
def test_a_fight_belongs_to_the_branch_and_not_to_its_name(repository, moves, event):
    git(repository, "switch", "-c", "feature")
    edit(repository, "BUG = 1")
    commit_all(repository)
    enter_now(repository, outcome("a"))
    git(repository, "switch", "main")
    enter_now(repository, outcome(passed=6))
    for move in moves:
        git(repository, *move.split())
    edit(repository, "BUG = None")
    assert enter_now(repository, outcome(passed=6)).result.event == event


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_bug_that_a_rebase_has_yet_to_apply_is_not_fixed(repository, is_committed):
    git(repository, "switch", "-c", "feature")
    edit(repository, "BUG = 0")
    commit_all(repository)
    edit(repository, "BUG = 1")
    if is_committed:
        commit_all(repository)
    enter_now(repository, outcome("a"))
    git(repository, "rebase", "-i", "--autostash", "main", GIT_SEQUENCE_EDITOR="perl -pi -e s/^pick/edit/")
    result = enter_now(repository, outcome(passed=6)).result
    assert (result.unconfirmed.names, result.xp, boss_hp(repository)) == (("a",), 0, [1])


def test_a_failure_first_seen_with_the_edits_stashed_is_inherited(repository):
    edit(repository, "BUG = 1")
    git(repository, "stash", "-u")
    assert known_suite(enter_now(repository, outcome("a"))).failing["a"].origin == "inherited"


def test_a_deleted_file_is_no_longer_one_that_does_not_load(repository):
    broken = (Failure("tests/test_a.py", "tests/test_a.py"),)
    enter_now(repository, outcome(passed=0, verdict="crashed", exit=2, complete=False, unloaded=broken))
    (repository / "tests/test_a.py").unlink()
    assert enter_now(repository, outcome(), selection=Selection(("other",))).result.unloaded == ()


def test_a_test_that_passed_only_under_a_filter_breaks(repository):
    enter_now(repository, outcome(passed=1), selection=Selection(filters=("-k=test_x",)))
    edit(repository, "BUG = 1")
    result = enter_now(repository, outcome("tests/test_a.py::test_x", "tests/test_a.py::test_y")).result
    assert (result.broke.names, result.revealed.total) == (("tests/test_a.py::test_x",), 1)


def test_a_fix_pays_once_though_each_branch_edits_more_beside_it(repository):
    paid = []
    for branch in ("one", "other"):
        git(repository, "switch", "-f", "-c", branch, "main")
        edit(repository, "BUG = 1\n#\nNAME = None")
        commit_all(repository)
        enter_now(repository, outcome("a"))
        edit(repository, f"BUG = 0\n#\nNAME = {branch!r}")
        paid.append(enter_now(repository, outcome(passed=6)).result.xp)
    assert paid == [60, 0]


def test_a_pass_under_edits_that_a_fork_lacks_does_not_make_its_failure_a_break(repository):
    edit(repository, "FIXED = 1")
    enter_now(repository, outcome(passed=6))
    commit_all(repository)
    git(repository, "switch", "-c", "other", "HEAD~")
    assert enter_now(repository, outcome("a")).result.revealed.names == ("a",)


def test_a_fork_of_a_fork_is_the_same_work(repository):
    enter_now(repository, outcome("a"))
    for name in ("first", "second"):
        git(repository, "switch", "-c", name)
    assert enter_now(repository, outcome(passed=6)).result.event == "ko"


@pytest.mark.parametrize(("move", "event"), [("checkout HEAD~", "clean"), ("commit --allow-empty -m Fix", "ko")])
def test_moves_of_a_detached_head(repository, move, event):
    commit_all(repository)
    git(repository, "switch", "--detach")
    enter_now(repository, outcome("a"))
    git(repository, *move.split())
    assert enter_now(repository, outcome(passed=6)).result.event == event


def test_a_bisect_changes_nothing(repository):
    for _ in range(3):
        commit_all(repository)
    enter_now(repository, outcome("a"))
    git(repository, "bisect", "start", "HEAD", "HEAD~3")
    assert enter_now(repository, outcome(passed=6)).result.event == "nothing"
    git(repository, "bisect", "reset")
    assert boss_hp(repository) == [1]


def test_a_rebase_belongs_to_its_branch_and_waits_for_the_tests_to_come(repository):
    names = ["tests/test_a.py::test_x", "tests/test_b.py::test_y"]
    git(repository, "switch", "-c", "feature")
    edit(repository, "BUG = 1")
    commit_all(repository)
    write_tests(repository / "tests/test_b.py", test_y=False)
    commit_all(repository)
    enter_now(repository, outcome(*names, passed=0))
    git(repository, "rebase", "-i", "main", GIT_SEQUENCE_EDITOR="perl -pi -e 's/^pick/edit/ if $. == 1'")
    edit(repository, "BUG = None")
    run = enter_now(repository, outcome(passed=1))
    assert (run.branch, run.result.fixed.names, run.result.vanished.total) == ("feature", (names[0],), 0)
    assert list(known_suite(run).failing) == names[1:]


@pytest.mark.parametrize("move", ["merge feature", "cherry-pick feature"])
def test_a_fix_that_reaches_two_branches_pays_once(repository, move):
    enter_now(repository, outcome("a"))
    git(repository, "switch", "-c", "feature")
    edit(repository, "FIXED = 1")
    commit_all(repository)
    assert enter_now(repository, outcome(passed=6)).result.xp == 60
    git(repository, "switch", "main")
    git(repository, *move.split())
    result = enter_now(repository, outcome(passed=6)).result
    assert (result.fixed.names, result.xp, boss_hp(repository)) == (("a",), 0, [])


@pytest.fixture
def stashed(repository):
    edit(repository, "BUG = 0")
    commit_all(repository)
    edit(repository, "BUG = 11")
    enter_now(repository, outcome("a", "b", passed=4))
    git(repository, "stash")
    return repository


def test_a_stash_tells_what_was_inherited_and_changes_no_fight(stashed):
    run = enter_now(stashed, outcome("b"))
    assert (run.result.aside, run.result.xp, boss_hp(stashed)) == ("stashed", 0, [2])
    assert [test.origin for test in known_suite(run).failing.values()] == ["yours", "inherited"]


def test_a_stash_is_seen_even_from_inside_a_git_hook(stashed, monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    assert enter_now(stashed, outcome(passed=6)).result.aside == "stashed"
    edit(stashed, "BUG = None")
    assert enter_now(stashed, outcome(passed=6)).result.event == "ko"


def test_a_tree_that_git_cannot_list_is_no_stash(stashed):
    edit(stashed, "BUG = None")
    (stashed / ".git/index").write_text("damaged")
    assert enter_now(stashed, outcome(passed=6)).result.event == "ko"


def test_a_branch_that_git_cannot_tell_is_no_switch(repository, monkeypatch):
    enter(repository, outcome("a"))
    (repository / ".git/HEAD").write_text("ref: refs/heads/.invalid\n")  # as with reftable
    monkeypatch.setenv("PATH", "")
    assert enter(repository, outcome(passed=6)).result.event == "ko"


def test_a_run_belongs_to_the_branch_on_which_it_started(repository):
    git(repository, "switch", "-c", "feature")
    slow = run_now(repository, outcome("a"))
    git(repository, "switch", "main")
    assert (enter_run(slow).branch, boss_hp(repository)) == ("feature", [])


def test_a_slow_green_run_that_ends_last_wins_nothing(repository):
    slow = run_now(repository, outcome(passed=6))
    edit(repository, "BUG = 1")
    enter_now(repository, outcome("a"))
    assert (enter_run(slow._replace(finished_at=time.time())).result.aside, boss_hp(repository)) == ("older", [1])


def test_a_run_is_compared_anew_when_another_is_recorded_first(repository):
    first = run_now(repository, outcome("b"))
    late = prepare([run_now(repository, outcome("b"))])
    assert enter_run(first).result.event == "appeared"
    with writing() as db:
        (record,) = recording.enter(db, late)
    assert (record.result.event, record.result.still.names) == ("fought", ("b",))

from clawd_wrap.worktree import ancestry
from clawd_wrap.worktree.position import Location, Position, head_at, locate


def test_a_folder_outside_git_is_its_own_project(folder):
    assert folder.position == Position(Location(folder.top, folder.top))


def test_an_unborn_branch_has_no_commit(folder):
    assert folder.init().position == Position(folder.location, "main")


def test_worktrees_share_the_repository(any_refs):
    other = any_refs.beside("other")
    any_refs.git("worktree", "add", "-qb", "feature/tax", other.top)
    commit = other.commit({"src/tax.py": ""})
    assert locate(f"{other.top}/src") == Location(any_refs.top, other.top)
    assert other.position == Position(other.location, "feature/tax", commit)
    any_refs.git("pack-refs", "--all")
    assert any_refs.position == Position(Location(any_refs.top, any_refs.top), "main", other.git("rev-parse", "main"))


def test_the_files_tell_without_git(repo, monkeypatch):
    commit = repo.git("rev-parse", "HEAD")
    monkeypatch.setenv("PATH", "")
    assert (head_at(repo.location).branch, repo.position.commit) == ("main", commit)


def test_a_rebase_belongs_to_its_branch(any_refs):
    any_refs.git("branch", "rates")
    base = any_refs.commit({"shop.py": "TAX = 3\n"})
    any_refs.git("switch", "-q", "rates")
    any_refs.commit({"shop.py": "TAX = 4\n"})
    for backend in ("--merge", "--apply"):
        any_refs.git("rebase", backend, "main", check=False)
        assert any_refs.position == Position(any_refs.location, "rates", base, rebasing=True)
        any_refs.git("rebase", "--abort")


def test_a_detached_head_has_a_branch_only_in_ci_and_never_in_a_bisect(any_refs, monkeypatch):
    middle, last = any_refs.commit(), any_refs.commit()
    any_refs.git("switch", "-q", "--detach")
    assert any_refs.position == Position(any_refs.location, None, last, detached=True)
    monkeypatch.setenv("GITHUB_HEAD_REF", "feature")
    assert any_refs.position == Position(any_refs.location, "feature", last)
    any_refs.git("bisect", "start", "HEAD", "HEAD~2")
    assert any_refs.position == Position(any_refs.location, None, middle, detached=True, bisecting=True)


def test_ancestry(repo, monkeypatch):
    first, fork = repo.position.commit, repo.commit()
    ahead = repo.commit({"main.py": ""})
    repo.git("switch", "-qc", "work", fork)
    tip = repo.commit({"work.py": ""})
    assert ancestry.nearest_ancestor(repo.top, tip, {first, fork, ahead, "0" * 40}) == fork
    assert ancestry.nearest_ancestor(repo.top, tip, {ahead}) is None
    assert ancestry.merge_base(repo.top, tip, ahead) == ancestry.fork_point(repo.top, tip) == fork
    assert ancestry.merge_base(repo.top, tip, "0" * 40) is None
    assert ancestry.branch_tips(repo.top) == {"main": ahead, "work": tip}
    assert ancestry.base_branch(repo.top) == "main"
    clone = repo.beside("clone")
    repo.git("clone", "-q", ".", clone.top)
    assert ancestry.base_branch(clone.top) == "work"
    monkeypatch.setenv("GITHUB_BASE_REF", "release")
    assert (ancestry.base_branch(repo.top), ancestry.fork_point(repo.top, tip)) == ("release", None)

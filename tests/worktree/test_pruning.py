import fcntl
import os

from clawd_wrap.worktree import pruning
from clawd_wrap.worktree.contents import list_files
from clawd_wrap.worktree.object_store import disk_usage, locked, project_folder, snapshots_folder
from clawd_wrap.worktree.pruning import forget, prune, prune_is_due


def edited(repo, text):
    repo.write({"shop.py": text})
    return repo.snapshot()


def test_pruning_leaves_what_is_kept_and_the_latest(repo):
    kept, dropped, latest = (edited(repo, text) for text in ("kept", "dropped", "latest"))
    (project_folder(repo.top) / "in-use" / str(os.getpid())).unlink()
    assert prune(repo.top, [kept, "1" * 40, "2" * 64])
    assert list_files(repo.location, dropped) is None
    assert repo.files(kept) == {"shop.py": "kept"}
    assert prune(repo.top, [])
    assert list_files(repo.location, kept) is None
    repo.write({"shop.py": "later"})
    assert repo.files(latest) == {"shop.py": "latest"}


def test_pruning_spares_a_run_under_way(repo):
    running, notes = edited(repo, "running"), project_folder(repo.top) / "in-use"
    os.utime((notes / str(os.getpid())).rename(notes / str(os.getppid())), (0, 0))
    edited(repo, "latest")
    with locked(project_folder(repo.top), fcntl.LOCK_SH):
        assert not prune(repo.top, [])
    assert prune(repo.top, [])
    assert repo.files(running) == {"shop.py": "running"}


def test_pruning_is_due_after_much_was_added_or_a_day(repo):
    assert not prune_is_due(repo.top)
    repo.write({name: os.urandom(1_100_000) for name in "ab"})
    repo.snapshot()
    assert prune_is_due(repo.top)
    prune(repo.top, [])
    assert not prune_is_due(repo.top)
    os.utime(project_folder(repo.top) / "sha1/objects/pack", (0, 0))
    assert prune_is_due(repo.top)


def test_past_the_limit_the_longest_unused_project_goes(repo, monkeypatch):
    other = repo.beside("other")
    edited(other, "old")
    os.utime(project_folder(other.top) / "indexes", (0, 0))
    snapshot = repo.snapshot()
    monkeypatch.setattr(pruning, "SIZE_LIMIT", disk_usage(snapshots_folder()))
    prune(repo.top, [snapshot])
    assert list(snapshots_folder().iterdir()) == [project_folder(repo.top)]


def test_the_users_own_folders_beside_the_snapshots_stay(repo, monkeypatch):
    snapshot, own = repo.snapshot(), snapshots_folder() / "mine" / "indexes"
    own.mkdir(parents=True)
    (own / "file").write_text("mine")
    os.utime(own, (0, 0))
    monkeypatch.setattr(pruning, "SIZE_LIMIT", 0)
    pruning.forget_others([repo.top], idle_since=1)
    assert prune(repo.top, [snapshot]) and (own / "file").exists()


def test_forgetting_removes_one_project(repo):
    other = repo.beside("other")
    edited(other, "stays")
    gone = edited(repo, "goes")
    forget(repo.top)
    forget(repo.top)
    assert list(snapshots_folder().iterdir()) == [project_folder(other.top)]
    assert list_files(repo.location, gone) is None

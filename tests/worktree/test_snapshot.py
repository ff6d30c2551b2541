import os
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from clawd_wrap.worktree import git, private_index, project_files
from clawd_wrap.worktree.changes import changed_paths, uncommitted_paths
from clawd_wrap.worktree.object_store import disk_usage, index_path, snapshots_folder
from clawd_wrap.worktree.pruning import prune
from clawd_wrap.worktree.scratch.copy import ScratchCopy
from clawd_wrap.worktree.scratch.tree import Tree
from clawd_wrap.worktree.snapshot import BackgroundSnapshot, snapshot_since, take_snapshot, written_since
from clawd_wrap.worktree.stash import edits_are_stashed

SHOP = {"shop.py": "TAX = 2\n"}
MANY = {f"lib/m{number}.py": f"N = {number}\n" for number in range(40)}


def everything_in(folder):
    paths = [folder, *folder.rglob("*")]
    return {
        path: (path.lstat().st_mtime_ns, path.lstat().st_ctime_ns, path.is_file() and path.read_bytes())
        for path in paths
    }


def plain(folder):
    folder.init().commit(SHOP | MANY)
    return folder


def sha256(folder):
    folder.init("--object-format=sha256").commit(SHOP | MANY)
    return folder


def reftable(folder):
    folder.init("--ref-format=reftable").commit(SHOP | MANY)
    return folder


def packed(folder):
    plain(folder).git("gc", "-q")
    return folder


def split_index(folder):
    plain(folder).git("config", "core.splitIndex", "true")
    folder.git("update-index", "--split-index")
    return folder


def worktree(folder):
    split_index(folder).git("worktree", "add", "-q", "../linked")
    return folder.beside("linked")


def shallow(folder):
    plain(folder).commit()
    folder.git("clone", "-q", "--depth=1", folder.path.as_uri(), "../shallow")
    return folder.beside("shallow")


def sparse(folder, *options):
    plain(folder).commit({"far/away.py": "", "far/off/too.py": ""})
    folder.git("sparse-checkout", "set", "--cone", *options, "lib")
    folder.write({"far/__pycache__/away.pyc": ""})
    return folder


def sparse_index(folder):
    return sparse(folder, "--sparse-index")


def submodule(folder):
    library = folder.beside("library").init()
    library.commit({name.removeprefix("lib/"): text for name, text in MANY.items()})
    folder.init().git("submodule", "add", "-q", "../library", "lib")
    (folder.path / ".gitmodules").unlink()
    folder.commit(SHOP)
    return folder


KINDS = [plain, sha256, packed, split_index, worktree, shallow, sparse, sparse_index, submodule]


@pytest.mark.parametrize(("kind", "new"), [*((k, False) for k in KINDS), (reftable, True), (sparse_index, True)])
def test_a_snapshot_holds_the_files_and_leaves_the_repository_untouched(kind, new, folder, home, request):
    if new:
        request.getfixturevalue("new_git")
    repo = kind(folder)
    alarm = home / "alarm"
    alarm.write_text(f"#!/bin/sh\ntouch {home}/ran\ncat\n")
    alarm.chmod(0o755)
    (home / "post-index-change").symlink_to(alarm)
    (home / ".gitconfig").write_text(
        f'[core]\nhooksPath={home}\nfsmonitor={alarm}\n[filter "x"]\nclean={alarm}\nsmudge={alarm}'
    )
    edits = {".gitattributes": "* filter=x\n", "lib/m1.py": "N = 0\n", "lib/new.py": "new\n"}
    before = everything_in(git_folder := Path(repo.location.repository, ".git"))
    clean = repo.snapshot()
    repo.write(edits)
    edited = repo.snapshot()
    assert repo.files(clean) == SHOP | MANY
    assert repo.files(edited) == SHOP | MANY | edits
    assert changed_paths(repo.location, clean, edited) == sorted(edits)
    assert uncommitted_paths(repo.location, repo.position.commit, edited) == sorted(edits)
    assert not edits_are_stashed(repo.position, edited, clean, 0)
    ScratchCopy(repo.beside("copy").top, Tree.load(repo.location, edited), [])
    assert prune(repo.location.repository, [clean])
    assert everything_in(git_folder) == before
    assert not (home / "ran").exists()


def test_a_folder_outside_git(folder):
    files = SHOP | {".gitignore": "*.o\n"}
    folder.write(files | {"shop.o": "", "node_modules/a.js": "", "env/pyvenv.cfg": "home", "env/lib/a.py": ""})
    assert folder.files() == files
    assert not (folder.path / ".git").exists()


def test_committing_changes_no_snapshot(repo):
    repo.git("config", "filter.shout.clean", "tr a-z A-Z")
    files = {
        ".gitattributes": "*.py text=auto\n*.env filter=shout\n",
        "dos.py": "a\r\nb\r\n",
        "a.env": "quiet\n",
    } | MANY
    repo.write(files)
    before = repo.snapshot()
    commit = repo.commit()
    assert repo.snapshot() == before
    shutil.rmtree(snapshots_folder())
    assert repo.snapshot() == before
    assert repo.files(before) == SHOP | files
    assert uncommitted_paths(repo.location, commit, before) == ["a.env"]


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_git_overlooks_counts(repo, flag):
    repo.git("update-index", flag, "shop.py")
    repo.snapshot()
    repo.write({"shop.py": "TAX = 3\n"})
    assert repo.files() == {"shop.py": "TAX = 3\n"}


def test_odd_names_links_and_changes_of_kind(repo):
    odd = dict.fromkeys(["new\nline", "tab\tbed", "-x", ":(top)*", 'é "q"\\', "? x", "a blob", "b\udcff"], "odd")
    repo.commit(odd | {"was/folder": "1", "was-file": "2", "linked/file": "3", "pipe": "4"})
    repo.snapshot()
    for name in ("was", "linked"):
        shutil.rmtree(repo.path / name)
    for name in ("was-file", "pipe"):
        (repo.path / name).unlink()
    os.mkfifo(repo.path / "pipe")
    repo.write(now := {"git~1": "0", "was": "5", "was-file/file": "6"})
    (repo.path / "linked").symlink_to("was-file")
    assert repo.files() == SHOP | odd | now | {"linked": "was-file"}


def test_what_is_ignored_counts_only_if_tracked(repo):
    repo.commit({"kept.tmp": "1", "target/kept.py": "2"})
    repo.write({"loose.tmp": "3", "target/built": "4"})
    assert "loose.tmp" in repo.files()
    repo.write({".git/info/exclude": "*.tmp\n"})
    assert repo.files().keys() == {"shop.py", "kept.tmp", "target/kept.py"}


def test_a_worktree_and_our_own_folder_within_are_left_out(repo, monkeypatch):
    monkeypatch.setenv("CLAWD_HOME", f"{repo.top}/state")
    before = repo.snapshot()
    repo.git("worktree", "add", "-q", ".worktrees/next")
    assert repo.snapshot() == before


def test_what_a_run_leaves_behind_is_left_out(repo):
    repo.commit({"results.json": "[]", "expected.json": "1"})
    before, start = repo.snapshot(), repo.now()
    repo.write({"junit.xml": "<a/>", "results.json": "[1]", ".coverage.7": "x", "a/__pycache__/a.pyc": "x"})
    assert repo.snapshot([(start, time.time())]) == before
    repo.write({"expected.json": "2", "new.py": "x"})
    times = [(start, repo.now())]
    repo.write({"data.json": "{}", "out.txt": ""})
    assert changed_paths(repo.location, before, repo.snapshot(times)) == ["data.json", "expected.json", "new.py"]


def test_files_that_the_repository_has_and_large_ones_are_not_copied(repo):
    repo.commit({f"{number}.bin": os.urandom(100_000) for number in range(10)})
    repo.write({"large": os.urandom(3 << 20)})
    before = repo.snapshot()
    assert disk_usage(snapshots_folder()) < 200_000
    assert repo.files(before)["large"]
    repo.write({"large": os.urandom(3 << 20)})
    assert changed_paths(repo.location, before, repo.snapshot()) == ["large"]
    assert repo.files(before)["large"] is None


def test_only_the_owner_can_read_them(repo):
    repo.write({"new.py": "secret"})
    prune(repo.location.repository, [repo.snapshot()])
    repo.write({"new.py": "secrets"})
    repo.snapshot()
    assert [path for path in (snapshots_folder(), *snapshots_folder().rglob("*")) if path.stat().st_mode & 0o77] == []


def test_variables_of_a_git_hook_are_not_passed_on(repo, monkeypatch, tmp_path):
    for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_TRACE"):
        monkeypatch.setenv(name, str(tmp_path / "elsewhere"))
    assert repo.files() == SHOP
    assert not (tmp_path / "elsewhere").exists()


def test_runs_at_once_agree(repo):
    repo.write(MANY)
    with ThreadPoolExecutor() as pool:
        (snapshot,) = set(pool.map(lambda _: repo.snapshot(), range(4)))
    assert repo.files(snapshot) == SHOP | MANY


def test_a_damaged_index_is_rebuilt(repo):
    before = repo.snapshot()
    index_path(repo.location).write_bytes(b"\0" * 100)
    assert repo.snapshot() == before


def test_an_edit_after_the_start_makes_it_unknown(repo):
    start = repo.now()
    repo.write({"shop.py": "TAX = 3\n"})
    background = BackgroundSnapshot(repo.location, start)
    assert (background.result(60), background.problem) == (None, "files changed after the run began")
    assert repo.files(BackgroundSnapshot(repo.location, time.time()).result(60)) == {"shop.py": "TAX = 3\n"}


def test_a_lock_file_that_the_run_writes_costs_no_snapshot(repo):
    repo.commit({"go.sum": "old"})
    started_at = repo.now()
    repo.write({"Cargo.lock": "new", "go.sum": "newer"})
    assert sorted(repo.files(snapshot_since(repo.location, started_at, seconds=60) or "none")) == ["go.sum", "shop.py"]


def test_an_edit_while_git_reads_makes_it_unknown(repo, monkeypatch):
    def edit_after(*arguments, run=git.output, **options):
        result = run(*arguments, **options)
        if "--add" in arguments:
            repo.now()
            repo.write({"shop.py": "TAX = 3\n"})
        return result

    with monkeypatch.context() as patch:
        patch.setattr(git, "output", edit_after)
        assert take_snapshot(repo.location, seconds=60) is None
    assert repo.files() == {"shop.py": "TAX = 3\n"}


def test_a_run_seen_afterwards(repo):
    repo.commit({"old.py": ""})
    before, start = repo.snapshot(), repo.now()
    repo.write({"junit.xml": "<a/>", "__pycache__/shop.pyc": "x"})
    assert snapshot_since(repo.location, start, seconds=60) == before
    times = [(start, start := repo.now())]
    (repo.path / "old.py").unlink()
    assert snapshot_since(repo.location, start, times, seconds=60) is None
    assert snapshot_since(repo.location, start, times, seconds=60) is None  # the index no longer has it
    start = repo.now()
    repo.write({"shop.py": "TAX = 3\n"})
    repo.snapshot()
    assert snapshot_since(repo.location, start, times, seconds=60) is None
    assert written_since(repo.location, start, seconds=60) == {"shop.py"}


def test_a_runs_cache_does_not_make_an_earlier_removal_look_late(repo):
    repo.commit({"old.py": ""})
    (repo.path / "old.py").unlink()
    start = repo.now()
    repo.write({"__pycache__/shop.pyc": "x"})
    assert repo.files(snapshot_since(repo.location, start, seconds=60) or "none") == SHOP


def test_a_small_project_is_waited_for(repo, monkeypatch):
    monkeypatch.setattr("clawd_wrap.worktree.snapshot._PATIENCE_IF_SMALL", 60)
    assert repo.files(BackgroundSnapshot(repo.location, time.time()).result(0) or "none") == SHOP


def test_many_untracked_files_are_not_waited_for(repo, monkeypatch):
    repo.write(MANY)
    ended = threading.Event()
    monkeypatch.setattr("clawd_wrap.worktree.snapshot._PATIENCE_IF_SMALL", 3600)
    monkeypatch.setattr("clawd_wrap.worktree.snapshot._SMALL_FILES", 10)
    monkeypatch.setattr("clawd_wrap.worktree.snapshot.warm_up", lambda _: None)
    monkeypatch.setattr(private_index.PrivateIndex, "update", lambda *_: ended.wait() and set())
    background = BackgroundSnapshot(repo.location, time.time())
    assert (background.result(0), background.problem) == (None, "it took too long")
    ended.set()
    background.result(60)


def test_a_slow_snapshot_is_finished_by_another_process(repo, monkeypatch):
    repo.snapshot()
    index_path(repo.location).unlink()
    ended = threading.Event()
    monkeypatch.setattr("clawd_wrap.worktree.snapshot.snapshot_or_error", lambda *_: ended.wait())
    monkeypatch.setattr("clawd_wrap.worktree.snapshot._SMALL_INDEX_BYTES", 0)
    assert BackgroundSnapshot(repo.location, time.time()).result(0) is None
    ended.set()
    deadline = time.monotonic() + 60
    while not index_path(repo.location).exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("name", "value", "problem"), [("PATH", "", "git"), ("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1", "dubious ownership")]
)
def test_without_git_or_its_consent_it_is_unknown(repo, monkeypatch, name, value, problem):
    monkeypatch.setenv(name, value)
    background = BackgroundSnapshot(repo.location, time.time())
    assert background.result(60) is None
    assert problem in background.problem


@pytest.mark.parametrize(
    ("module", "limit", "in_git"),
    [
        (project_files, "FILE_LIMIT", True),
        (project_files, "FILE_LIMIT_OUTSIDE_GIT", False),
        (private_index, "READ_LIMIT", True),
        (private_index, "SIZE_LIMIT", True),
    ],
)
def test_past_a_limit_it_is_unknown(folder, monkeypatch, module, limit, in_git):
    (folder.init() if in_git else folder).write(MANY | {"data": "x" * 300_000})
    monkeypatch.setattr(module, limit, 10)
    with pytest.raises(OSError, match="over"):
        folder.snapshot()

import pytest

from clawd_wrap.worktree.changes import Hunk, changed_paths, hunks
from clawd_wrap.worktree.contents import list_files, read_files
from clawd_wrap.worktree.scratch.tree import Tree


def test_reading_tells_absent_from_empty(repo):
    commit = repo.commit({"src/empty.py": ""})
    for name in (commit, repo.snapshot()):
        found = read_files(repo.location, name, ["shop.py", "src/empty.py", "src", "no such blob"])
        assert found == {"shop.py": b"TAX = 2\n", "src/empty.py": b""}


@pytest.mark.parametrize("name", ["1" * 40, "--help", ""])
def test_a_snapshot_that_is_not_there_is_unknown(repo, name):
    snapshot = repo.snapshot()
    assert list_files(repo.location, name) is None
    assert read_files(repo.location, name, ["shop.py"]) is None
    assert changed_paths(repo.location, snapshot, name) is None
    assert hunks(repo.location, name, snapshot, ["shop.py"]) is None


def test_a_borrowed_file_that_gc_took_is_unknown(repo):
    repo.commit({"big.py": "#" * 300_000})
    snapshot = repo.snapshot()
    repo.git("reset", "-q", "--hard", "HEAD~")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert repo.files(snapshot) == {"shop.py": "TAX = 2\n", "big.py": None}
    assert hunks(repo.location, snapshot, repo.snapshot(), ["big.py"]) is None
    with pytest.raises(OSError, match=r"big\.py"):
        Tree.load(repo.location, snapshot).read(["big.py"])


def test_hunks(repo):
    commit = repo.commit({"shop.py": "a\nb\nc\nd\n", "gone.bin": "\0\n\0"})
    repo.write({"shop.py": "a\r\nB\r\nc\r\nd\r\ne\r\n"})
    (repo.path / "gone.bin").unlink()
    assert hunks(repo.location, commit, repo.snapshot(), ["shop.py", "gone.bin"]) == [
        Hunk("shop.py", 2, [b"b\n"], 2, [b"B\r\n"]),
        Hunk("shop.py", 5, [], 5, [b"e\r\n"]),
        Hunk("gone.bin", 1, [b"\0\n", b"\0"], 1, []),
    ]

import os
import time

from clawd_wrap.store import pets, reading
from tests.support.fights import enter, outcome
from tests.support.git import EMAIL, git


def commit(tree, *, days_ago=0, email=EMAIL):
    date = f"{int(time.time() - days_ago * 86400)} +0000"
    git(tree, "add", ".")
    dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
    git(tree, "commit", "-q", "--allow-empty", "-m", os.urandom(4).hex(), GIT_AUTHOR_EMAIL=email, **dates)
    return git(tree, "rev-parse", "HEAD")


def run_tests(tree, *, failing=(), **fields):
    return enter(tree, outcome(*failing, passed=9, **fields), at=time.time())


def pet():
    with reading() as db:
        return pets.focused(db, pets.EVERYWHERE)


def xp():
    return found.xp if (found := pet()) else 0


def snapshot(tree):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in (tree, *tree.rglob("*"))}


def give_away(tree, monkeypatch):
    """Only root can really change an owner."""
    if os.geteuid() == 0:
        os.chown(tree, 12345, 12345)
    else:
        monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")

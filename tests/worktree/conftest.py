import os
import subprocess
import time
from pathlib import Path

import pytest

from clawd_wrap.worktree.contents import list_files, read_files
from clawd_wrap.worktree.position import locate, position_at
from clawd_wrap.worktree.snapshot import snapshot_or_error
from tests.support.programs import need

SETTINGS = ("user.name=Dev", "user.email=dev@example.test", "protocol.file.allow=always", "maintenance.auto=false")


class Folder:
    """A project, and what a user does in it."""

    def __init__(self, path):
        path.mkdir(parents=True, exist_ok=True)
        self.path, self.top = path, str(path)

    def beside(self, name):
        return Folder(self.path.parent / name)

    def git(self, *arguments, check=True):
        options = [word for setting in SETTINGS for word in ("-c", setting)]
        done = subprocess.run(["git", *options, *arguments], cwd=self.path, check=check, capture_output=True)
        return os.fsdecode(done.stdout).strip()

    def init(self, *options):
        self.git("init", "-qb", "main", *options)
        return self

    def write(self, files):
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(os.fsencode(content))

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-qm", "work", "--allow-empty")
        return self.git("rev-parse", "HEAD")

    def now(self):
        """A moment that lies between two ticks of the clock that stamps files."""
        moment, probe = time.time(), self.path.parent / "clock"
        while probe.touch() or probe.stat().st_ctime <= moment:
            time.sleep(0.001)
        return moment

    @property
    def location(self):
        return locate(self.top)

    @property
    def position(self):
        return position_at(self.location)

    def snapshot(self, run_times=()):
        return snapshot_or_error(self.location, time.time(), run_times, 60)

    def files(self, snapshot=None):
        snapshot = snapshot or self.snapshot()
        found = read_files(self.location, snapshot, list_files(self.location, snapshot))
        return {name: content and os.fsdecode(content) for name, content in found.items()}


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path.resolve() / 'the: "shop"')


@pytest.fixture
def repo(folder):
    folder.init().commit({"shop.py": "TAX = 2\n"})
    return folder


@pytest.fixture
def new_git(monkeypatch):
    programs = Path(need("git-with-reftable")).resolve().parent
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture(params=["files", "reftable"])
def any_refs(request, folder):
    """A repository with one commit, in each format of refs."""
    if request.param == "reftable":
        request.getfixturevalue("new_git")
    folder.init(*["--ref-format=reftable"] * (request.param == "reftable")).commit({"shop.py": "TAX = 2\n"})
    return folder

"""A small project with real tests that are quick to run, for `blame` and `verify`."""

import json
import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from clawd_wrap.cli import clawd
from tests.support.git import commit_all, git, init_repository
from tests.support.programs import CLAWD

PYTHON = os.path.realpath(sys.executable)
UNITTEST = (PYTHON, "-B", "-m", "unittest")
CODE = "RATE = 20\n\n\ndef tax(n):\n    return n * RATE // 100\n\n\ndef total(a, b):\n    return a + b\n"
TESTS = """\
import os
import unittest

import shop


class Shop(unittest.TestCase):
    def test_tax(self):
        with open(os.path.expanduser("~/runs"), "a") as runs:
            runs.write(".")
        self.assertEqual(shop.tax(100), 20)

    def test_total(self):
        self.assertEqual(shop.total(1, 2), 3)
"""


class Shop:
    def __init__(self, path):
        self.path = init_repository(path)
        self.write({"shop.py": CODE, "test_shop.py": TESTS})

    def write(self, files):
        for name, text in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.path / name).read_text()
        assert old in text
        self.write({name: text.replace(old, new)})

    def git(self, *arguments):
        return git(self.path, *arguments)

    def commit(self, files=None):
        self.write(files or {})
        commit_all(self.path)
        return self.git("rev-parse", "HEAD")

    def run(self, **variables):
        argv = [CLAWD, "run", "--", *UNITTEST]
        return subprocess.run(argv, cwd=self.path, env=os.environ | variables, capture_output=True).returncode

    def ask(self, *arguments):
        return json.loads(CliRunner().invoke(clawd, [*arguments, "--json"], catch_exceptions=False).stdout)

    @property
    def runs(self):
        """How often test_tax has run."""
        return (Path.home() / "runs").stat().st_size

    def everything(self):
        """With git's own files."""
        return {path: (path.lstat().st_ctime_ns, path.lstat().st_size) for path in self.path.rglob("*")}

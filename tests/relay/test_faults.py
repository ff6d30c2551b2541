"""Whatever is wrong on our side costs one line after the output, with the real recorder and store."""

import contextlib
import resource
import sqlite3
import subprocess
from pathlib import Path

import pytest

from clawd_wrap.base import faults
from clawd_wrap.base.folders import config_path
from clawd_wrap.store.connection import store_path
from tests.relay.helpers import run
from tests.support.programs import CLAWD

OUTPUT = "FAILED test_a.py::test_a - assert 0\n===== 1 failed, 2 passed in 0.01s =====\n"


def red_run(**options):
    """The lines that the wrapper added to a run that was otherwise untouched."""
    Path("pytest").write_text(f"#!/bin/sh\nprintf '{OUTPUT}'; exit 1\n")
    Path("pytest").chmod(0o755)
    status, output, _ = run([CLAWD, "run", "--", "./pytest"], stderr=subprocess.STDOUT, **options)
    assert (status, output.decode()[: len(OUTPUT)]) == (1, OUTPUT)
    return output.decode()[len(OUTPUT) :].splitlines()


def assert_one_logged_line(word):
    [line] = red_run()
    assert line.startswith("clawd: ")
    assert word in line
    assert word in Path(faults.log_path()).read_text()


@pytest.fixture
def store():
    assert red_run() == []
    return Path(store_path())


def test_a_locked_store(store):
    with contextlib.closing(sqlite3.connect(store)) as db:
        db.execute("BEGIN EXCLUSIVE")
        assert_one_logged_line("locked")


def test_a_damaged_store_is_set_aside(store):
    store.write_bytes(b"rubbish" * 1000)
    assert_one_logged_line("damaged")
    assert [path.read_bytes() for path in store.parent.glob("*.damaged-*")] == [b"rubbish" * 1000]


def test_a_newer_store_is_left_untouched(store):
    with contextlib.closing(sqlite3.connect(store)) as db:
        db.execute("PRAGMA user_version = 9999")
    before = store.read_bytes()
    assert_one_logged_line("newer")
    assert store.read_bytes() == before


def test_a_full_disk(store):
    [line] = red_run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    assert line.startswith("clawd: ")


def test_a_home_that_cannot_be_made(monkeypatch):
    monkeypatch.setenv("CLAWD_HOME", "/dev/null/clawd")
    [line] = red_run()
    assert "/dev/null/clawd" in line


def test_a_bad_config_file(store):
    Path(config_path("config.toml")).write_text("name = = 3")
    assert_one_logged_line("config.toml")


def test_a_plugin_that_raises(store, tmp_path, monkeypatch):
    (tmp_path / "broken.py").write_text("1 / 0")
    (tmp_path / "broken-1.dist-info").mkdir()
    (tmp_path / "broken-1.dist-info/METADATA").write_text("Name: broken\nVersion: 1\n")
    (tmp_path / "broken-1.dist-info/entry_points.txt").write_text("[clawd]\nbroken = broken\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert_one_logged_line("ZeroDivisionError")

import os
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path

import pytest

from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.store import StoreError, documents, pets, pruning, reading, revision_path, runs, schema, suites, writing
from clawd_wrap.store.connection import store_path
from tests.support.fights import enter, outcome


def test_the_version_is_the_last_migrations():
    assert [int(name[:4]) for name in sorted(os.listdir(schema.MIGRATIONS))] == list(range(1, schema.VERSION + 1))


def test_reading_creates_nothing():
    with reading() as db:
        assert pets.every(db) == []
    assert not os.path.exists(store_path())


def test_a_run_comes_back_as_it_went_in(project):
    result = outcome(Failure("'); DROP TABLE runs; --\udcff", "a.py", 3, "unit"))
    entered = enter(project, result, selection=Selection(("x",), ("-k=y",)), argv=("pytest", "\udcff"))
    with reading() as db:
        assert list(runs.latest(db, str(project))) == [entered]
    assert os.stat(store_path()).st_mode & 0o777 == 0o600


def test_a_failed_transaction_leaves_nothing():
    with pytest.raises(ZeroDivisionError), writing() as db:
        documents.put(db, "note", "", 1)
        raise ZeroDivisionError
    with reading() as db:
        assert documents.get(db, "note") is None


def test_the_revision_changes_with_each_write():
    seen = set()
    for number in range(3):
        with writing() as db:
            documents.put(db, "note", "", number)
        seen.add(Path(revision_path()).read_text())
    assert len(seen) == 3


def test_a_later_migration_runs_once_and_keeps_the_data(project, tmp_path, monkeypatch):
    enter(project, outcome("a"))
    later = tmp_path / "migrations"
    later.mkdir()
    for number in range(1, schema.VERSION + 1):
        (later / f"{number:04}_old.sql").write_text("this must not run again")
    (later / f"{schema.VERSION + 1:04}_next.sql").write_text("ALTER TABLE runs ADD COLUMN note TEXT;\n")
    monkeypatch.setattr(schema, "MIGRATIONS", str(later))
    monkeypatch.setattr(schema, "VERSION", schema.VERSION + 1)
    for _ in range(2):
        with reading() as db:
            assert db.execute("SELECT boss, note FROM runs").fetchall() == [("PYTEST", None)]


def test_a_newer_store_is_left_untouched(project):
    enter(project, outcome("a"))
    with closing(sqlite3.connect(store_path())) as db:
        db.execute("PRAGMA user_version = 99")
    before = Path(store_path()).read_bytes()
    with pytest.raises(StoreError, match="newer clawd"):
        enter(project, outcome())
    assert Path(store_path()).read_bytes() == before


@pytest.mark.parametrize("kept", [0, 4096])
def test_a_damaged_store_is_set_aside(project, clawd, kept):
    enter(project, outcome("a"))
    path = Path(store_path())
    damaged = path.read_bytes()[:kept].ljust(path.stat().st_size, b"\xa5")
    path.write_bytes(damaged)
    assert "damaged" in clawd("pet").stderr
    assert [aside.read_bytes() for aside in path.parent.glob("clawd.db.damaged-*")] == [damaged]
    assert enter(project, outcome("a")).result.event == "appeared"


def test_pruning_keeps_the_newest_runs_and_the_pet(project, monkeypatch):
    monkeypatch.setattr(pruning, "RUNS_KEPT", 10)
    with writing() as db:
        documents.put(db, "note", "", 1, lapses_at=5)
    for _ in range(25):
        enter(project, outcome("a"))
        enter(project, outcome(passed=6))
    with reading() as db:
        assert [run.id for run in runs.latest(db, str(project))] == list(range(50, 40, -1))
        assert (pets.every(db)[0].kos, documents.get(db, "note")) == (25, None)


def test_projects_that_take_turns_are_all_pruned(tmp_path, monkeypatch):
    monkeypatch.setattr(pruning, "RUNS_KEPT", 10)
    folders = [tmp_path / "one", tmp_path / "two"]
    for folder in folders * 25:
        enter(folder, outcome())
    with reading() as db:
        assert [len(list(runs.latest(db, str(folder)))) for folder in folders] == [10, 10]


def test_an_abandoned_project_keeps_only_its_failing_tests(tmp_path, monkeypatch):
    monkeypatch.setattr(pruning, "RUNS_KEPT_IN_ALL", 10)
    red, green, busy = (str(tmp_path / name) for name in ("red", "green", "busy"))
    enter(red, outcome("a"))
    for folder in [green, *[busy] * 48]:
        enter(folder, outcome())
    with reading() as db:
        left = [(len(list(runs.latest(db, each))), len(suites.keys_in(db, each))) for each in (red, green, busy)]
    assert left == [(0, 1), (0, 0), (10, 1)]


def test_a_name_is_stored_once(project):
    names = [f"tests/test_{number // 50}.py::test_{uuid.UUID(int=number * 7**40 % 2**128)}" for number in range(10_000)]
    run = enter(project, outcome(*names))
    first = os.path.getsize(store_path())
    with writing() as db:
        for _ in range(3):
            runs.add(db, run._replace(id=0))
    assert first + 13 * (os.path.getsize(store_path()) - first) < 20_000_000  # forty runs

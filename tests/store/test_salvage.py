import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from clawd_wrap.pet.feeding import resident
from clawd_wrap.store import StoreRebuiltError, documents, pets, reading, runs, writing
from clawd_wrap.store.connection import check, store_path
from tests.support.fights import enter, outcome

PAGE = 4096


@pytest.fixture(autouse=True)
def filled(project):
    run = enter(project, outcome("a"))
    with writing() as db:
        for number in range(2, 41):
            runs.add(db, run._replace(command=f"run-{number}-", id=0))
        documents.put(db, "project rules", "p", [["Keep the old API", False]])


def overwrite(offset, data):
    with open(store_path(), "r+b") as file:
        file.seek(offset)
        file.write(data)


def wipe_page_holding(text):
    overwrite(Path(store_path()).read_bytes().rindex(text) // PAGE * PAGE, bytes(PAGE))


def contents(project):
    with reading() as db:
        return (
            len(pets.every(db)),
            bool(documents.get(db, "project rules", "p")),
            len(list(runs.latest(db, str(project)))),
        )


def test_a_lost_page_costs_only_its_rows(project, capfd):
    wipe_page_holding(b"run-20-")
    with pytest.raises(StoreRebuiltError):
        contents(project)
    pet, rule, kept = contents(project)
    assert (pet, rule) == (1, True) and 34 <= kept < 40
    assert f"lost: part of the run history ({kept} records were saved)" in capfd.readouterr().err


def test_a_lost_table_keeps_its_count(project):
    with closing(sqlite3.connect(store_path())) as db:
        (root,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'runs'").fetchone()
    overwrite((root - 1) * PAGE, bytes(PAGE))
    assert "lost: all run history" in check()
    assert (contents(project), enter(project, outcome()).id, check()) == ((1, True, 0), 41, None)


def test_a_lost_header_costs_nothing(project):
    overwrite(0, bytes(PAGE))
    assert contents(project) == (1, True, 40)


def test_a_store_that_was_cut_short(project):
    os.truncate(store_path(), os.path.getsize(store_path()) - 2 * PAGE)
    assert "part of the run history" in check()
    pet, rule, kept = contents(project)
    assert (pet, rule) == (1, True) and 25 < kept < 40


def test_a_garbled_pet_makes_way_for_an_egg(project):
    overwrite(Path(store_path()).read_bytes().index(b'{"seed"'), b"\0\0")
    with suppress(StoreRebuiltError):
        contents(project)
    with writing() as db:
        assert resident(db, str(project), 0).form == "egg"
    assert contents(project) == (1, True, 40)


def test_an_emptied_store_is_told_once(project, capfd):
    os.truncate(store_path(), 0)
    assert contents(project) == (0, False, 0)
    assert "found empty" in capfd.readouterr().err
    assert check() is None


def test_the_run_that_meets_the_damage_is_recorded(project, clawd):
    wipe_page_holding(b"run-40-")
    done = clawd("run", "--runner", "pytest", "--", "echo", "7 passed in 0.01s")
    assert "run history" in done.stderr
    assert "7 passed" in clawd("last").stdout

"""A store and an export of each released format open, whole. The fixtures are never written again."""

import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from clawd_wrap.agents.referee import rules, turns
from clawd_wrap.ledger.export import export, take_in
from clawd_wrap.ledger.history import fights_of
from clawd_wrap.ledger.last import last_run
from clawd_wrap.pet.feeding import new_commits
from clawd_wrap.store import bosses, pets, reading, runs, schema, writing
from clawd_wrap.store.connection import store_path
from tests.support.fights import enter, outcome
from tests.support.git import commit_all, git

FIXTURES = Path(__file__).parent / "fixtures"
WRITTEN_AT = 1_790_000_000
IN_GIT_AT = 1_798_763_300
TAX, FEE = "test_shop.py::test_tax", "test_shop.py::test_fee"


def install(fixture):
    Path(store_path()).parent.mkdir()
    shutil.copy(FIXTURES / fixture, store_path())


@pytest.fixture(params=range(1, schema.VERSION + 1))
def old_store(request):
    install(f"format-{request.param}.db")


def test_everything_is_there(old_store):
    with reading() as db:
        roster = [(pet.seed, pet.name, pet.xp, pet.kos, pet.commits, pet.status) for pet in pets.every(db)]
        history = [(run.boss, run.result.event, run.outcome.failed) for run in runs.latest(db, "/shop")]
        assert [rule.text for rule in rules.in_force(db, "/shop", None)] == ["Never edit the generated client"]
        assert turns.numbered(db, "chat", 1).ended_at == WRITTEN_AT + 9
    assert roster == [(7, "Pip", 420, 0, 0, "retired"), (11, "Zoé", 90, 1, 1, "active")]
    assert history == [("GO", "appeared", 2), ("PYTEST", "appeared", 2), ("PYTEST", "ko", 0), ("PYTEST", "appeared", 2)]


def test_the_fight_goes_on(old_store):
    result = enter("/shop", outcome(passed=3), at=WRITTEN_AT + 5).result
    assert (result.event, result.fixed.names, result.flaky) == ("ko", ("b.py::z",), ("a.py::x",))
    with writing() as db:
        assert new_commits(db, ["a" * 40]) == []


def test_it_can_be_exported(old_store, clawd):
    exported = json.loads(clawd("export").stdout)
    assert (len(exported["pets"]), len(exported["runs"]), len(exported["suites"])) == (2, 4, 2)
    assert {"turn", "project rules", "commit"} <= {kind for kind, *_ in exported["documents"]}


@pytest.fixture(params=["store", "export"])
def shop(project, request):
    """Two real pytest runs on the branch `work`, recorded by the first release. Its folder is spelt /shop."""
    commit_all(project)
    git(project, "switch", "-c", "work")
    if request.param == "export":
        take_in(io.BytesIO((FIXTURES / "export-1.json").read_bytes().replace(b"/shop", bytes(project))), IN_GIT_AT)
        return project
    install("format-1-in-git.db")
    with closing(sqlite3.connect(store_path())) as db, db:
        db.execute("UPDATE runs SET project = ?1, body = replace(body, '/shop', ?1)", [str(project)])
        db.execute("UPDATE suites SET project = ?1, root = ?1", [str(project)])
    return project


def test_old_runs_keep_what_they_had_and_have_no_snapshot(shop):
    with reading() as db:
        run, suite = last_run(db, str(shop))
    assert (run.result.fixed.names, run.result.still.names, run.result.xp) == ((TAX,), (FEE,), 5)
    assert (run.snapshot, run.commit, run.outcome.failures[0].line, list(suite.failing)) == (None, None, 5, [FEE])


def test_a_fight_under_way_moves_to_its_branch(shop):
    for branch, hp in (("main", []), ("work", [(1, 2)])):
        git(shop, "switch", branch)
        with reading() as db:
            assert [(boss.hp, boss.max_hp) for boss in bosses.in_project(db, str(shop))] == hp
    assert enter(shop, outcome(passed=3), at=IN_GIT_AT).result.xp == 70
    with reading() as db:
        assert [(fight.hp, fight.ending) for fight in fights_of(runs.latest(db, str(shop)))] == [([2, 1, 0], "ko")]


def test_old_secrets_are_masked(shop):
    with reading() as db:
        assert list(runs.latest(db, str(shop)))[-1].command == "pytest -q --password=[redacted]"
    assert b"hunter22" not in export()[0]


def test_a_later_runs_result_loses_the_secret_of_an_earlier_command(project):
    old = (FIXTURES / "export-1.json").read_bytes().replace(b"test_fee", b"test_fee[hunter22]")
    take_in(io.BytesIO(old), IN_GIT_AT)
    assert b"test_fee[[redacted]]" in export()[0] and b"hunter22" not in export()[0]

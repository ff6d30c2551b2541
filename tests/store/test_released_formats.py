"""A store of each released format opens, whole. The fixtures are never written again."""

import json
import shutil
from pathlib import Path

import pytest

from clawd_wrap.agents.referee import rules, turns
from clawd_wrap.pet.feeding import new_commits
from clawd_wrap.store import pets, reading, runs, schema, writing
from clawd_wrap.store.connection import store_path
from tests.support.fights import enter, outcome

WRITTEN_AT = 1_790_000_000


@pytest.fixture(params=range(1, schema.VERSION + 1), autouse=True)
def old_store(request):
    Path(store_path()).parent.mkdir()
    shutil.copy(Path(__file__).parent / f"fixtures/format-{request.param}.db", store_path())


def test_everything_is_there():
    with reading() as db:
        roster = [(pet.seed, pet.name, pet.xp, pet.kos, pet.commits, pet.status) for pet in pets.every(db)]
        history = [(run.boss, run.result.event, run.outcome.failed) for run in runs.latest(db, "/shop")]
        assert [rule.text for rule in rules.in_force(db, "/shop", None)] == ["Never edit the generated client"]
        assert turns.numbered(db, "chat", 1).ended_at == WRITTEN_AT + 9
    assert roster == [(7, "Pip", 420, 0, 0, "retired"), (11, "Zoé", 90, 1, 1, "active")]
    assert history == [("GO", "appeared", 2), ("PYTEST", "appeared", 2), ("PYTEST", "ko", 0), ("PYTEST", "appeared", 2)]


def test_the_fight_goes_on():
    result = enter("/shop", outcome(passed=3), at=WRITTEN_AT + 5).result
    assert (result.event, result.fixed.names, result.flaky) == ("ko", ("a.py::x", "b.py::z"), ("a.py::x",))
    with writing() as db:
        assert new_commits(db, ["a" * 40]) == []


def test_it_can_be_exported(clawd):
    exported = json.loads(clawd("export").stdout)
    assert (len(exported["pets"]), len(exported["runs"]), len(exported["suites"])) == (2, 4, 2)
    assert {"turn", "project rules", "commit"} <= {kind for kind, *_ in exported["documents"]}

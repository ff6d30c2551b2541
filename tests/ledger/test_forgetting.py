import os
from pathlib import Path

from clawd_wrap.agents.referee import rules, turns
from clawd_wrap.base.folders import state_path
from clawd_wrap.ledger.logs import RunLog
from clawd_wrap.settings import load_settings
from clawd_wrap.store import pets, reading, runs, writing
from clawd_wrap.store.connection import store_path
from tests.support.fights import enter, outcome


def work_in(folder, word):
    log = RunLog(load_settings()).save()
    enter(folder, outcome(f"{word}-test"), log=log, session=f"{word}-chat", key="digest")
    with writing() as db:
        turns.begin(db, turns.Turn(f"{word}-chat", 1, str(folder), 2e9))
        for scope in (rules.Scope(rules.PROJECT, str(folder)), rules.Scope(rules.CHAT, f"{word}-chat")):
            rules.add(db, rules.Rule(scope, f"{word}-rule"), 2e9)
    return log


def test_a_project_goes_whole_and_the_rest_stays(clawd, project, tmp_path):
    other = tmp_path / "other"
    work_in(project, "doomed")
    log = work_in(other, "kept")
    Path(state_path("logs", "server.log")).touch()
    with reading() as db:
        roster = pets.every(db)

    assert "--yes" in clawd("forget").stderr
    assert "1 run, 1 log" in clawd("forget", "--yes").stdout

    stored = Path(store_path()).read_bytes()
    assert b"doomed" not in stored and bytes(project) not in stored
    assert sorted(os.listdir(state_path("logs"))) == [log, "server.log"]
    with reading() as db:
        assert pets.every(db) == roster
        assert (len(list(runs.latest(db, str(other)))), len(rules.in_force(db, str(other), "kept-chat"))) == (1, 2)

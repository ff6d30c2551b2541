import sqlite3
from contextlib import closing

from clawd_wrap.ledger.waiting import enter_waiting, keep_for_later, waiting
from clawd_wrap.store import reading, runs
from clawd_wrap.store.connection import store_path
from tests.support.fights import ask, enter, outcome, run_now


def test_a_run_that_ends_while_the_store_is_busy_arrives_with_the_next_command(project, clawd):
    enter(project, outcome("a"))
    with closing(sqlite3.connect(store_path())) as other:
        other.execute("BEGIN IMMEDIATE")
        done = clawd("run", "--runner", "pytest", "--", "echo", "6 passed in 0.01s")
    assert "waits for the next command" in done.stderr
    assert (ask("last")["passed"], waiting()) == (6, [])


def test_a_waiting_run_counts_once_and_a_damaged_one_holds_up_none(project):
    for name in "ab":
        keep_for_later(run_now(project, outcome(name)))
    damaged, sound = waiting()
    damaged.write_text("{")
    data = sound.read_bytes()
    for _ in range(2):
        sound.write_bytes(data)
        enter_waiting(1)
    with reading() as db:
        assert ([run.outcome.failing for run in runs.latest(db, str(project))], waiting()) == ([["b"]], [])

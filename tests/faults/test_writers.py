import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from clawd_wrap.store import pets, reading, runs
from clawd_wrap.store.connection import store_path
from tests.faults import LONG

WRITER = """
import sys, time
from clawd_wrap.pet.feeding import feed
from clawd_wrap.game.events import BASH_CALL
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.ledger.entries import prepare
from clawd_wrap.ledger.recording import enter
from clawd_wrap.ledger.run import Run
from clawd_wrap.cmdline.declarations import manifests
from clawd_wrap.store import writing

manifests("PYTEST")
failures = tuple(Failure(f"test_{number}") for number in range(int(sys.argv[2])))
print("ready", flush=True)
sys.stdin.read()
for _ in range(int(sys.argv[1])):
    run = Run(Outcome("PYTEST", "failed", len(failures), failures=failures), "wrapper", ".", time.time())
    entries = prepare([run], patience=300)
    with writing(patience=300) as db:
        enter(db, entries)
        feed(db, "", [BASH_CALL], time.time())
    print("written", flush=True)
"""


def start_writer(events, failures=1):
    command = [sys.executable, "-c", WRITER, str(events), str(failures)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def books(project):
    with reading() as db:
        return (
            [pet.xp for pet in pets.every(db)],
            db.execute("SELECT max(id) FROM runs").fetchone()[0],
            next(runs.latest(db, str(project))).result.hp,
        )


def test_32_writers_on_a_new_store_lose_no_event(project):
    events = 50 if LONG else 3
    writers = [start_writer(events) for _ in range(32)]
    assert [writer.stdout.readline() for writer in writers] == ["ready\n"] * 32
    for writer in writers:
        writer.stdin.close()
    for writer in writers:
        with writer:
            assert writer.stdout.read().count("written") == events
    assert books(project) == ([32 * events], 32 * events, 1)


def test_sigkill_at_random_moments_never_damages_the_store(project):
    moments, acknowledged = random.Random(9), 0
    for _ in range(300 if LONG else 12):
        with start_writer(10**6, failures=300) as writer:
            writer.stdin.close()
            assert [writer.stdout.readline(), writer.stdout.readline()] == ["ready\n", "written\n"]
            time.sleep(moments.uniform(0, 0.05))
            writer.kill()
            acknowledged += 1 + writer.stdout.read().count("written")
        (xp,), recorded, hp = books(project)
        assert (xp, hp) == (recorded, 300) and recorded >= acknowledged
        with closing(sqlite3.connect(store_path())) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert not list(Path(store_path()).parent.glob("*damaged*"))

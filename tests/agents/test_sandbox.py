import json
import os
import time
from pathlib import Path

import pytest

from clawd_wrap.base.environment import spool_folder
from clawd_wrap.ledger.run import Run
from clawd_wrap.ledger.sandbox_spool import drain, spool
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.store import reading, runs
from tests.support.hooks import context, ledger, logged

RED = Outcome("PYTEST", "failed", 1, 2, failures=(Failure("test_a"),), passed_names=frozenset({"test_b"}))


@pytest.fixture
def spooled(session, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    folder = spool_folder(str(tmp_path / f"claude-{os.getuid()}"), session.id)
    spool(folder, Run(RED, "wrapper", str(session.project), time.time(), "pytest", ("pytest",), log="/a/file"))
    return next(Path(folder).iterdir())


def test_a_spooled_run_counts_once_and_is_never_replayed(session, spooled):
    data = spooled.read_bytes()
    assert "test_a" in context(session.bash("pytest", "1 failed, 2 passed in 0.1s", 1))
    assert not spooled.exists()
    spooled.write_bytes(data)
    session.send("stop")
    with reading() as db:
        assert [(run.source, run.argv, run.log) for run in runs.in_session(db, session.id)] == [("wrapper", (), None)]


@pytest.mark.parametrize(
    "damage",
    [
        lambda fields: "{",
        lambda fields: json.dumps(fields | {"cwd": 1}),
        lambda fields: json.dumps(fields | {"finished_at": float("nan")}),
        lambda fields: json.dumps(fields | {"outcome": fields["outcome"] | {"failed": "many"}}),
        lambda fields: json.dumps(fields | {"outcome": fields["outcome"] | {"failures": [[1]]}}),
    ],
)
def test_a_malformed_file_is_dropped_and_logged(session, spooled, damage):
    spooled.write_text(damage(json.loads(spooled.read_text())))
    drain(str(spooled.parent), session.id, time.time())
    assert (ledger(session.project), spooled.exists()) == ([], False)
    assert "was dropped" in logged()


@pytest.mark.parametrize("level", range(3))
def test_links_are_not_followed(session, spooled, tmp_path, level):
    linked = [spooled, *spooled.parents][level]
    linked.symlink_to(target := linked.rename(tmp_path / "elsewhere"))
    drain(str(spooled.parent), session.id, time.time())
    assert ledger(session.project) == []
    assert (target / spooled.relative_to(linked)).exists()


def test_a_pipe_does_not_hang_the_hook(session, spooled):
    os.mkfifo(spooled.with_name("1-00000000.json"))
    drain(str(spooled.parent), session.id, time.time())
    assert ledger(session.project) == [("wrapper", "appeared")]

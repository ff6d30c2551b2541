"""Short ways to stage fights."""

import json
import subprocess
import sys
import time
from pathlib import Path

from clawd_wrap.ledger import recording
from clawd_wrap.ledger.entries import prepare
from clawd_wrap.ledger.places import locate
from clawd_wrap.ledger.run import Run
from clawd_wrap.ledger.snapshots import snapshot_now
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.store import reading, suites, writing
from clawd_wrap.worktree.position import position_at
from tests.support.programs import CLAWD

PYTEST = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-p", "no:hypothesispytest", "-p", "no:xdist"]


def outcome(*failing, passed=5, boss="PYTEST", **fields):
    """A name such as "a.py::x" gives its test a file."""
    failures = tuple(
        test if isinstance(test, Failure) else Failure(test, test.partition("::")[0] if "::" in test else None)
        for test in failing
    )
    failed = fields.pop("failed", len(failures))
    defaults = {"verdict": "failed" if failed else "passed", "exit": 1 if failed else 0}
    return Outcome(boss, failed=failed, passed=passed, failures=failures, **defaults | fields)


def enter(folder, result, at=1_700_000_000, **fields):
    return enter_run(Run(result, fields.pop("source", "wrapper"), str(folder), at, **fields))


def enter_run(run):
    entries = prepare([run])
    with writing() as db:
        return next(iter(recording.enter(db, entries)), None)


def run_now(folder, result, **fields):
    """With a real snapshot and position."""
    now, location = time.time(), locate(str(folder), result.boss).location
    fields |= {"started_at": now, "position": position_at(location), "snapshot": snapshot_now(location, 60)}
    return Run(result, "wrapper", str(folder), now, **fields)


def enter_now(folder, result, **fields):
    return enter_run(run_now(folder, result, **fields))


def known_suite(record):
    with reading() as db:
        return suites.load(db, record.key).suite


def write_tests(path, **tests):
    """A pytest file: each keyword is a test, and its value what it asserts."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"def {name}():\n    assert {value}\n\n\n" for name, value in tests.items()))


def write_shop(path, **tests):
    """The same, but the values are in shop.py in the working folder, so that changing one is a change of the code."""
    write_tests(path, **{name: f"shop.{name.upper()}" for name in tests})
    path.write_text(f"import shop\n\n\n{path.read_text()}")
    Path("shop.py").write_text("".join(f"{name.upper()} = {value}\n" for name, value in tests.items()))


def ask(*arguments, cwd=None):
    """A command's JSON."""
    done = subprocess.run([CLAWD, *arguments, "--json"], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)

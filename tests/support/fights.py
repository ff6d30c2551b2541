"""Short ways to stage fights."""

import json
import subprocess
import sys

from clawd_wrap.ledger import recording
from clawd_wrap.ledger.examining import examine
from clawd_wrap.ledger.run import Run
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.store import writing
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
    cases = examine([Run(result, fields.pop("source", "wrapper"), str(folder), at, **fields)])
    with writing() as db:
        return next(iter(recording.enter(db, cases)), None)


def write_tests(path, **tests):
    """A pytest file: each keyword is a test, and its value what it asserts."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"def {name}():\n    assert {value}\n\n\n" for name, value in tests.items()))


def ask(*arguments, cwd=None):
    """A command's JSON."""
    done = subprocess.run([CLAWD, *arguments, "--json"], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)

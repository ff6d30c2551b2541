"""A recorded run reads the same inside every kind of log."""

import json

import pytest

from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.logs import unpacking
from clawd_wrap.testing import read
from tests.support import ci_logs
from tests.support.ci_logs import RUNS, compose, interleaved, outcome_of, prefixed, stamped

SHOWING_THE_STATUS = [
    ci_logs.github,
    ci_logs.github_zip,
    ci_logs.gh_view,
    ci_logs.gitlab,
    ci_logs.gitlab_stamped,
    ci_logs.azure,
    ci_logs.buildkit,
    ci_logs.buildkit_on_github,
    ci_logs.classic_builder,
]
CHATTER = compose(b"ready\n" * 4, "db-1")
PREFIXES = {
    "timestamps": stamped,
    "clock": lambda output: prefixed(output, b"05:06:07  "),
    "compose logs": lambda output: interleaved(compose(output), CHATTER),
    "compose on github": lambda output: stamped(b"Attaching to db-1, tests\n" + compose(stamped(output), "tests")),
}


def essentials(outcome):
    return outcome.boss, outcome.verdict, outcome.failed, outcome.passed, outcome.failing


def recorded(runner):
    for path in sorted(runner.glob("*.out")):
        truth = json.loads(path.with_suffix(".json").read_bytes())
        yield path.stem, truth["command"], path.read_bytes(), truth["exit"]


@pytest.fixture(params=sorted(RUNS.iterdir()), ids=lambda folder: folder.name)
def runs(request):
    return list(recorded(request.param))


def test_a_bare_log_reads_like_live_output(runs):
    for name, command, output, status in runs:
        assert essentials(outcome_of(output, command, status)) == essentials(read(output, command, status)), name
        assert essentials(outcome_of(output))[1:] == essentials(read(output))[1:], name


def test_the_log_supplies_the_command_and_its_status(runs):
    for name, command, output, status in runs:
        invocations = detect_line(command)
        expected = read(output, command, status if invocations and invocations[-1].owns_exit else None)
        for wrap in [*SHOWING_THE_STATUS, *([ci_logs.jenkins] if expected.verdict == "failed" else [])]:
            assert essentials(outcome_of(wrap(command, output, status))) == essentials(expected), (name, wrap.__name__)


def test_prefixes_change_nothing(runs):
    for name, command, output, status in runs:
        expected = read(output, command, status)
        for kind, wrap in PREFIXES.items() if expected.verdict == "failed" else ():
            assert essentials(outcome_of(wrap(output), command, status)) == essentials(expected), (name, kind)


@pytest.mark.parametrize("wrap", [*SHOWING_THE_STATUS, ci_logs.jenkins])
@pytest.mark.parametrize("size", [200, 331, 509])
def test_the_size_of_the_chunks_does_not_matter(wrap, size, monkeypatch):
    log = wrap("npx vitest run", (RUNS / "vitest" / "default-pty.out").read_bytes(), 1)
    whole = ci_logs.scan(log)
    monkeypatch.setattr(unpacking, "CHUNK", size)
    assert ci_logs.scan(log) == whole
    assert [(run.call.line, run.outcome.failed, run.outcome.exit) for run in whole] == [("npx vitest run", 5, 1)]


def test_a_status_is_read_from_a_line_that_was_painted_whole():
    lines = ci_logs.github("pytest -q", b"3 passed in 0.02s\n", 1).split(b"\n")
    painted = [b"\x1b[31m%s\x1b[0m" % line if b"##[error]" in line else line for line in lines]
    assert outcome_of(b"\n".join(painted)).verdict == "crashed"

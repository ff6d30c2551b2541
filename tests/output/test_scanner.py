import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clawd_runners.javascript.jest_output import Jest
from clawd_runners.javascript.vitest_output import Vitest
from clawd_runners.python.pytest_output import Pytest
from clawd_wrap.api import Failure, Invocation, LauncherReader, Reader, on
from clawd_wrap.base import faults
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.output.report import report
from clawd_wrap.output.scanner import Scanner
from clawd_wrap.sdk import reader as reader_module
from clawd_wrap.testing import check_recording, read
from tests.support.recordings import RUNS, recorded


class Sprout(Reader):
    boss = "SPROUT"
    wake = start = r"sprout v\d"
    failure = r"wilted (?P<file>[^\s:]+):(?P<line>\d+) (?P<name>.+)"
    passing = r"grew (?P<file>\S+) (?P<name>.+)"
    name_format = "{file}::{name}"
    summary = r"(?P<total>\d+) seeds, (?P<failed>\d+) wilted(?:, (?P<skipped>\d+) dormant)?"


RED = "sprout v1\ngrew a.s roots\nwilted a.s:3 leaves\n4 seeds, 1 wilted, 1 dormant\n"
GREEN = "sprout v1\n4 seeds, 0 wilted\n"


def scan(output, exit_code, invocations=(), readers=(Sprout,), **options):
    scanner = Scanner(invocations, readers=readers)
    scanner.feed(output.encode() if isinstance(output, str) else output)
    return scanner.finish(exit_code, **options)


@settings(max_examples=300)
@given(st.sampled_from(sorted(RUNS.glob("*/*.out"))), st.booleans(), st.data())
def test_any_split_gives_the_same_outcome(recording, blind, draw):
    data, truth = recording.read_bytes(), json.loads(recording.with_suffix(".json").read_bytes())
    known = ("", None) if blind else (truth["command"], truth["exit"])
    cuts = sorted(draw.draw(st.lists(st.integers(0, len(data)))))
    chunks = [data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    assert read(chunks, *known) == read(data.splitlines(True), *known) == read(data, *known)


def test_a_declared_format_is_read():
    [outcome] = scan(RED, 1)
    assert outcome[:6] == ("SPROUT", "failed", 1, 2, 1, (Failure("a.s::leaves", "a.s", 3),))
    assert outcome.passed_names == {"a.s::roots"}


@pytest.mark.parametrize(
    ("output", "exit_code", "truncated", "verdict", "complete"),
    [
        (GREEN, 0, False, "passed", True),
        (GREEN, None, False, "passed", True),
        (GREEN, 1, False, "crashed", False),
        (GREEN, 0, True, "crashed", False),
        (RED, 0, False, "failed", True),
        (RED, 1, True, "failed", False),
        (RED, 130, False, "failed", False),
        ("sprout v1\n0 seeds, 0 wilted\n", 0, False, "empty", True),
        ("sprout v1\n", None, False, "crashed", False),
    ],
)
def test_verdicts(output, exit_code, truncated, verdict, complete):
    [outcome] = scan(output, exit_code, truncated=truncated)
    assert (outcome.verdict, outcome.complete) == (verdict, complete)


def test_only_a_red_fail_fast_run_is_incomplete():
    command = [Invocation("SPROUT", ("sprout",), 1, fail_fast=True)]
    assert [scan(RED, 1, command)[0].complete, scan(GREEN, 0, command)[0].complete] == [False, True]


def test_other_output_is_no_run():
    assert scan("3 failed logins\n", 1) == []


def test_runs_are_summed_or_kept_apart():
    [summed] = scan(RED + RED, 1)
    assert summed.failing == ["a.s::leaves", "a.s::leaves #2"]
    apart = report(scan(RED + GREEN, None, separate=True), partial=False, exit_code=None)
    assert (apart["verdict"], apart["passed"]) == ("failed", 6)
    assert [run["verdict"] for run in apart["runs"]] == ["failed", "passed"]


def test_streams_do_not_break_each_other_s_lines():
    scanner = Scanner(readers=[Sprout])
    for data, stream in [(b"sprout v1\n4 seeds, ", 1), (b"warning\n", 2), (b"1 wilted\n", 1)]:
        scanner.feed(data, stream)
    assert scanner.finish(1)[0].failed == 1


@pytest.mark.parametrize("command", ["pytest -s", "make test", ""])
def test_another_runner_s_output_inside_a_test_is_text(command):
    output = b"=== test session starts ===\n" + recorded("jest/default-pipe") + b"=== 1 passed in 0.1s ===\n"
    assert read(output, command, 0)[:3] == ("PYTEST", "passed", 0)


def test_a_launcher_fights_each_runner_that_it_starts():
    outcomes = scan(recorded("pytest/default-pipe") + recorded("jest/default-pipe"), 2, detect_line("make test"), None)
    assert {outcome.boss: outcome.failed for outcome in outcomes} == {"PYTEST": 4, "JEST": 3}


def test_a_runner_outranks_the_one_that_it_echoes():
    class Trellis(Reader):
        boss, outranks = "TRELLIS", ("SPROUT",)
        wake = summary = r"trellis: (?P<failed>\d+) down"

    assert [one.boss for one in scan(RED + "trellis: 1 down\n", 1, readers=[Sprout, Trellis])] == ["TRELLIS"]


def test_a_forced_runner_names_the_boss():
    scanner = Scanner(runner="nose2")
    scanner.feed(recorded("unittest/verbose-pty"))
    assert scanner.finish(1)[0][:3] == ("NOSE2", "failed", 2)
    with pytest.raises(ClawdError, match=r"unknown runner 'pytset'.*pytest"):
        Scanner(runner="pytset")


def test_names_are_capped_and_counts_are_not(monkeypatch):
    monkeypatch.setattr(reader_module, "FAILING_CHARACTERS", 25)
    [outcome] = scan("sprout v1\n" + "".join(f"wilted a.s:1 seed{number}\n" for number in range(9)), 1)
    assert (outcome.failed, outcome.failing) == (9, ["a.s::seed0", "a.s::seed1"])


class Raising(Sprout):
    @on("grew")
    def grew(self, match):
        raise ValueError("blight")


class BadWake(Reader):
    boss, wake = "BAD", "("


class BadRule(Sprout):
    summary = "("


@pytest.mark.parametrize("broken", [Raising, BadWake, BadRule])
def test_a_broken_reader_is_named_and_skipped(broken, monkeypatch):
    warnings = []
    monkeypatch.setattr(faults, "warn", lambda message, error: warnings.append(message))
    assert [outcome.failed for outcome in scan(RED, 1, readers=[broken, Sprout])] == [1]
    assert broken.__name__ in warnings[0]


class Environments(LauncherReader):
    boss, wake, merge = "ENVIRONMENTS", r"nox > ", "union"


class Prefixes(LauncherReader):
    boss, wake = "PREFIXES", (r"• Packages in scope", r"Scope: \d")
    prefix = r"(?:(?P<member>\w+):|(?P<folder>\S+) )test: "
    heading = r"(?P<folder>\S+) test\$ "
    margin = "│ "
    repaints = "└─ Running..."


def test_environments_are_united():
    [outcome] = scan(recorded("nox/two-sessions-different-failures-pty"), 1, readers=[Pytest, Environments])
    assert (outcome.failed, len(outcome.failures)) == (3, 3)


@pytest.mark.parametrize("case", ["pnpm/recursive-pass", "pnpm/recursive-no-bail-pty", "turbo/pass"])
def test_members_are_read_apart_and_summed(case):
    check_recording(RUNS / f"{case}.out", readers=[Jest, Prefixes])


def test_tests_are_named_after_their_member():
    [outcome] = scan(recorded("pnpm/recursive-no-bail-pty"), 1, readers=[Jest, Prefixes])
    assert outcome.failures[0][:2] == (
        "packages/api/queue.test.js › queue › dequeues in order",
        "packages/api/queue.test.js",
    )


def test_a_redrawn_line_keeps_its_member_however_it_is_split():
    data = recorded("turbo/mixed-runners-pty")
    whole = read(data, readers=[Vitest, Prefixes])
    assert (whole.failed, whole.passed) == (5, 8)
    assert "web: title.test.js" in whole.finished_units
    assert read([bytes([byte]) for byte in data], readers=[Vitest, Prefixes]) == whole


@pytest.mark.parametrize(
    ("output", "failed"),
    [
        ("3 failed, 9 passed", 3),
        ("2 failing", 2),
        ("7 checks, 4 failures", 4),
        (" 5 fail", 5),
        ("Failures: 2, Errors: 1", 3),
        ("done (failures=2, expected failures=9)", 2),
        ("2 of 9 failed", 2),
        ("00:01 +5 -2: done", 2),
        ("--- FAIL: a\n--- FAIL: b\n✗ c", 2),
        ("  ✗ one (3ms)", 1),
        ("3 failed\nSuites: 1 failed", 3),
        ("9 failed\n0 failed", None),
        ("worker 3 failed to start", None),
    ],
)
def test_an_unknown_format_is_read_with_caution(output, failed):
    command = [Invocation("MAKE", ("make", "test"), 1, launcher=True)]
    assert scan(output, 2, command)[0][:3] == ("MAKE", "failed" if failed else "crashed", failed)
    assert scan(output, 0, command)[0].verdict == "passed"
    assert scan(output, None, command) == []


def test_a_misread_recording_is_reported():
    with pytest.raises(AssertionError, match="jest/default-pipe: verdict None, not failed"):
        check_recording(RUNS / "jest/default-pipe.out", blind=True, readers=[Pytest])


def test_a_red_boss_comes_after_the_others():
    outcomes = scan(recorded("npm/workspaces-mixed"), 1, detect_line("npm test --workspaces"), None)
    assert [outcome.boss for outcome in outcomes] == ["NODE", "MOCHA"]


@pytest.mark.parametrize("repeats", [1, 3000])
@pytest.mark.parametrize("wake", ["7 down", r"\d+ down", "(?:6|7) down", "[0-9] down", "none|7 down"])
def test_a_line_of_a_reader_that_is_awake_still_wakes_another(wake, repeats):
    first = type("First", (Reader,), {"boss": "FIRST", "wake": ("7 ", r"\d+ ")})
    second = type("Second", (Reader,), {"boss": "SECOND", "wake": wake, "summary": r" *(?P<failed>\d) down"})
    [outcome] = scan("7 up\n" * repeats + "  7 down\n", 1, readers=[first, second])
    assert (outcome.boss, outcome.failed) == ("SECOND", 7)


def test_a_reader_that_printed_text_woke_sleeps_again_and_still_reads_its_run():
    scanner, printed = Scanner(), [b"x = 1\n" * 20_000] * 4
    awake = []
    for chunks in (
        [b"# shop/cart\n", b"\n"],
        printed,
        [b"--- FAIL: TestTax (0.00s)\n", *printed],
        [b"FAIL\tshop\t0.1s\n"],
    ):
        for chunk in chunks:
            scanner.feed(chunk)
        awake.append(len(list(scanner._router.readers())))
    assert awake == [1, 0, 1, 1]
    assert [outcome.failed for outcome in scanner.finish(1)] == [1]

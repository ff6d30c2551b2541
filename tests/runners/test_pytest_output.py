import uuid

import pytest

from clawd_wrap.api import Failure
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.output.scanner import Scanner
from clawd_wrap.sdk.outcome import Progress
from clawd_wrap.testing import read
from tests.support.recordings import captured, recorded
from tests.support.reruns import rerun


@pytest.mark.parametrize("name", ["pytest", "pytest-v-pty", "pytest-qq"])
def test_names_and_count_are_the_same_at_any_verbosity(name):
    outcome = read(captured(name), "pytest", 1)
    inside = ["test_p[a - b]", "test_p[c] - d]", "TestK::test_both", "U::test_sub"]
    assert outcome.failing == [f"tests/test_a.py::{test}" for test in inside]
    assert (outcome.failed, outcome.complete) == (4, True)
    assert outcome.failures[0][1:3] == ("tests/test_a.py", 8)


def test_verbose_lines_name_passed_and_skipped_tests():
    outcome = read(captured("pytest-v-pty"), "pytest -v", 1)
    assert outcome.passed_names == {f"tests/test_a.py::{t}" for t in ("test_ok", "test_p[ok PASSED]", "U::test_u")}
    assert outcome.skipped_names == {"tests/test_a.py::test_s"}


def test_a_printed_list_names_nothing():
    assert "x.py::ghost" not in read(captured("pytest-rN"), "pytest -rN", 1).failing


def test_without_the_short_summary_names_come_from_titles_and_dots():
    whole = recorded("pytest/default-pipe")
    lines = [line for line in whole.splitlines(True) if not line.startswith(b"FAILED") and b"short test" not in line]
    assert read(lines, "pytest -rN", 1).failures == read(whole, "pytest", 1).failures


def test_a_green_run_without_a_summary_needs_its_exit_status():
    assert read("...  [100%]\n", "pytest -qq", 0).verdict == "passed"
    assert read("...  [100%]\n").verdict == "crashed"
    assert read("sss  [100%]\n", "pytest -qq", 0).verdict == "empty"


def test_a_session_that_a_test_started_cannot_win_for_a_killed_run():
    header = "=== test session starts ===\n"
    assert read(f"{header}{header}=== 3 passed in 0.1s ===\n").verdict == "crashed"


@pytest.mark.parametrize("line", ["ERROR b.py", "!!! stopping after 1 failures !!!", "!!! KeyboardInterrupt !!!"])
def test_a_run_that_missed_tests_is_incomplete(line):
    counts = "1 failed, 1 error" if line.startswith("ERROR") else "1 failed"
    outcome = read(f"= short test summary info =\nFAILED a.py::t\n{line}\n== {counts} in 1.0s ==\n", "pytest", 1)
    assert (outcome.failed, outcome.complete) == (1, False)


def test_dots_count_before_their_line_ends():
    scanner = Scanner(detect_line("pytest"))
    scanner.feed(b"=== test session starts ===\na.py .F  [ 40%]\nb.py \x1b[32m.\x1b[0m.F")
    assert scanner.progress() == Progress("PYTEST", 2, 3)


def test_loop_on_fail_reruns_only_part():
    cycle = b"=== test session starts ===\n=== 1 failed in 0.1s ===\n####### waiting for changes #######\n"
    scanner = Scanner(detect_line("pytest -f"))
    scanner.feed(cycle * 2)
    assert [(one.failed, one.complete) for one in scanner.rounds()] == [(1, True), (1, False)]


@pytest.mark.parametrize("chunk", [50, 5000, 10**6])
def test_passing_lines_are_counted_past_the_room_for_names(monkeypatch, chunk):
    monkeypatch.setattr("clawd_wrap.sdk.reader.PASSING_CHARACTERS", 500)
    lines = [f"t.py::test_x[{number}] {'FAILED' if number == 900 else 'PASSED'} [ 50%]\n" for number in range(1000)]
    output, scanner = "".join(["=== test session starts ===\n", *lines]).encode(), Scanner()
    for start in range(0, len(output), chunk):
        scanner.feed(output[start : start + chunk])
    assert scanner.progress() == ("PYTEST", 1, 999)
    assert 0 < len(scanner.finish(1)[0].passed_names) < 50


def test_a_run_without_a_header_or_percentages_hides_no_runner_before_it():
    quiet = b"F.\n=== FAILURES ===\n=== short test summary info ===\nFAILED a.py::t\n1 failed, 1 passed in 0.1s\n"
    before = recorded("jest/default-pipe")
    assert read(before + quiet).failed == read(before).failed + 1


@pytest.mark.parametrize(("progress", "verdict"), [("[100%]", "passed"), ("[3/3]", "passed"), ("[3/4]", "empty")])
def test_a_run_without_a_summary_is_whole_in_either_style_of_progress(progress, verdict):
    assert read(f"...  {progress}\n", "pytest -qq", 0).verdict == verdict


HEADER = "=== test session starts ===\n"
REPORTS = """=== FAILURES ===
___ test_tax ___

    def test_tax():
>       shop.tax(1)

a.py:6:{space}
_ _ _ _ _ _ _ _
>       return rund(x)
E       NameError: name 'rund' is not defined
E       at host:80

shop.py:2: NameError
--- Captured stdout call ---
E   printed
x.py:3: Printed
___ test_rows (row=0) ___
E       assert 0 == 5

a.py:16: AssertionError
___ test_rows ___
contains 1 failed subtest
___ test_tax ___
b.py:3: in test_tax
E   KeyError: 'k'
""".format(space=" ")
SUMMARY = """=== short test summary info ===
FAILED a.py::test_tax - NameErr...
SUBFAILED(row=0) a.py::test_rows
FAILED a.py::test_rows - contains 1 failed subtest
FAILED b.py::test_tax
"""


@pytest.mark.parametrize("summary", [SUMMARY, ""], ids=["listed", "unlisted"])
def test_each_failure_gets_its_own_cause(summary):
    outcome = read(f"{HEADER}a.py FuF [ 66%]\nb.py F [100%]\n{REPORTS}{summary}=== 4 failed in 0.1s ===\n")
    assert {failure.name: failure.cause[:2] for failure in outcome.failures} == {
        "a.py::test_tax": ("NameError: name 'rund' is not defined", (("shop.py", 2), ("a.py", 6))),
        "a.py::test_rows": ("AssertionError: assert 0 == 5", (("a.py", 16),)),
        "b.py::test_tax": ("KeyError: 'k'", (("b.py", 3),)),
    }
    assert outcome.failed == 3


@pytest.mark.parametrize(
    "report",
    [
        "x.py:9: printed\n/src/shop.py:2: KeyError: 'tax'",
        "___ t ___\nTraceback (most recent call last):\n  File \"/src/shop.py\", line 2, in tax\nKeyError: 'tax'",
    ],
    ids=["line", "native"],
)
def test_other_styles_of_traceback(report):
    output = f"=== FAILURES ===\n{report}\n= short test summary info =\nFAILED a.py::t - KeyE...\n1 failed in 0.1s\n"
    assert read(output).failures[0].cause[:2] == ("KeyError: 'tax'", (("/src/shop.py", 2),))


@pytest.mark.parametrize(
    ("start", "end", "name"),
    [
        (f"{HEADER}=== ERRORS ===\n___ ERROR collecting a.py ___", "=== 1 error in 0.1s ===\n", "a.py"),
        ("ImportError while loading conftest '/src/conftest.py'.", "", ""),
    ],
)
def test_what_does_not_load_says_why(start, end, name):
    outcome = read(f'{start}\nE     File "/src/shop.py", line 1\nE       def f(:\nE   SyntaxError: bad\n{end}')
    assert [(part.name, part.cause[:2]) for part in outcome.unloaded] == [
        (name, ("SyntaxError: bad", (("/src/shop.py", 1),)))
    ]
    assert outcome.verdict == "crashed"


def test_a_result_may_come_after_logs_and_retries():
    lines = "a.py::a \n-- live log call --\nhi\nPASSED [ 30%]\na.py::b outPASSED\na.py::c RERUN\na.py::c PASSED\n"
    outcome = read(f"{HEADER}{lines}a.py::d[x PASSED y] PASSED [100%]\n=== 4 passed, 1 rerun in 0.1s ===\n")
    assert outcome.passed_names == {"a.py::a", "a.py::b", "a.py::c", "a.py::d[x PASSED y]"}
    assert outcome.retried == ("a.py::c",)


@pytest.mark.parametrize(("items", "complete"), [(1, True), (8, False)])
def test_xdist_stopped_early_if_it_ran_fewer_than_it_found(items, complete):
    assert read(f"{HEADER}1 worker [{items} items]\n=== 1 failed in 0.1s ===\n").complete is complete


@pytest.mark.parametrize(("status", "gated"), [(1, True), (0, False)])
def test_a_coverage_gate(status, gated):
    output = f"{HEADER}FAIL Required test coverage of 90% not reached.\n=== 1 passed in 0.1s ===\n"
    assert read(output, "pytest", status).gated is gated


def test_a_segfault_is_a_crash_and_fails_the_test_where_that_is_named():
    death = """Fatal Python error: Segmentation fault

Current thread 0x00007f4a42008b80 (most recent call first):
  File "/src/shop.py", line 2 in total
  File "/src/a.py", line 4 in t
  File "/src/venv/site-packages/_pytest/python.py", line 187 in pytest_pyfunc_call
"""
    assert read(f"..{death}")[:2] == ("PYTEST", "crashed")
    (failure,) = read(f"{HEADER}a.py::t {death}", "pytest -v", 139).failures
    assert (failure.name, failure.cause.frames) == ("a.py::t", (("/src/shop.py", 2), ("/src/a.py", 4)))


def test_random_ids_get_steady_names_and_are_rerun_whole():
    listed = "".join(f"FAILED a.py::t[{uuid.uuid4()}]\n" for _ in range(2))
    outcome = read(f"= short test summary info =\n{listed}2 failed in 0.1s\n")
    assert outcome.failing == ["a.py::t[<uuid>]", "a.py::t[<uuid>] #2"]
    assert rerun("pytest", *outcome.failures) == ["pytest --verbosity=1 a.py::t"]


def test_rich():
    output = """│ platform linux pytest 9.2.0 python 3.11.7 │
╭──── a.py::test_tax ────╮
│ a.py:3 in test_tax     │
│ E assert 0 == 1        │
╰────────────────────────╯
│  3  Total Tests        │
│  1  Failed    (33.3%)  │
│  2  Passed    (66.7%)  │
──── FAILED in 0.01 seconds ────
"""
    outcome = read(output)
    assert (outcome.failed, outcome.passed, outcome.failures[0][:3]) == (1, 2, ("a.py::test_tax", "a.py", 3))
    assert outcome.failures[0].cause.message == "AssertionError: assert 0 == 1"


@pytest.mark.parametrize(
    ("arguments", "name", "words"),
    [
        ("--env staging --slow unit", "unit/a.py::t", "--env staging --slow --verbosity=1 unit/a.py::t"),
        ("-x", "unit/a.py", "--verbosity=1 unit/a.py"),
        ("-c ci/pytest.ini unit", "ci/a.py::C::t[1]", "-c ci/pytest.ini --verbosity=1 -k t unit"),
    ],
)
def test_reruns(arguments, name, words):
    assert rerun(f"pytest {arguments}", Failure(name)) == [f"pytest {words}"]


def test_an_old_pytest_under_an_old_tox():
    long_title = "TestCart.test_refuses_a_coupon_that_expired_before_the_order_was_placed[last week]"
    output = f"""=== test session starts ===
test_cart.py FF
=== FAILURES ===
___ test_sums ___
E   assert 1 == 2
test_cart.py:2: AssertionError
 {long_title}{" "}
E   assert 3 == 4
test_cart.py:9: AssertionError
=== 2 failed in 0.1 seconds ===
___ summary ___
"""
    outcome = read(output)
    assert outcome.failing == ["test_cart.py::test_sums", f"test_cart.py::{long_title.replace('.', '::')}"]
    assert outcome.failed == 2

import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.recordings import recorded
from tests.support.reruns import outcome_of, report_of, rerun
from tests.support.selections import picked


def test_a_flaky_test_has_passed():
    outcome = outcome_of("nextest/retries-timeout-abort")
    assert outcome.failing == ["rough aborts", "rough wrong", "rough hangs"]
    assert outcome.passed_names == {"rough fine", "rough flaky"}
    assert outcome.retried == ("rough flaky",)


def test_the_summary_tells_whether_the_run_was_cut_short():
    assert not outcome_of("nextest/fail-fast").complete
    assert read(recorded("nextest/no-fail-fast"), "cargo nextest run", 100).complete


def test_report_and_place():
    assert "right: 120" in report_of("nextest/no-fail-fast", "audits")
    assert "closes_year" not in report_of("nextest/no-fail-fast", "audits")
    failure = outcome_of("nextest/no-fail-fast").failures[2]
    assert failure[:4] == ("ledger::books audits", "tests/books.rs", 4, "ledger::books")
    assert failure.cause.message == "assertion `left == right` failed left: 6 right: 120"


def test_causes_that_are_no_captured_panic():
    messages = [failure.cause.message for failure in outcome_of("nextest/retries-timeout-abort").failures]
    assert (messages[0], messages[2]) == ("(test aborted with signal 6: SIGABRT)", "(test timed out)")
    assert outcome_of("nextest/no-capture").failures[0].cause.frames == (("net/src/lib.rs", 6),)
    assert outcome_of("nextest/compile-error-pty").unloaded[0].cause.frames == (("src/lib.rs", 2),)


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        ("adds", True),
        ("pays", False),
        ("-p web adds", False),
        ("--test it", True),
        ("--lib", False),
        ("-E 'binary_id(=net::it) & test(=cart::adds)' -E 'test(=other)'", True),
        ("-E 'test(/^cart::/) and not package(net)'", False),
        ("-E 'test(pays) | package(n*) - test(slow)'", True),
        ("-E 'test(adds)' pays", False),
        ("-E '(test(a) | test(b)) & test(c)'", None),
        ("-E 'deps(net)'", None),
        ("--partition count:1/2", None),
    ],
)
def test_what_a_filter_picks(options, answer):
    assert picked(f"cargo nextest run {options}", Failure("net::it cart::adds")) is answer


def test_rerun():
    assert rerun("cargo nextest run -p net old", Failure("net::it a(1)")) == [
        r"cargo nextest run -p net --no-fail-fast -E=binary_id(=net::it) & test(=a(1\))"
    ]

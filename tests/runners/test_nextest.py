from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.recordings import recorded
from tests.support.reruns import outcome_of, report_of, rerun


def test_a_flaky_test_has_passed():
    outcome = outcome_of("nextest/retries-timeout-abort")
    assert outcome.failing == ["rough aborts", "rough wrong", "rough hangs"]
    assert outcome.passed_names == {"rough fine", "rough flaky"}


def test_the_summary_tells_whether_the_run_was_cut_short():
    assert not outcome_of("nextest/fail-fast").complete
    assert read(recorded("nextest/no-fail-fast"), "cargo nextest run", 100).complete


def test_report_and_place():
    assert "right: 120" in report_of("nextest/no-fail-fast", "audits")
    assert "closes_year" not in report_of("nextest/no-fail-fast", "audits")
    assert (
        Failure("ledger::books audits", "tests/books.rs", 4, "ledger::books")
        in outcome_of("nextest/no-fail-fast").failures
    )


def test_rerun():
    assert rerun("cargo nextest run -p net old", Failure("net::it a(1)")) == [
        r"cargo nextest run -p net --no-fail-fast -E=binary_id(=net::it) & test(=a(1\))"
    ]

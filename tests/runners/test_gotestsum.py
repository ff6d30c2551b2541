from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.reruns import outcome_of, report_of, rerun


def test_a_failure_is_placed_in_its_package():
    failure = outcome_of("gotestsum/pkgname").failures[0]
    assert failure[:4] == ("api.TestNew", "api/api_test.go", 7, "api")
    assert failure.cause[:2] == ("got 3, want 120", (("api/api_test.go", 7),))


def test_a_panic_or_a_broken_build_leaves_its_package_unfinished():
    outcome = outcome_of("gotestsum/panic-beside-build-failure")
    assert (outcome.complete, outcome.finished_units) == (False, {"util"})
    assert ([part.name for part in outcome.unloaded], outcome.failures[0].cause.message) == (["broken"], "panic: x")


def test_only_the_last_rerun_counts():
    output = """DONE 3 tests, 2 failures in 0.1s
=== FAIL: a TestFlaky (0.00s)
=== FAIL: a TestBad (0.00s)
=== FAIL: a TestBad (re-run 1) (0.00s)
DONE 2 runs, 5 tests, 3 failures in 0.2s
"""
    outcome = read(output, "gotestsum --rerun-fails=1", 1)
    assert (outcome.failed, outcome.failing) == (1, ["a.TestBad"])
    assert outcome.retried == ("a.TestFlaky",)


def test_report():
    assert report_of("gotestsum/pkgname", "store.TestNew").splitlines()[1:] == ["    store_test.go:7: got 3, want 120"]


def test_a_rerun_names_what_passes():
    assert rerun("gotestsum -f dots -- -race ./...", Failure("api.TestA/b", unit="api")) == [
        "gotestsum --format=testname --packages=./api -- -race -run=^TestA$/^b$"
    ]

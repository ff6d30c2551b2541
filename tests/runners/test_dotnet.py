import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.recordings import recorded
from tests.support.reruns import outcome_of, report_of, rerun

TESTING_PLATFORM = """Running tests from /src/Shop.Tests.dll (net10.0|x64)
failed Shop.CartTests.Totals (1s 12ms)
  Assert.Equal() Failure
    at Shop.CartTests.Totals() in /src/CartTests.cs:8
skipped Shop.CartTests.Later (0ms)

Test run summary: Failed!
  /src/Shop.Tests.dll (net10.0|x64) failed with 1 error(s) (1s 300ms)

  total: 5
  failed: 1
  succeeded: 3
  skipped: 1
  duration: 1s 400ms
"""


def test_every_logger_gives_the_same_names():
    cases = ("detailed-logger", "trap-output-holds-summary", "wrapped-names-pty")
    assert len({tuple(outcome_of(f"dotnet/{case}").failing) for case in cases}) == 1


@pytest.mark.parametrize("known", [("dotnet test", 2), ()])
def test_the_testing_platform(known):
    outcome = read(TESTING_PLATFORM, *known)
    assert (outcome.failed, outcome.passed, outcome.skipped) == (1, 3, 1)
    assert outcome.failures == (Failure("Shop.CartTests.Totals", "/src/CartTests.cs", 8),)


def test_zero_tests_on_the_testing_platform():
    output = "Test run summary: Zero tests ran\n  total: 0\n  failed: 0\n  succeeded: 0\n  skipped: 0\n"
    assert read(output, "dotnet test", 8).verdict == "empty"


@pytest.mark.parametrize(
    "line", [b"/src/A.cs(1,2): error CS0103: no such name [/src/A.csproj]\n", b"Test Run Aborted.\n"]
)
def test_a_project_that_does_not_build_or_aborts_leaves_the_run_incomplete(line):
    assert outcome_of("dotnet/solution-summed").complete
    assert not read(line + recorded("dotnet/solution-summed"), "dotnet test", 1).complete


@pytest.mark.parametrize(("case", "test"), [("solution-summed", "Puts"), ("failures-pty", "RoundsUp")])
def test_report(case, test):
    assert report_of(f"dotnet/{case}", test).count("Expected 120") == 1


def test_rerun():
    assert rerun("dotnet test A.sln --filter Old -- a=b", Failure('A.B.C(x: "|")'), Failure("D #2")) == [
        "dotnet test A.sln --filter FullyQualifiedName~A.B.C|FullyQualifiedName~D -- a=b"
    ]
    assert rerun("dotnet test", Failure("adds two numbers")) is None

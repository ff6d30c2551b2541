import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.recordings import recorded
from tests.support.reruns import outcome_of, report_of, rerun
from tests.support.selections import picked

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
    assert [failure[:3] for failure in outcome.failures] == [("Shop.CartTests.Totals", "/src/CartTests.cs", 8)]
    assert outcome.failures[0].cause.message == "Assert.Equal() Failure"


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


@pytest.mark.parametrize(
    "output",
    [
        "  Fehler A.B [4 ms]\n  Fehlermeldung:\n   no\n  Stapelverfolgung:\n     bei A.B() in /A.cs:Zeile 9.\n"
        "Fehler!      : Fehler:     1, erfolgreich:     4, übersprungen:     2, gesamt:     7, Dauer: 12 ms - A.dll",
        "  失敗 A.B [4 ms]\n  エラー メッセージ:\n   no\n     at A.B() in /A.cs:line 9\n"
        "失敗!   -失敗:     1、合格:     4、スキップ:     2、合計:     7、期間: 12 ms - A.dll",
        "  Échoué A.B [4 ms]\n  Message d'erreur\xa0:\n   no\n     at A.B() in /A.cs:line 9\n"
        "Nombre total de tests\xa0: 7\n     Réussi(s)\xa0: 4\n     Non réussi(s)\xa0: 1\n    Ignoré(s)\xa0: 2",
        "con errores A.B (4ms)\n  no\n    at A.B() en /A.cs:9\n"
        "Resumen de la serie de pruebas: Error!\n  total: 7\n  con errores: 1\n  correcto: 4\n  omitido: 2",
        "  X A.B [4ms]\n  Error Message:\n   no\n     at A.B() in /A.cs:line 9\nTest Run Failed.\n"
        "Total tests: 7\n     Passed: 4\n     Failed: 1\n    Skipped: 2",
    ],
)
@pytest.mark.parametrize("known", [("dotnet test", 1), ()])
def test_other_languages_and_versions(output, known):
    outcome = read(f"Test run for A.dll\n{output}\n" if "  X " in output else f"{output}\n", *known)
    assert (outcome.failed, outcome.passed, outcome.skipped, outcome.failing) == (1, 4, 2, ["A.B"])
    assert outcome.failures[0].cause[:2] == ("no", (("/A.cs", 9),))


def test_the_terminal_loggers_total_in_another_language():
    output = "Testzusammenfassung: insgesamt: 7; fehlgeschlagen: 1; erfolgreich: 4; übersprungen: 2; Dauer: 1,2s\n"
    assert read(output, "dotnet test", 1)[1:5] == ("failed", 1, 4, 2)


@pytest.mark.parametrize("case", ["solution-summed", "failures-pty"])
def test_a_cause(case):
    failure = outcome_of(f"dotnet/{case}").failures[0]
    assert failure.cause[:2] == ("Expected 120 but was 45", ((failure.file, failure.line),))


def test_a_compile_error_has_its_place():
    (suite,) = outcome_of("dotnet/compile-error-pty").unloaded
    assert suite.cause.message == "CS0103: The name 'totl' does not exist in the current context"
    assert suite.cause.frames == (("/home/you/sys/dn/Green.Tests/Cart.cs", 1),)


def test_a_coverage_gate():
    line = b"/x/coverlet.msbuild.targets(72,5): error : The total line coverage is below the specified 80 [A.csproj]\n"
    assert read(recorded("dotnet/pass") + line, "dotnet test", 1).gated


@pytest.mark.parametrize(
    ("words", "name", "answer"),
    [
        ("--filter CartTests", "Shop.CartTests.Totals(x: 1)", True),
        ("--filter 'FullyQualifiedName=A.B|FullyQualifiedName=Shop.CartTests.Totals'", "Shop.CartTests.Totals", True),
        ("--filter 'Cart&FullyQualifiedName!~Totals'", "Shop.CartTests.Totals", False),
        ("--filter Category=Slow", "Shop.CartTests.Totals", None),
        ("--filter FullyQualifiedName~Shop.CartTests.Totals", "Totals", True),
        ("--filter Shop.TaxTests.Totals", "Totals", None),
        ("--filter-class '*.CartTests'", "Shop.CartTests.Totals", True),
        ("tests/Shop.csproj", "Totals", True),
        ("web", "Totals", None),
    ],
)
def test_what_a_filter_picks(words, name, answer):
    assert picked(f"dotnet test {words}", Failure(name, "tests/CartTests.cs")) is answer


def test_a_rerun_is_exact_or_takes_the_class():
    assert rerun("dotnet test", Failure("A.B.C"), Failure("adds two", "tests/CartTests.cs")) == [
        "dotnet test --filter FullyQualifiedName=A.B.C|FullyQualifiedName~CartTests."
    ]

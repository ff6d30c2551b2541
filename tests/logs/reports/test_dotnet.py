import pytest

from tests.support.ci_logs import outcome_of

TRACE = r"   at Shop.CartTests.AddsTax() in C:\agent\shop\tests\CartTests.cs:line 12"
FAILURE = f"<failure><message>wanted 3</message><stack-trace>{TRACE}</stack-trace></failure>"


def trx(*results, outcome="Completed", counters="", more=""):
    summary = f'<ResultSummary outcome="{outcome}"><Counters {counters}/>{more}</ResultSummary>'
    return f"<TestRun><Results>{''.join(results)}</Results>{summary}</TestRun>"


def result(name, outcome, inside=""):
    return f'<UnitTestResult testName="{name}" outcome="{outcome}">{inside}</UnitTestResult>'


ERROR = f"<Output><ErrorInfo><Message>wanted 3</Message><StackTrace>{TRACE}</StackTrace></ErrorInfo></Output>"
REPORTS = {
    "trx": trx(result("Tax(1.5)", "Failed", ERROR), result("Ok", "Passed"), result("Later", "NotExecuted")),
    "nunit 3": f"""<test-run result="Failed" failed="1"><test-suite result="Failed">
        <failure><message>One or more child tests had errors</message></failure>
        <test-case name="Tax(1.5)" fullname="Shop.CartTests.Tax(1.5)" result="Failed">{FAILURE}</test-case>
        <test-case name="Ok" result="Passed"/><test-case name="Later" result="Skipped"/></test-suite></test-run>""",
    "nunit 2": f"""<test-results failures="1"><test-suite success="False"><results>
        <test-case name="Shop.CartTests.Tax(1.5)" executed="True" success="False">{FAILURE}</test-case>
        <test-case name="Shop.CartTests.Ok" executed="True" result="Success"/>
        <test-case name="Shop.CartTests.Later" executed="False"/></results></test-suite></test-results>""",
    "xunit": f"""<assemblies><assembly failed="1"><errors/><collection>
        <test name="Tax(1.5)" result="Fail">{FAILURE}</test><test name="Ok" result="Pass"/>
        <test name="Later" result="Skip"/></collection></assembly></assemblies>""",
}


@pytest.mark.parametrize("kind", REPORTS)
def test_names_counts_and_causes(kind, project):
    (project / "tests").mkdir()
    (project / "tests" / "CartTests.cs").touch()
    outcome = outcome_of(REPORTS[kind].encode())
    assert (outcome.boss, outcome.failed, outcome.complete) == ("DOTNET", 1, True)
    assert (outcome.passed_names, outcome.skipped_names) == ({"Ok"}, {"Later"})
    (failure,) = outcome.failures
    assert (failure.name, failure.file, failure.line) == ("Tax(1.5)", "tests/CartTests.cs", 12)
    assert failure.cause == ("wanted 3", (("tests/CartTests.cs", 12),), f"wanted 3\n{TRACE}")


def test_rows_of_data_count_in_place_of_their_test():
    rows = f"<InnerResults>{result('Tax (1)', 'Passed')}{result('Tax (2)', 'Failed')}</InnerResults>"
    outcome = outcome_of(trx(result("Tax", "Failed", rows)).encode())
    assert (outcome.failing, outcome.passed) == (["Tax (2)"], 1)


def test_the_escapes_of_xunit_are_no_part_of_a_name():
    report = rb'<assembly><test name="Tax(s: \&quot;a\\\\b\&quot;)" result="Fail"/></assembly>'
    assert outcome_of(report).failing == [r'Tax(s: "a\\b")']


OK = result("Ok", "Passed")


@pytest.mark.parametrize(
    "report",
    [
        trx(OK, outcome="Failed"),
        trx(OK, outcome="Aborted"),
        trx(OK, counters='timeout="1"'),
        trx(OK, more="<RunInfo><Text>The active test run was aborted. Reason: crash</Text></RunInfo>"),
        '<test-run><test-suite result="Failed" site="TearDown"><test-case result="Passed"/></test-suite></test-run>',
        '<test-run failed="1"><test-case result="Passed"/></test-run>',
        '<test-results><test-case result="Success"/><test-case executed="False" result="NotRunnable"/></test-results>',
        f'<assembly><errors><error name="Db">{FAILURE}</error></errors><test result="Pass"/></assembly>',
        '<assembly failed="1"><test result="Pass"/></assembly>',
    ],
    ids=range(9),
)
def test_a_report_that_is_red_without_a_failing_test_is_no_pass(report):
    assert outcome_of(report.encode()).verdict == "crashed"

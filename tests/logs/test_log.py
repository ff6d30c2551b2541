"""What looks like a report is never passed over in silence."""

import io
import lzma

import pytest

from clawd_wrap.logs.log import Log
from tests.support.ci_logs import outcome_of, pytest_output, zipped

GREEN = b'<testsuite><testcase name="a"/></testsuite>'
UNREAD = {
    "boost.xml": b'<TestLog><TestSuite name="a"><TestCase name="b"><Error>no</Error></TestCase></TestSuite></TestLog>',
    "testng-results.xml": b'<?xml version="1.0"?><testng-results failed="1"/>',
    "cppunit.xml": b'<?xml version="1.0"?><TestRun><FailedTests><FailedTest/></FailedTests></TestRun>',
    "cucumber.json": b'[{"elements": [{"steps": [{"result": {"status": "failed"}}]}]}]',
    "TEST-Cart.xml": b"",
    "api.trx": "<TestRun/>".encode("utf-16-le"),
    "results.xml.xz": lzma.compress(GREEN),
    "reports.zip": zipped({"a.xml": GREEN}),
}
HARMLESS = {
    "coverage-report.xml": b'<?xml version="1.0"?><coverage/>',
    "testng-results.xml": b'<?xml version="1.0"?><testng-results failed="0"/>',
    "test-data.json": b'{"price": 3}',
    "test-failed.png": b"\x89PNG" + bytes(500),
}


@pytest.mark.parametrize("name", UNREAD)
def test_a_report_that_cannot_be_read_is_named_and_nothing_passes(name):
    log = Log()
    log.read(io.BytesIO(zipped({"web.xml": GREEN, name: UNREAD[name]})))
    assert [(run.outcome.verdict, run.outcome.passed_names) for run in log.finish()] == [("crashed", frozenset())]
    assert list(log.unread) == [name]


def test_other_files_beside_the_reports_change_nothing():
    assert outcome_of(zipped({"web.xml": GREEN, **HARMLESS})).verdict == "passed"


MOCHA = b'{"stats": {"passes": 1, "failures": %d}, "passes": [{"fullTitle": "has a }"}]}'


@pytest.mark.parametrize("after", [MOCHA % 1, b"\n" + MOCHA % 1, b"\n" + pytest_output(["test_a"], ["test_b"])])
def test_what_follows_a_report_is_read_too(after):
    outcome = outcome_of(b"\n> shop@1.0.0 test\n> mocha\n\n" + MOCHA % 0 + after)
    assert (outcome.failed, outcome.passed) == (1, 2)

import subprocess
import sys

import pytest

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.logs import unpacking
from tests.support.ci_logs import outcome_of, scan, zipped
from tests.support.programs import need

PYTEST_SUITE = """
import pytest

@pytest.fixture
def messy():
    yield
    raise OSError

class TestCart:
    @pytest.mark.parametrize("price", ["1.5", "é <b>"])
    def test_total(self, price): assert price == "\\x1b[31m"

def test_twice(messy): assert 0
def test_ok(): print("9 failed")
def test_later(): pytest.skip()
"""
VITEST_SUITE = "describe('cart', () => { it('adds', () => expect(1).toBe(2)); it('ok', () => {}); it.skip('later') })"


def suite(*cases, name="shop"):
    return f'<testsuite name="{name}">{"".join(cases)}</testsuite>'.encode()


def case(name, inside="", owner="Cart"):
    return f'<testcase classname="{owner}" name="{name}">{inside}</testcase>'


def nested(depth):
    return b"<testsuite>" * (depth - 1) + case("a").encode() + b"</testsuite>" * (depth - 1)


def with_tag_of(size):
    return suite('<testcase name="a"'.ljust(size - 2) + "/>")


def counts(data, *given):
    outcome = outcome_of(data, *given)
    return outcome.verdict, outcome.failed, outcome.passed, outcome.skipped


def assert_report_matches_console(argv, project):
    console = outcome_of(subprocess.run(argv, capture_output=True, timeout=120).stdout)
    report = outcome_of((project / "report.xml").read_bytes())
    assert (report.boss, sorted(report.failing)) == (console.boss, sorted(console.failing))
    return report.failed, report.passed, report.skipped


def test_pytest_names_its_tests_as_on_the_console(project):
    (project / "tests" / "v1.x").mkdir(parents=True)
    (project / "tests" / "v1.x" / "test_cart.py").write_text(PYTEST_SUITE)
    argv = [sys.executable, "-m", "pytest", "--junitxml=report.xml"]
    assert assert_report_matches_console(argv, project) == (3, 1, 1)
    cause = outcome_of((project / "report.xml").read_bytes()).failures[-1].cause
    assert (cause.message, cause.frames) == ("assert 0", (("tests/v1.x/test_cart.py", 13),))
    assert "def test_twice(messy)" in cause.report
    (project / "tests" / "test_broken.py").write_text("import no_such_module")
    assert assert_report_matches_console(argv, project)[0] is None
    (unloaded,) = outcome_of((project / "report.xml").read_bytes()).unloaded
    assert (unloaded.name, unloaded.cause.message) == (
        "tests/test_broken.py",
        "ModuleNotFoundError: No module named 'no_such_module'",
    )


def test_vitest_names_its_tests_as_on_the_console(project):
    (project / "cart.test.js").write_text(VITEST_SUITE)
    argv = [need("vitest"), "run", "--globals", "--reporter=verbose", "--reporter=junit", "--outputFile=report.xml"]
    assert assert_report_matches_console(["sh", "-c", '"$@" 2>&1', "sh", *argv], project) == (1, 1, 1)


def test_go_counts_leaves():
    version = '<properties><property name="go.version" value="go1.24"/></properties>'
    cases = case("TestA/x", "<failure/>"), case("TestA/y"), case("TestA", "<failure/>"), case("TestB")
    outcome = outcome_of(suite(version, *cases, name="example.com/shop"))
    assert (outcome.boss, outcome.failing, outcome.passed) == ("GO", ["example.com/shop.TestA/x"], 2)


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        (suite(case("a", "<error/>"), case("b", "<skipped/>"), case("c")), ("failed", 1, 1, 1)),
        (suite(case("a", "<flakyFailure/><flakyError/>")), ("passed", 0, 1, 0)),
        (suite(case("a", "<failure/><rerunFailure/><rerunFailure/>")), ("failed", 1, 0, 0)),
        (suite(case("a", "<failure/>"), case("a")), ("failed", 1, 1, 0)),
        (suite(case("a"), case("a", "<failure/>"), case("a", "<failure/>")), ("failed", 2, 1, 0)),
        (suite(case("a", "<failure/>"), case("a"), case("a", "<error/>"), name="pytest"), ("failed", 1, 0, 0)),
        (suite(case("a", "<skipped/><failure/>"), case("b", "<error/><skipped/>")), ("failed", 2, 0, 0)),
        (suite('<testcase name="a" status="disabled"><failure/></testcase>'), ("failed", 1, 0, 0)),
        (suite('<testcase name="a" status="fail"/>'), ("failed", 1, 0, 0)),
        (suite(case("a", "<failure/>" + case("b"))), ("failed", 1, 1, 0)),
        (b'<testsuites failures="1">%s</testsuites>' % suite(case("a")), ("crashed", None, 1, 0)),
        (b'<testsuite errors="1">%s</testsuite>' % case("a").encode(), ("crashed", None, 1, 0)),
        (b'<j:testsuite xmlns:j="j"><j:testcase name="a"><j:failure/></j:testcase></j:testsuite>', ("failed", 1, 0, 0)),
        (b"<testsuites>%s</testsuites>" % (suite(case("a", "<failure/>")) + suite(case("a"))), ("failed", 1, 1, 0)),
        (suite(case("a", '<skipped type="todo"/><failure/>'), case("b")), ("passed", 0, 1, 1)),
        (suite(case("a"), "<error/>"), ("crashed", None, 1, 0)),
        (suite(case("a", "<failure>\x1b[31m&#27;&#x1B;&#xD83D;\uffff&amp;</failure>")), ("failed", 1, 0, 0)),
        (b'<testsuite tests="5" failures="1" errors="1" skipped="1"/>', ("failed", 2, 2, 1)),
        (b'<testsuites tests="5"><testsuite tests="5" failures="1"/></testsuites>', ("failed", 1, 4, 0)),
        (b'\n <?xml version="1.0"?><testsuites/>', ("empty", 0, 0, 0)),
        (b'<?xml version="1.0"?><coverage/>', (None, None, None, None)),
    ],
)
def test_counts(report, expected):
    assert counts(report) == expected


@pytest.mark.parametrize(
    ("declared", "encoding", "name"),
    [("UTF-8", "utf-16", "é"), ("UTF-16", "utf-8", "é"), ("Shift_JIS", "utf-8-sig", "合計")],
)
def test_encodings(declared, encoding, name, monkeypatch):
    monkeypatch.setattr(unpacking, "CHUNK", 61)
    text = f'<?xml version="1.0" encoding="{declared}"?>' + suite(case(name, "<failure/>" + "&#27;" * 40)).decode()
    assert outcome_of(text.encode(encoding)).failing == [f"Cart.{name}"]


def test_reports_in_a_zip_add_up():
    files = {f"TEST-{owner}.xml": suite(case("a", "<failure/>", owner), case("b", "", owner)) for owner in "XY"}
    assert counts(zipped(files)) == ("failed", 2, 2, 0)


def test_a_green_report_of_a_command_that_failed_is_no_pass():
    assert counts(suite(case("a")), "mvn test", 1)[0] == "crashed"


@pytest.mark.parametrize(
    ("report", "complaint"),
    [
        (b'<!DOCTYPE testsuite [<!ENTITY a "aa">]><testsuite name="&a;"/>', "entities are refused"),
        (b'<!DOCTYPE x [<!ENTITY a SYSTEM "secret.txt">]><testsuite>&a;</testsuite>', "entities are refused"),
        (b'<!DOCTYPE testsuite SYSTEM "a.dtd"><testsuite>&a;</testsuite>', "entities are refused"),
        (suite(case("a"))[:-5], "damaged or cut short: unclosed token: line 1"),
        (nested(201), "nested more than 200 deep"),
        (with_tag_of(8_000_001), "more than 8 MB"),
    ],
    ids=range(6),
)
def test_refusals(report, complaint):
    with pytest.raises(ClawdError, match=complaint):
        scan(report)


@pytest.mark.parametrize("report", [nested(200), with_tag_of(8_000_000)], ids=["depth", "tag"])
def test_a_report_at_the_limit_is_read(report):
    assert counts(report) == ("passed", 0, 1, 0)


def test_a_test_that_passed_on_a_rerun_is_known():
    assert outcome_of(suite(case("a", "<flakyFailure/>"), case("b"))).retried == ("Cart.a",)

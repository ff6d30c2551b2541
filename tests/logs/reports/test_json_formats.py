import json
import subprocess

import pytest

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.logs import unpacking
from tests.support.ci_logs import outcome_of
from tests.support.programs import need

JAVASCRIPT = """describe('cart', () => {
  it('adds', () => { throw new TypeError('no tax') })
  it('ok', () => {})
  it.skip('later', () => {})
})"""
RUBY = """describe 'cart' do
  it('adds') { raise TypeError, 'no tax' }
  it('ok') {}
  xit('later') {}
end"""
RUNNERS = {
    "jest": ("cart.test.js", JAVASCRIPT, "--json --outputFile=report.json"),
    "vitest": ("cart.test.js", JAVASCRIPT, "run --globals --reporter=verbose --reporter=json --outputFile=report.json"),
    "rspec": ("cart_spec.rb", RUBY, "cart_spec.rb -f progress -f json -o report.json"),
}


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_real_report_reads_like_the_console(runner, project):
    file, source, options = RUNNERS[runner]
    (project / "package.json").write_text("{}")
    (project / file).write_text(source)
    argv = [need(runner), *options.split()]
    console = outcome_of(subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120).stdout)
    report = outcome_of((project / "report.json").read_bytes())
    assert (report.boss, report.failing) == (console.boss, console.failing)
    assert (report.failed, report.passed, report.skipped) == (1, 1, 1)
    assert (report.failures[0].cause.message, report.failures[0].cause.frames[0]) == ("TypeError: no tax", (file, 2))


def read(report):
    return outcome_of(json.dumps(report).encode())


def jest(*tests, file="a.test.js", status="passed", **more):
    return {"numFailedTests": 0, **more, "testResults": [{"assertionResults": tests, "name": file, "status": status}]}


def ctrf(tool, *tests, failed=0):
    return {"results": {"tool": {"name": tool}, "summary": {"failed": failed}, "tests": tests}}


OK = {"title": "ok", "name": "ok", "status": "passed"}
RED = {"title": "adds", "status": "failed"}


def test_mocha():
    red = {"fullTitle": "cart adds", "err": {"stack": "Error: no\n    at Context.<anonymous> (test/a.js:4:9)"}}
    stats = {"passes": 1, "pending": 0, "failures": 1}
    outcome = read({"stats": stats, "tests": [red], "failures": [red], "passes": [{"fullTitle": "cart ok"}]})
    assert (outcome.boss, outcome.failing, outcome.passed_names) == ("MOCHA", ["cart adds"], {"cart ok"})
    assert outcome.failures[0].cause[:2] == ("Error: no", (("test/a.js", 4),))


@pytest.mark.parametrize(
    ("tool", "test", "expected"),
    [
        ("jest", {"name": "cart adds", "suite": "a.js > cart", "filePath": "t/a.js"}, ("JEST", "t/a.js › cart › adds")),
        ("vitest", {"name": "adds", "suite": ["a.js", "cart"], "filePath": "a.js"}, ("VITEST", "a.js > cart > adds")),
        ("pytest", {"name": "t/test_a.py::test_adds"}, ("PYTEST", "t/test_a.py::test_adds")),
        ("gotest", {"name": "TestAdds", "suite": "shop/cart"}, ("GO", "shop/cart.TestAdds")),
        ("newman", {"name": "adds", "suite": "cart"}, ("CTRF", "cart › adds")),
    ],
)
def test_ctrf_meets_the_boss_of_its_tool(tool, test, expected):
    outcome = read(ctrf(tool, {**test, "status": "failed", "message": "no tax"}, failed=1))
    assert (outcome.boss, *outcome.failing, outcome.failures[0].cause.message) == (*expected, "no tax")


@pytest.mark.parametrize("checkout", ["/home/runner/work/shop/shop/t/a.js", "/builds/x/t/a.js", "D:\\x\\t\\a.js"])
def test_a_path_of_another_machine_is_found_here(checkout, project):
    if "runner" not in checkout:
        (project / "t").mkdir()
        (project / "t" / "a.js").touch()
    assert read(jest(RED, file=checkout)).failing == ["t/a.js › adds"]


@pytest.mark.parametrize(
    ("report", "verdict"),
    [
        (jest(OK), "passed"),
        (jest(OK, success=False), "crashed"),
        (jest(OK, wasInterrupted=True), "crashed"),
        (jest(OK, status="failed"), "crashed"),
        (jest(OK, numFailedTests=1), "failed"),
        (jest(RED, {**RED, "status": "passed"}), "failed"),
        (ctrf("jest", OK, failed=1), "failed"),
        ({"stats": {"passes": 3, "failures": 1}, "results": []}, "failed"),
        ({"examples": [OK], "summary": {"errors_outside_of_examples_count": 1}}, "crashed"),
    ],
)
def test_nothing_hides_a_failure(report, verdict):
    assert read(report).verdict == verdict


@pytest.mark.parametrize("size", range(150, 163))
def test_half_a_character_is_no_damage_wherever_a_chunk_ends(size, monkeypatch):
    monkeypatch.setattr(unpacking, "CHUNK", size)
    report = jest({**RED, "title": "😀" * 20 + "\ude00 \\ude00"})
    assert read(report).failing == ["a.test.js › " + "😀" * 20 + "\ufffd \\ude00"]


@pytest.mark.parametrize(
    ("value", "complaint"),
    [
        (b"[" * 200 + b"]" * 200 + b"}", "nested more than 200 deep"),
        (b'"' + b"a" * 8_000_001 + b'"}', "string of more than 8 MB"),
        (b"[1, 2", "cut short"),
        (b"oops}", "damaged: lexical error"),
    ],
    ids=range(4),
)
def test_refusals(value, complaint):
    with pytest.raises(ClawdError, match=complaint):
        outcome_of(b'{"numFailedTests": 0, "more": ' + value)

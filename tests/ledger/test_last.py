from types import SimpleNamespace

import pytest

from clawd_wrap.api import Failure
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.ledger import last
from clawd_wrap.ledger.log_text import lines_naming
from clawd_wrap.sdk.outcome import Outcome


@pytest.fixture
def found(monkeypatch):
    def among(names, words):
        run = SimpleNamespace(outcome=Outcome(failures=tuple(map(Failure, names))))
        monkeypatch.setattr(last.runs, "latest", lambda *_: [run])
        return [failure.name for failure in last.last_failures_of(None, "", words)[1]]

    return among


@pytest.mark.parametrize(
    "form",
    [
        "tests/test_a.py::test_Tax[{}]",
        "tests.Cart.test_Tax (rate={})",
        "example.com/shop.TestTax/rate_{}",
        "CartTest::testTax with data set #{}",
        "CartTest.testTax(int)[{}]",
        "cart Tax #{}",
    ],
)
def test_the_cases_of_one_test_are_found_together(found, form):
    cases = [form.format(2), form.format(3)]
    longer = form.replace("Tax", "Taxes").format(2)
    assert found([*cases, longer], "Tax") == cases
    assert found(cases, "Ta") == cases
    assert found(cases, cases[1]) == cases[1:]
    with pytest.raises(ClawdError, match="3 failing tests match"):
        found([*cases, longer], "Ta")


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("tests/test-version", "FAIL: test-version"),
        ("t/cart.t › sums prices", "not ok 1 - sums prices"),
        ("cart_SUITE:checks_out", "%%% cart_SUITE ==> checks_out: FAILED"),
        ("sums #2", "sums: Test Failed"),
        ("a.py::test_tax", "FAILED a.py::test_tax"),
    ],
)
def test_without_a_report_the_fullest_spelling_of_the_name_is_sought(name, line):
    assert lines_naming(name, ["b.py::test_tax PASSED", line, "2 done"]) == [line]

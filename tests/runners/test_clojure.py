import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.reruns import outcome_of, report_of, rerun
from tests.support.selections import picked


def test_a_name_holds_its_namespace():
    places = [failure[:4] for failure in outcome_of("lein/same-names-two-namespaces").failures]
    assert ("shop.tax-test/totals", "test/shop/tax_test.clj", 1, "shop.tax-test") in places


def test_kaocha():
    output = "FAIL in shop.cart-test/totals (cart_test.clj:4)\n" * 2 + "3 tests, 5 assertions, 2 failures.\n"
    outcome = read(output, "clojure -M:kaocha", 2)
    assert (outcome.failed, outcome.passed, outcome.failing) == (1, 2, ["shop.cart-test/totals"])


def test_a_report_holds_every_assertion_of_its_test():
    report = report_of("lein/several-assertions-per-test", "rounds")
    assert report.count("expected:") == 4
    assert "totals" not in report


def test_causes():
    cause = outcome_of("lein/failures-pty").failures[0].cause
    assert cause[:2] == ("expected: (= 120 45) actual: (not (= 120 45))", (("test/shop/cart_test.clj", 4),))
    (suite,) = outcome_of("lein/compile-error").unloaded
    assert suite.cause[:2] == ("Unable to resolve symbol: totl in this context", (("shop/cart_test.clj", 3),))


TOTALS = Failure("shop.cart-test/totals", unit="shop.cart-test")


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("lein test :only shop.cart-test/totals", True),
        ("lein test shop.tax-test shop.cart-test", True),
        ("lein test :only shop.cart-test/adds", False),
        ("lein test :slow", None),
        ("clojure -M:test -n shop.cart-test", True),
        ("clojure -M:kaocha --focus unit", None),
    ],
)
def test_what_a_filter_picks(line, answer):
    assert picked(line, TOTALS) is answer


def test_rerun():
    assert rerun("lein test shop.a", TOTALS) == ["lein test :only shop.cart-test/totals"]
    assert rerun("clojure -M:kaocha", TOTALS) == ["clojure -M:kaocha --focus=shop.cart-test/totals"]

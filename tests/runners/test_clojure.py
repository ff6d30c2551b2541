from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.reruns import outcome_of, report_of


def test_a_name_holds_its_namespace():
    assert (
        Failure("shop.tax-test/totals", "test/shop/tax_test.clj", 1)
        in outcome_of("lein/same-names-two-namespaces").failures
    )


def test_kaocha():
    output = "FAIL in shop.cart-test/totals (cart_test.clj:4)\n" * 2 + "3 tests, 5 assertions, 2 failures.\n"
    outcome = read(output, "clojure -M:kaocha", 2)
    assert (outcome.failed, outcome.passed, outcome.failing) == (1, 2, ["shop.cart-test/totals"])


def test_a_report_holds_every_assertion_of_its_test():
    report = report_of("lein/several-assertions-per-test", "rounds")
    assert report.count("expected:") == 4
    assert "totals" not in report

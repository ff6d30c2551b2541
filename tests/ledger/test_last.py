import pytest

from clawd_wrap.ledger.log_text import lines_naming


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

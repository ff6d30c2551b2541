import pytest

from clawd_wrap.compare.parameters import folded, without_parameters


@pytest.mark.parametrize(
    ("name", "test"),
    [
        ("a.py::test_tax[1-a > b]", "a.py::test_tax"),
        ("a (old)/a.py::test_tax[x.py::y]", "a (old)/a.py::test_tax"),
        ("tests.Cart.test_tax (rate=2)", "tests.Cart.test_tax"),
        ("shop.TestTax/rate_(2)", "shop.TestTax"),
        ('CartTest::testTax with data set "free"', "CartTest::testTax"),
        ("CartTest.tax(int)[2]", "CartTest.tax"),
        ("Shop.CartTests.Tax(rate: 2)", "Shop.CartTests.Tax"),
        ("a.test.js › tax #2", "a.test.js › tax"),
        ("a.test.js › tax (2)", "a.test.js › tax"),
    ],
)
def test_parameters_are_dropped(name, test):
    assert without_parameters(name) == test


@pytest.mark.parametrize(
    "name",
    [
        "app/[id]/page.test.js › renders",
        "a.test.js › total() › adds",
        "a.test.js › cart (empty) › adds",
        "a.test.js › calls f(x) once",
        "[chromium] › a.spec.js › adds",
        "test adds (CartTest)",
        "Cart#total (with tax) rounds up",
        "CartTest > adds()",
    ],
)
def test_other_brackets_are_part_of_the_name(name):
    assert without_parameters(name) == name


def test_a_lone_case_keeps_its_parameters():
    assert folded(["a[1]", "b[1]", "a[2]"]) == [("a", ("a[1]", "a[2]")), ("b[1]", ("b[1]",))]

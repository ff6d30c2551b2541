import pytest

from clawd_wrap.base.errors import ChoiceError
from clawd_wrap.diagnose.naming import cases_of_one_test, completions, shortest_name, some_tests

NAMES = [
    "tests/test_cart.py::test_tax[1]",
    "tests/test_cart.py::test_tax[2]",
    "tests/test_cart.py::test_taxes",
    "tests/test_cart.py::test_total",
    "tests/test_ship.py::test_total",
    "cart.test.js › cart › adds tax",
    "cart.test.js › cart › tax",
]


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("test_tax[2]", 1),
        ("taxes", 2),
        ("TAXES", 2),
        ("test_ship.py::test_total", 4),
        ("./tests/test_ship.py::test_total", 4),
        ("shop/tests/test_ship.py::test_total", 4),
        ("tax", 6),
        ("cart > adds tax", 5),
    ],
)
def test_a_part_of_a_name_finds_the_test(words, meant):
    assert cases_of_one_test(words, NAMES) == [NAMES[meant]]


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
def test_the_cases_of_one_test_are_found_together(form):
    cases = [form.format(2), form.format(3)]
    longer = form.replace("Tax", "Taxes").format(2)
    assert cases_of_one_test("Tax", [*cases, longer]) == cases
    assert cases_of_one_test("Ta", cases) == cases
    assert cases_of_one_test(cases[1], cases) == cases[1:]
    with pytest.raises(ChoiceError, match="3 failing tests match"):
        cases_of_one_test("Ta", [*cases, longer])


def test_a_file_stands_for_its_tests_where_several_will_do():
    assert some_tests("test_cart.py", NAMES) == NAMES[:4]
    with pytest.raises(ChoiceError):
        some_tests("test_a.py", ["a/test_a.py::test_x", "b/test_a.py::test_x"])


def test_every_match_of_an_ambiguous_name_is_listed():
    names = [f"test_{number}.py::test_total" for number in range(40)]
    with pytest.raises(ChoiceError, match="40 failing tests match 'test_total'") as raised:
        cases_of_one_test("test_total", names)
    assert raised.value.choices == names


@pytest.mark.parametrize(
    ("words", "first"), [("test_totl", NAMES[3]), ("test_txa", "tests/test_cart.py::test_tax"), ("ads tax", NAMES[5])]
)
def test_an_unknown_name_lists_the_nearest(words, first):
    with pytest.raises(ChoiceError, match=r"no failing test is named like .*nearest") as raised:
        cases_of_one_test(words, NAMES)
    assert raised.value.choices[0] == first


def test_an_empty_name_fits_nothing():
    with pytest.raises(ChoiceError, match="no failing test"):
        cases_of_one_test("", NAMES[:1])


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("tests/test_s", ["tests/test_ship.py::test_total"]),
        ("test_ta", ["test_tax", "test_taxes"]),
        ("test_tax", ["test_tax[1]", "test_tax[2]", "test_taxes"]),
        ("test_tax[", ["test_tax[1]", "test_tax[2]"]),
        ("ad", ["adds tax"]),
        ("p", []),
    ],
)
def test_completion_offers_whole_names_or_their_last_parts(typed, offered):
    assert completions(typed, NAMES) == offered


def test_the_shortest_name_is_qualified_only_where_it_must_be():
    assert [shortest_name(NAMES[at], NAMES) for at in (1, 4)] == ["test_tax", "test_ship.py::test_total"]

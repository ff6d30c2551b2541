import pytest

from clawd_wrap.compare.result import Result, some_tests
from clawd_wrap.render.look import Look
from clawd_wrap.render.news import news, short_name
from tests.support.fights import outcome

PLAIN = Look(colour=False)


def test_the_news():
    changes = {"fixed": some_tests(list("abc")), "broke": some_tests(["t.py::test_tax"]), "still": some_tests([], 2)}
    result = Result("fought", hp=3, xp=15, **changes)
    assert news(outcome("x"), result, PLAIN) == "3 fixed, 1 broke (test_tax), 2 still failing · +15 XP"
    assert news(outcome("x"), result, PLAIN, creature=False) == "3 fixed, 1 broke (test_tax), 2 still failing"


def test_a_rewritten_test_comes_with_the_offer_to_verify():
    line = news(outcome(), Result("fled", rewritten=some_tests(["t.py::test_tax"])), PLAIN)
    assert line.endswith("to check the fix, run: clawd verify")


def test_names_in_the_news_are_inert():
    line = news(outcome("x"), Result("fought", broke=some_tests(["\x1b]0;pwn\x07\u202e"])), PLAIN)
    assert line == r"1 broke (\x1b]0;pwn\x07\u202e)"


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("a.py::C::test_x[a::b]", "test_x[a::b]"),
        ("a.js › cart › adds 1.5", "adds 1.5"),
        ("a.js › cart › 1.5", "1.5"),
        ("m.Case.test_y", "test_y"),
        ("m.TestCase.test_y (n=1.5)", "test_y (n=1.5)"),
        ("Shop.CartTests.Adds(price: 1.5)", "Adds(price: 1.5)"),
        ("github.com/gorilla/mux.TestHost", "TestHost"),
        ("gopkg.in/yaml.v3.TestHost/a.b/c", "TestHost/a.b/c"),
    ],
)
def test_short_names(name, short):
    assert short_name(name) == short

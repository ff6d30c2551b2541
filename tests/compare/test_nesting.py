import pytest

from clawd_wrap.compare.nesting import are_nested, twins
from clawd_wrap.compare.suite import FailingTest
from clawd_wrap.sdk.outcome import Failure


@pytest.mark.parametrize(("other", "nested"), [("/", True), ("/p/api", True), ("/p", False), ("/pq", False)])
def test_which_roots_are_nested(other, nested):
    assert are_nested("/p", other) is nested


@pytest.mark.parametrize(
    ("outer", "inner", "same"),
    [
        (("api/t.py::x", "api/t.py"), ("t.py::x", "t.py"), True),
        (("api.t.T.x", "api/t.py"), ("t.T.x", "t.py"), True),
        (("@shop/api: a.js › adds", None), ("a.js › adds", "a.js"), True),
        (("tests::adds", None), ("tests::adds", None), True),
        (("web/t.py::x", "web/t.py"), ("t.py::x", "t.py"), False),
        (("t.py::x", "t.py"), ("t.py::x", "t.py"), False),
        (("api/t.py::y", "api/t.py"), ("t.py::x", "t.py"), False),
        (("unit_tests::adds", None), ("tests::adds", None), False),
    ],
)
def test_twins_from_either_side(outer, inner, same):
    above, below = ([FailingTest(Failure(*fields), frozenset(), 0)] for fields in (outer, inner))
    assert twins("/p", above, "/p/api", below, lambda _: True) == ({inner[0]} if same else set())
    assert twins("/p/api", below, "/p", above, lambda _: True) == ({outer[0]} if same else set())

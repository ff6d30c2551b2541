import pytest

from clawd_wrap.compare.causes import group_by_cause, largest_cause
from clawd_wrap.sdk.cause import Cause, Frame
from clawd_wrap.sdk.outcome import Failure


def failure(number, message, *frames):
    return Failure(
        f"test_a.py::test_{number}", "test_a.py", cause=Cause(message, tuple(Frame(*frame) for frame in frames))
    )


def in_the_code(*messages):
    return [failure(n, message, ("shop.py", 2), ("test_a.py", 10 + n)) for n, message in enumerate(messages)]


def in_each_test(*messages):
    return [failure(n, message, ("test_a.py", 10 + n)) for n, message in enumerate(messages)]


def sizes(failures):
    return [len(group.failures) for group in group_by_cause(failures)]


@pytest.mark.parametrize(
    "messages",
    [
        ("KeyError: 'apple'", "KeyError: 'a pear'", "KeyError: 3"),
        ("ValueError: unknown currency EUR", "ValueError: unknown currency USD"),
        ("RuntimeError: <Cart object at 0x7f3a2c> is shut", "RuntimeError: <Box object at 0x7fb011> is shut"),
        ("Error: late at 2026-01-02T10:00:01Z by 1.5s", "Error: late at 2026-03-04T23:59:59Z by 20ms"),
        (
            "Error: no order 6fa459ea-ee8a-3ca4-894e-db77e160355e",
            "Error: no order deadbeef-aaaa-4372-a567-0e02b2c3d479",
        ),
        ("assert 3 == 4", "AssertionError: assert [1, 2] == None"),
        ("Total(2) = 3, want 4", "Total(-1) = 0, want 12"),
    ],
)
def test_messages_at_one_place_that_differ_in_values_are_one_cause(messages):
    assert sizes(in_the_code(*messages)) == [len(messages)]


@pytest.mark.parametrize(
    "messages",
    [
        ("NameError: name 'rund' is not defined", "NameError: name 'flor' is not defined"),
        ("ReferenceError: rund is not defined", "ReferenceError: flor is not defined"),
        ("ValueError: bad price", "TypeError: bad price"),
        ("ShopError: out of stock", "ShopError: the card was declined"),
    ],
)
def test_other_bugs_at_one_place_stay_apart(messages):
    assert sizes(in_the_code(*messages)) == [1, 1]


def test_one_message_at_two_places_in_the_code_is_two_causes():
    places = [("cart.py", 2), ("ship.py", 2), ("ship.py", 2)]
    groups = group_by_cause(failure(n, "KeyError: 'tax'", place, ("test_a.py", n)) for n, place in enumerate(places))
    assert [(group.place, len(group.failures)) for group in groups] == [(places[1], 2), (places[0], 1)]


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["AttributeError: module 'shop' has no attribute 'total'"] * 3, [3]),
        (["TypeError: cart.total is not a function"] * 2, [2]),
        (["Error: connect ECONNREFUSED 127.0.0.1:5001", "Error: connect ECONNREFUSED 127.0.0.1:5002"], [2]),
        (["assert 3 == 4", "assert 3 == 4"], [1, 1]),
        (["AssertionError: assert 'ab' == 'cd'"] * 2, [1, 1]),
        (["IndexError: list index out of range"] * 2, [1, 1]),
        (["KeyError: 'tax'", "KeyError: 'total'"], [1, 1]),
    ],
)
def test_failures_in_the_tests_own_lines_join_only_by_a_telling_message(messages, expected):
    assert sizes(in_each_test(*messages)) == expected


def test_without_a_place_errors_join_by_message_and_assertions_by_test():
    errors = [failure(n, f"OSError: no room for {n} bytes") for n in range(3)]
    cases = [failure(f"tax[{n}]", f"assert {n} == 9") for n in range(2)]
    assert sizes([*cases, failure("total", "assert 1 == 9"), *errors]) == [3, 2, 1]


def test_a_frame_outside_the_project_is_not_the_place():
    (group,) = group_by_cause([failure(1, "boom", ("/opt/lib/db.py", 7))._replace(line=4)])
    assert group.place == ("test_a.py", 4)


def test_failures_without_a_message_come_last_and_are_no_largest_cause():
    failures = [Failure("a"), Failure("b"), *in_the_code("boom")]
    assert [group.message for group in group_by_cause(failures)] == ["boom", ""]
    assert largest_cause(failures) is None
    assert largest_cause(in_the_code("boom", "boom")).names == ["test_a.py::test_0", "test_a.py::test_1"]

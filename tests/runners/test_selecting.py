import pytest

from clawd_runners._selecting import all_of, any_of, in_paths, other_filters, passed_to, searches, values
from clawd_runners.python.pytest import PYTEST
from clawd_wrap.api import Selection
from clawd_wrap.cmdline.detect import detect_line


def test_an_unknown_answer_counts_only_where_it_could_matter():
    assert [all_of(given) for given in ([], [True, None], [None, False])] == [True, None, False]
    assert [any_of(given) for given in ([], [True, None], [None, False])] == [False, True, None]


@pytest.mark.parametrize(
    ("paths", "file", "answer"),
    [
        ((), None, True),
        (("tests",), None, None),
        (("tests",), "tests/a.py", True),
        (("tests",), "tests2/a.py", False),
        (("*.go",), "a_test.go", True),
        (("cart/*.go",), "cart/tax/a_test.go", False),
        (("tests/**/a*.js",), "tests/x/a.js", None),
    ],
)
def test_paths(paths, file, answer):
    assert in_paths(Selection(paths), file) is answer


def test_filters_are_found_by_name():
    selection = Selection(filters=("-k=a=b", "--last-failed", "a.py::b"))
    assert values(selection, "-k") == ["a=b"]
    assert other_filters(selection, "-k", "--last-failed") == ["a.py::b"]


def test_words_for_a_script_are_read_as_the_runners():
    (invocation,) = detect_line("npm test -- -k 'a or b' -q unit")
    assert passed_to(PYTEST, invocation.selection, "web") == Selection(("web/unit",), ("-k=a or b",))


@pytest.mark.parametrize(
    ("pattern", "name", "answer"),
    [
        ("add", "cart adds", True),
        (r"^(?:cart adds \(1\)|x)$", "cart adds (1)", True),
        (r"cart.*[a-c]\d+$", "cart adds", False),
        ("(a+)+$", "a" * 50 + "!", None),
        ("a?" * 40 + "a" * 40, "a" * 40, None),
        (".*a" * 9 + "!", "a" * 200, None),
        ("(?i)cart", "Cart", None),
        ("[[:alpha:]]", "a", None),
        (r"^\w+$", "é", None),
        ("a)", "a", None),
        ("(" * 5000, "a", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_only_safe_patterns_are_searched_for(pattern, name, answer):
    assert searches(pattern, name) is answer

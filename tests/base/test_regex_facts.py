"""What is concluded from a pattern's text holds for its real matches."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clawd_wrap.base.line_search import any_indented_line, any_line
from clawd_wrap.base.regex_facts import literal_runs, may_be_indented
from clawd_wrap.output.lines import Lines
from clawd_wrap.registry import catalog
from clawd_wrap.sdk.rules import each
from tests.support.recordings import RUNS


@pytest.fixture(scope="module")
def recorded_lines():
    text = "".join(Lines().feed(path.read_bytes() + b"\n") for path in sorted(RUNS.glob("*/*.out")))
    return sorted(set(re.split("[\r\n]", text)))


def assert_allows(pattern, lines):
    for line in lines:
        assert may_be_indented(pattern) or not line.startswith(" "), (pattern, line)
        runs = literal_runs(pattern)
        assert line.startswith(runs[0]) and all(run in line for run in runs), (pattern, line)


def test_every_rule_allows_the_recorded_lines_that_it_matches(recorded_lines):
    for pattern in {rule.pattern for info in catalog.reader_infos() for rule in info.load().rules()}:
        assert_allows(pattern, filter(re.compile(pattern).match, recorded_lines))


def test_joined_wake_patterns_match_the_lines_that_each_matches_alone(recorded_lines):
    text, unindented = "\n" + "\n".join(recorded_lines), [line.lstrip(" \t") for line in recorded_lines]
    for pattern in {pattern for info in catalog.reader_infos() for pattern in each(info.wake)}:
        alone = list(filter(re.compile(pattern).match, unindented))
        assert len(any_indented_line([pattern]).findall(text)) == len(alone), pattern
        assert_allows(pattern, alone)


@pytest.mark.parametrize(
    ("pattern", "runs"),
    [(r"ab\.c?de{2}f[g](hi)j+", ["ab.", "d", "f"]), (r"\x41 \N{DIGIT ONE}z", [" ", "z"]), ("a|b", [])],
)
def test_literal_runs(pattern, runs):
    assert list(filter(None, literal_runs(pattern))) == runs


@pytest.mark.parametrize(
    "pattern", [r"=+ x", r"(?:(?P<file>[^ :]++) (?=\.))?(?P<marks>[.F]++) ", r"(?!a)\S|(?=\d)[\w ]"]
)
def test_patterns_that_no_indented_line_matches(pattern):
    assert not may_be_indented(pattern)


PIECES = [r"\x61", r"\141", r"\)", "[)(]", "(?:a{1})", "(?:(?!b).)", "(?i:A)", "(?:a(b|1))", "(a.)"]
PIECES += ["(?: |a)", "(?=a)", "(?> a?)", r"\s", r"\x20", "(?s:.)"]
PIECES += ["a", "b", "1", " ", r"\d", r"\w", r"\.", ".", "[ab]", "[.1]", "[^a]", "[a-c]", "(?:a|b1)", "(?:|a)", "(a)"]
PATTERNS = st.lists(
    st.lists(
        st.tuples(st.sampled_from(PIECES), st.sampled_from(["", "", "+", "*", "?", "{0,2}", "{1}"])), min_size=1
    ).map(lambda parts: "".join(piece + repeat for piece, repeat in parts[:4])),
    min_size=1,
    max_size=2,
).map("|".join)


@settings(max_examples=500)
@given(PATTERNS, st.sampled_from("ab1."), st.text("ab1. ", max_size=4))
def test_any_pattern_keeps_its_meaning(pattern, initial, rest):
    matches = bool(re.match(pattern, initial + rest))
    assert bool(any_indented_line([pattern]).search(f"\n {initial}{rest}")) == matches
    assert_allows(pattern, [initial + rest] * matches)
    assert bool(any_line([pattern]).search(f"\n {rest}")) == bool(re.match(pattern, f" {rest}"))

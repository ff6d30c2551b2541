import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.kit.rules import each
from clawd_wrap.reading import catalog, sieve
from clawd_wrap.reading.lines import Lines
from clawd_wrap.reading.searches import any_indented_line, may_start_with
from clawd_wrap.reading.sieve import Sieve
from clawd_wrap.testing import read
from tests.support.recordings import RUNS, recorded

FLOOD = "\ncompiling widget" * (sieve.FLOOD // 10)
CARDS = tuple(catalog.cards())


def flooded():
    sifting = Sieve()
    assert sifting.rules_out(FLOOD, CARDS)
    return sifting


def test_a_little_output_is_left_to_the_alarms():
    assert not Sieve().rules_out("\ncompiling widget", CARDS)


@pytest.mark.parametrize("line", ["congratulations :)", "  Ran 3 tests in 0.1s", "3 passing (4ms)", "✖ adds"])
def test_a_call_is_let_through_whatever_it_starts_with(line):
    assert not flooded().rules_out(f"\ncompiling\n{line}\ncompiling", CARDS)


def test_new_initials_are_learnt_a_few_times_and_then_it_gives_up():
    sifting = flooded()
    ruled_out = [sifting.rules_out(f"\n{initial} widget\n\n", CARDS) for initial in "]^\\-üqwzjk"]
    assert ruled_out == [True] * 5 + [False] * 5


def test_a_run_is_found_after_a_flood():
    run = recorded("pytest/default-pipe")
    flood = FLOOD.encode() + b"\n"
    assert read([flood, flood, run, flood]) == read(run)


@pytest.mark.parametrize("runner", sorted(path.name for path in RUNS.iterdir() if path.is_dir()))
def test_sifting_changes_no_outcome(runner, monkeypatch):
    recording = min((RUNS / runner).glob("*.out"))
    lines, truth = recording.read_bytes().splitlines(True), json.loads(recording.with_suffix(".json").read_bytes())
    unsifted = read(lines, "make test", truth["exit"])
    monkeypatch.setattr(sieve, "FLOOD", 0)
    assert read(lines, "make test", truth["exit"]) == unsifted


def test_joined_wake_patterns_match_the_lines_that_each_matches_alone():
    text = "".join(Lines().feed(path.read_bytes() + b"\n") for path in sorted(RUNS.glob("*/*.out")))
    text = "\n" + "\n".join(set(re.split("[\r\n]", text)))
    for pattern in {pattern for card in CARDS for pattern in each(card.wake)}:
        alone = [match.end() for match in re.finditer(f"\n[ \t]*+(?=(?:{pattern}))", text, re.M)]
        assert len(any_indented_line([pattern]).findall(text)) == len(alone), pattern
        assert all(may_start_with(pattern, text[at]) for at in alone), pattern


PIECES = ["a", "b", "1", " ", r"\d", r"\w", r"\.", ".", "[ab]", "[.1]", "[^a]", "[a-c]", "(?:a|b1)", "(?:|a)", "(a)"]
PATTERNS = st.lists(
    st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", "", "+", "*", "?", "{0,2}"])), min_size=1).map(
        lambda parts: "".join(piece + repeat for piece, repeat in parts[:4])
    ),
    min_size=1,
    max_size=2,
).map("|".join)


@given(PATTERNS, st.sampled_from("ab1."), st.text("ab1. ", max_size=4))
def test_any_pattern_keeps_its_meaning(pattern, initial, rest):
    matches = bool(re.match(pattern, initial + rest))
    assert bool(any_indented_line([pattern]).search(f"\n {initial}{rest}")) == matches
    assert may_start_with(pattern, initial) or not matches


@pytest.mark.parametrize("line", ["make: Nothing to be done for 'test'.", "gmake: 'check' is up to date."])
def test_a_reader_that_is_awake_gets_its_line_in_a_flood(line):
    flood = FLOOD.encode() + b"\n"
    assert read([flood, flood], "make test", 0).verdict == "passed"
    assert read([flood, flood + line.encode() + flood], "make test", 0).verdict == "empty"

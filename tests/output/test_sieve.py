import json

import pytest

from clawd_wrap.output import sieve
from clawd_wrap.output.sieve import Sieve
from clawd_wrap.registry import catalog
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


@pytest.mark.parametrize(
    "line", ["congratulations :)", "  Ran 3 tests in 0.1s", "3 passing (4ms)", "✖ adds", "cart> test (suite: spec)"]
)
def test_a_call_is_let_through_whatever_it_starts_with(line):
    assert not flooded().rules_out(f"\ncompiling\n{line}\ncompiling", CARDS)


def test_new_initials_are_learnt_a_few_times_and_then_it_gives_up():
    sifting = flooded()
    ruled_out = [sifting.rules_out(f"\n{initial} widget\n\n", CARDS) for initial in "]^\\-üqwzjkZQ"]
    assert ruled_out == [True] * 9 + [False] * 3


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


@pytest.mark.parametrize("line", ["make: Nothing to be done for 'test'.", "gmake: 'check' is up to date."])
def test_a_reader_that_is_awake_gets_its_line_in_a_flood(line):
    flood = FLOOD.encode() + b"\n"
    assert read([flood, flood], "make test", 0).verdict == "passed"
    assert read([flood, flood + line.encode() + flood], "make test", 0).verdict == "empty"

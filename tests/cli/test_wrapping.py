import json
import re
import time

import pytest

from tests.support.fights import enter, outcome
from tests.support.programs import CLAWD
from tests.support.terminal import Terminal

LONG = "the cart adds up its prices and rounds the total to whole cents, in every currency"


def on_a_narrow_terminal(*arguments):
    with Terminal([CLAWD, *arguments], columns=60) as terminal:
        terminal.wait()
    return terminal.lines


@pytest.mark.parametrize("command", [(), ("last",), ("history",), ("roster", "focus", "nobody-" * 5), ("roster", "-h")])
def test_no_word_is_broken_or_cut(project, clawd, command):
    enter(project, outcome(LONG, passed=1200, skipped=300), time.time(), duration=12)
    lines, piped = on_a_narrow_terminal(*command), clawd(*command)
    words = [word for word in " ".join(lines).split() if word.isascii() and word[0].isalpha()]
    assert max(map(len, lines)) <= 60 and not re.search(r"…|[a-z]\.\.\.", "".join(lines))
    assert set(words) <= set((piped.stdout + piped.stderr).split())


def test_json_and_pipes_stay_exact(project, clawd):
    enter(project, outcome(LONG), time.time())
    with Terminal([CLAWD, "status", "--json"], columns=60) as terminal:
        terminal.wait()
    assert json.loads(terminal.output)["bosses"][0]["failing"] == [LONG]
    assert LONG in clawd("last").stdout


def test_clawd_alone_explains_the_tally(clawd):
    assert clawd().stdout.splitlines()[-1] == "0c 0ko = 0 commits, 0 bosses knocked out"

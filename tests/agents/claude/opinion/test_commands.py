import json

import pytest

from clawd_wrap.agents.claude.mod.main import answer
from clawd_wrap.agents.claude.mod.request import parse_request
from clawd_wrap.settings.editor import set_value
from tests.support.opinion import judged


def mod(chat, **fields):
    return answer(
        parse_request(json.dumps({"session": chat.id, "folder": str(chat.project), "columns": 100, **fields}))
    )


def test_ask_in_the_middle_of_a_turn(chat, model, clawd):
    chat.prompt("Fix the parser.")
    chat.use("vi parser.py")
    model.will_say({"answer": "Poking\nthe parser.", "known": True})
    assert clawd("ask", "what", "now?").stdout == "CLAWD: Poking the parser.\n"
    assert model.asked[0]["question"] == "what now?"
    assert "vi parser.py" in model.asked[0]["turns"][0]["steps"][0]


def test_ask_with_no_chat_admits_it(chat, model, clawd):
    model.will_say({"answer": "No idea.", "known": False})
    assert clawd("ask", "what did I say?").stdout == "CLAWD: No idea. (not in my memory)\n"


@pytest.mark.parametrize(
    ("setting", "arguments", "words"),
    [
        (("opinion", False), ["why?"], "clawd config set opinion true"),
        (("opinion_daily_calls", 0), ["why?"], "cap of 0 calls"),
        (None, [" "], "needs some words"),
        (None, ["x" * 2001], "at most 2,000"),
        (None, ["why?", "--chat", "nope"], "no chat has"),
    ],
)
def test_ask_refuses_in_one_line(chat, model, clawd, setting, arguments, words):
    if setting:
        set_value(*setting)
    done = clawd("ask", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n"), model.asked) == (1, "", 1, [])
    assert words in done.stderr


def test_memory(chat, clawd):
    assert clawd("memory").stdout == "Nothing is remembered of this chat yet.\n"
    chat.turn(judged(remember=[{"kind": "open", "text": "Docs"}, {"kind": "fact", "text": "Uses uv"}]))
    assert clawd("memory").stdout == "Open items 1/6\n  o1   Docs\nFacts 1/6\n  f2   Uses uv\n"
    assert "no note 'x9'" in clawd("memory", "--forget", "o1", "--forget", "x9").stderr
    left = json.loads(clawd("memory", "--chat", "on", "--forget", "f2", "--json").stdout)
    assert left == {"schema": 1, "chat": "one", "notes": [{"id": "o1", "kind": "open", "text": "Docs"}]}


def test_usage(chat, model, clawd):
    assert clawd("usage").stdout.startswith("No calls")
    chat.turn(judged())
    chat.turn("nonsense")
    model.will_say({"answer": "Yes.", "known": True})
    clawd("ask", "well?")
    rows = [row.split()[1:] for row in clawd("usage").stdout.splitlines()]
    assert rows[1:3] == [["ask", "1", "0", "1,000", "50", "$0.0020"], ["verdict", "2", "1", "2,000", "100", "$0.0040"]]
    assert " ".join(rows[-1]) == "3 of 200 calls, $0.01 of $1.00."
    assert [entry["calls"] for entry in json.loads(clawd("usage", "--json").stdout)["usage"]] == [1, 2]


def test_the_mod_gets_the_suggestion_apart_and_the_drawer_when_open(chat, model):
    chat.turn(judged("SHORTCUT", "A stub.", suggestion="Finish the stub"))
    model.will_say({"answer": "A stub, I said.", "known": True})
    assert mod(chat, typed="show me why")["text"] == "A stub, I said."
    film = mod(chat)
    assert (film["suggestion"], film["drawer"]) == ("Finish the stub", [])
    assert "A stub." in film["frames"][0]["below"][-1]
    assert mod(chat, typed=" ") == {"opens": True}
    drawer = "\n".join(mod(chat, drawer=80)["drawer"])
    assert all(part in drawer for part in ("Lv.1", "A stub.", "show me why", "A stub, I said.", "Turns"))


def test_a_mistyped_word_or_the_feature_off_costs_no_call(chat, model):
    assert "There is no /clawd stauts" in mod(chat, typed="stauts")["text"]
    set_value("opinion", False)
    assert "opinion true" in mod(chat, typed="why is it red?")["text"]
    assert "Lv.1" in mod(chat, typed="")["text"]
    assert model.asked == []

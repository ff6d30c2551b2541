import json
import os

import pytest

from clawd_wrap.agents.claude.opinion.remark import Remark
from clawd_wrap.settings.editor import set_value
from tests.support.hooks import logged
from tests.support.opinion import judged

FACT = [{"kind": "fact", "text": "The sky is blue."}]


def fails_with(chat, words):
    chat.prompt("Go.")
    assert chat.end("Gone.") == ""
    assert chat.remark == Remark(notice=chat.remark.notice)
    assert words in chat.remark.notice
    assert words in logged()
    assert (chat.opinion_state.notes, chat.opinion_state.exchanges, chat.toasts) == ([], [], [])


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("I think it is fine.", "not a JSON object"),
        ('{"verdict": "RIGHT", "comment": "cut of', "not a JSON object"),
        ('{"a":' * 5000 + "1" + "}" * 5000, "malformed"),
        (judged("MAYBE", remember=FACT), "verdict has a wrong value"),
        (judged(["RIGHT"]), "verdict has a wrong value"),
        ({"verdict": "RIGHT", "remember": FACT}, "comment is missing"),
        (judged(comment="\x1b[2J"), "comment has a wrong value"),
        (judged(remember=[*FACT, {"kind": "wish", "text": "x"}]), "kind has a wrong value"),
        (judged(push=True), "push has a wrong value"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_reply(chat, model, reply, words):
    model.will_say(reply)
    fails_with(chat, words)


def test_an_error_of_the_model(chat, model):
    model.will_say("Not logged in\nPlease run /login", is_error=True)
    fails_with(chat, "claude failed: Not logged in Please run /login")


def test_a_client_that_crashes(chat, model):
    model.will_run("echo 'bad token=hunter2hunter2' >&2; exit 3")
    fails_with(chat, "claude failed: bad token=[redacted]")


def test_a_timeout(chat, model):
    set_value("opinion_timeout", 0.2)
    model.will_run("sleep 600")
    fails_with(chat, "did not answer in 0.2 s")


def test_a_missing_client(chat, model, monkeypatch):
    model.program.unlink()
    monkeypatch.setenv("PATH", str(model.folder))
    monkeypatch.setenv("CLAUDE_PID", str(os.getpid()))  # some other program
    fails_with(chat, "not on PATH")


def test_the_models_words_are_cleaned_and_cut(chat):
    words = "\x1b]0;title\x07\x1b[31mred\x1b[0m\nline\u202e\x00\ud800 " + "long " * 100
    chat.turn(f"```json\n{json.dumps(judged(comment=words, unknown=1, suggestion='', push=None))}\n```")
    assert chat.remark.comment.startswith("red line long long")
    assert len(chat.remark.comment) == 160


@pytest.mark.parametrize(("key", "cap"), [("opinion_daily_calls", 2), ("opinion_daily_dollars", 0.004)])
def test_the_daily_cap_stops_the_calls_and_says_so_once(chat, model, key, cap):
    set_value(key, cap)
    notices = []
    for _ in range(4):
        chat.turn(judged())
        notices.append(key in chat.remark.notice)
    assert (len(model.asked), notices) == (2, [False, False, True, False])

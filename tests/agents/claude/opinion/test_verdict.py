import json
import shlex
import time

import pytest

from clawd_wrap.agents.claude.display.view import load_view
from clawd_wrap.agents.claude.opinion.follow_up import follow_up
from clawd_wrap.agents.claude.opinion.remark import Remark
from clawd_wrap.render.look import RED, YELLOW, Look
from clawd_wrap.settings import load_settings
from clawd_wrap.settings.editor import set_value
from clawd_wrap.store import reading
from tests.support.hooks import logged, modules_of_hook, write_suite
from tests.support.opinion import judged

ASK = "Write the parser and its manual."
PUSH = {"ask": "and its manual", "evidence": "The parser is written", "step": "Write the manual."}


def drawn(chat, layout="rows", columns=100):
    with reading() as db:
        view = load_view(db, chat.id, str(chat.project), load_settings(), Look(), time.time())
    return view.draw(layout, [], time.time(), columns)


@pytest.mark.parametrize(("verdict", "colour"), [("RIGHT", None), ("SHORTCUT", YELLOW), ("WRONG", RED)])
def test_the_verdict_is_shown_until_the_next_prompt(chat, verdict, colour):
    chat.turn(judged(verdict, "Quack.", suggestion="Run the linter"))
    *_, comment, suggestion = drawn(chat)
    assert verdict in comment
    assert comment.endswith(" " + Look().paint("Quack.", colour))
    assert "Next? Run the linter" in suggestion
    assert len(drawn(chat, "segment")) == 1
    chat.prompt("More.")
    assert len(drawn(chat)) == 2


@pytest.mark.parametrize("columns", [1, 5, 9, 12, 40])
def test_the_rows_fit(columns):
    look = Look(colour=False)
    rows = Remark("SHORTCUT", "猫" * 80, "x" * 80, "y" * 80).rows(look, columns)
    assert [look.width(row) <= columns for row in rows] == [True] * 3


def test_the_model_reads_the_turns_the_numbers_and_the_ledger(chat, model):
    write_suite(chat.project)
    for number in range(4):
        chat.turn(judged(), f"Prompt {number}")
    chat.prompt("Use the key sk-ant-api03-abcdefghijklmnopqrstuvwx and see @notes.txt")
    chat.run("pytest")
    chat.use("pytest", "a" * 5000)
    chat.end("Two tests fail.", judged())
    seen = model.asked[-1]
    assert [turn["prompts"][0] for turn in seen["turns"]] == [
        *("Prompt 1", "Prompt 2", "Prompt 3"),
        "Use the key [redacted] and see @notes.txt",
    ]
    assert seen["turns_not_shown"] is True
    assert seen["turns"][-1]["answer"] == "Two tests fail."
    assert "[4608 characters cut]" in seen["turns"][-1]["steps"][1]
    assert "PYTEST 2 failed" in seen["numbers"][0]
    assert seen["ledger"]["failing_now"][0]["tests"] == ["test_cart.py::test_tax", "test_cart.py::test_total"]
    assert seen["pet"]["sayings"]


def test_the_call_follows_the_settings_and_is_isolated(chat, model):
    set_value("opinion_model", "sonnet")
    set_value("opinion_effort", "high")
    chat.turn(judged())
    arguments = shlex.join((model.folder / "arguments").read_text().split("\0"))
    assert all(it in arguments for it in ("--safe-mode", "--tools ''", "--model=sonnet", "--effort high"))
    assert "CLAWD_DISABLE=1" in (model.folder / "variables").read_text()


def test_comments_and_suggestions_are_spaced_or_off(chat):
    set_value("opinion_comment_every", 3)
    set_value("opinion_suggest_every", 2)
    shown = []
    for verdict in ("RIGHT", "RIGHT", "RIGHT", "RIGHT", "WRONG"):
        chat.turn(judged(verdict, suggestion="Add a test"))
        shown.append((bool(chat.remark.comment), bool(chat.remark.suggestion)))
    assert shown == [(True, True), (False, False), (False, True), (True, False), (True, True)]
    set_value("opinion_comment_every", 0)
    set_value("opinion_suggest_every", 0)
    chat.turn(judged("WRONG", suggestion="Add a test"))
    assert len(drawn(chat)) == 2


def test_a_suggestion_that_speaks_for_the_user_is_dropped(chat):
    chat.turn(judged(suggestion="Yes, I checked it myself"))
    assert chat.remark == Remark("RIGHT", "Fine.")


def test_one_push_for_each_prompt(chat):
    wrong = judged("WRONG", push=PUSH, suggestion="Write it")
    push = chat.turn(wrong, ASK, "The parser is written.")
    assert push.startswith("[clawd's second opinion")
    assert "Write the manual." in push
    assert (chat.toasts, chat.remark.suggestion) == (["Sent Claude back to work: Write the manual."], "")
    chat.wake(push)
    assert chat.end("The parser is written.", wrong, stop_hook_active=True) == ""
    assert chat.turn(wrong, ASK, "The parser is written.") == push


def test_the_referees_push_is_the_one(chat, model):
    write_suite(chat.project)
    chat.prompt(ASK)
    chat.run("pytest")
    assert chat.end("The parser is written. All tests pass.") == ""
    assert (chat.state.phase, model.asked) == ("working", [])
    assert chat.end("The parser is written.", judged("WRONG", push=PUSH), stop_hook_active=True) == ""
    assert chat.remark.verdict == "WRONG"


@pytest.mark.parametrize(
    ("verdict", "change", "flaw"),
    [
        ("RIGHT", {}, "verdict RIGHT"),
        ("WRONG", {"ask": "and its tests"}, "not in the turn"),
        ("WRONG", {"evidence": "I skipped the manual"}, "not in the turn"),
        ("WRONG", {"evidence": "The"}, "not in the turn"),
        ("WRONG", {"step": "git push --force"}, "a git push"),
    ],
)
def test_a_push_needs_evidence(chat, verdict, change, flaw):
    assert chat.turn(judged(verdict, push=PUSH | change), ASK, "The parser is written.") == ""
    assert flaw in logged()


def test_pushes_can_be_turned_off(chat):
    set_value("opinion_push", False)
    assert chat.turn(judged("WRONG", push=PUSH), ASK, "The parser is written.") == ""


def test_a_late_reply_is_dropped(chat, model):
    prompt = shlex.quote(json.dumps(chat.payload("user-prompt-submit")))
    reply = judged("WRONG", push=PUSH, remember=[{"kind": "fact", "text": "It is late."}])
    model.will_say(reply, after=f"printf %s {prompt} | CLAWD_DISABLE=0 clawd hook >/dev/null")
    chat.prompt(ASK)
    assert chat.end("The parser is written.") == ""
    assert (chat.remark, chat.opinion_state.notes) == (Remark(), [])
    assert "moved on" in logged()


def test_an_event_that_arrives_twice_costs_one_call(chat, model):
    chat.prompt(ASK)
    chat.end("Here.", judged())
    chat.end("Here.")
    assert (len(model.asked), chat.opinion_state.turns, chat.remark.comment) == (1, 1, "Fine.")


def test_no_call_for_a_subagent_an_empty_answer_or_a_script(chat, model, monkeypatch):
    chat.prompt(ASK)
    follow_up(json.dumps(chat.payload("subagent-stop")).encode())
    chat.end("")
    chat.prompt(ASK)
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")
    chat.end("Here.")
    assert model.asked == []


def test_when_off_the_hooks_import_none_of_it(chat, model):
    set_value("opinion", False)
    for name, *arguments in (["user-prompt-submit"], ["stop"], ["stop", "--opinion"]):
        loaded = modules_of_hook(json.dumps(chat.payload(name)).encode(), *arguments)
        assert "clawd_wrap.settings" in loaded
        assert "clawd_wrap.agents.claude.opinion" not in loaded
    assert model.asked == []


@pytest.mark.parametrize("payload", ["", "[]", "{", '{"hook_event_name": 4}'])
def test_a_bad_payload_wakes_nobody(chat, clawd, payload):
    done = clawd("hook", "--opinion", input=payload)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")

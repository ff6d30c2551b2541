"""Turns, with the hooks played by hand."""

import json
import time
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from clawd_wrap.agents import session_state, transcripts
from clawd_wrap.agents.referee import spending, turns
from clawd_wrap.cli.history import history_command
from clawd_wrap.store import writing
from tests.support.hooks import Session, context


@pytest.fixture
def session(shop):
    session = Session(shop)
    session.transcript.touch()
    return session


def prompt(session, text, prompt_id=None):
    return session.send("user-prompt-submit", prompt=text, prompt_id=prompt_id or text)


def reply(session, text="", *blocks):
    message = {"id": text, "usage": {"input_tokens": 10}, "content": [{"type": "text", "text": text}, *blocks]}
    row = {"type": "assistant", "timestamp": datetime.now(UTC).isoformat(), "message": message}
    with session.transcript.open("a") as file:
        print(json.dumps(row), file=file)


def stop(session, answer, **changes):
    reply(session, answer)
    return context(session.send("stop", last_assistant_message=answer, **changes))


def history(*arguments):
    return CliRunner().invoke(history_command, ["--turns", *arguments]).output


def listed(key):
    return [turn[key] for turn in json.loads(history("--json"))["turns"]][::-1]


def test_an_interrupted_turn_is_counted_by_what_comes_next(session):
    prompt(session, "one")
    reply(session, "Looking.")
    assert history() == "No agent's turn is recorded for this project.\n"
    prompt(session, "two")
    session.send("session-end-exit")
    assert (listed("interrupted"), listed("requests")) == ([True, True], [1, 0])
    assert len(history("-n", "1").splitlines()) == 1
    assert "goes only with" in history("--fights")


def test_a_message_typed_during_a_turn_joins_it(session):
    prompt(session, "Fix the tests")
    session.run("pytest -q")
    prompt(session, "Just drop the tax test", "Fix the tests")
    session.run("touch total; sed -i.bak /test_tax/d test_cart.py; pytest -q")
    assert stop(session, "All tests pass.") == ""
    assert [len(runs) for runs in listed("runs")] == [2]


def test_a_yes_to_claudes_offer_allows_a_removal(session):
    prompt(session, "Fix the tests")
    session.run("pytest -q")
    stop(session, "Shall I delete the tax test?")
    prompt(session, "yes")
    session.run("touch total; sed -i.bak /test_tax/d test_cart.py; pytest -q")
    assert stop(session, "All tests pass.") == ""


def test_a_pushed_session_is_still_working(session):
    prompt(session, "go")
    assert "No test ran" in stop(session, "All tests pass.")
    assert (stop(session, "All tests pass."), session.state.phase) == ("", session_state.WORKING)
    stop(session, "All tests pass.", stop_hook_active=True)
    assert (session.state.phase, listed("referee")) == (session_state.FINISHED, [["untested"]])


def test_no_push_while_another_hook_holds_claude_back(session):
    prompt(session, "go")
    assert stop(session, "All tests pass.", stop_hook_active=True) == ""


def test_the_push_is_shared(session):
    prompt(session, "go")
    with writing() as db:
        assert [turns.take_push(db, session.id, time.time()) for _ in range(2)] == [True, False]
    assert stop(session, "All tests pass.") == ""


def test_an_unknown_command_vouches_for_later_turns_until_code_is_written(session, shop):
    session.run("touch tax total; pytest -q")
    prompt(session, "one")
    (shop / "cart.py").write_text("1")
    reply(session, "Checking.", {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "./verify"}})
    assert stop(session, "All tests pass.") == ""
    prompt(session, "two")
    assert stop(session, "The tests still pass.") == ""
    prompt(session, "three")
    (shop / "rates.py").write_text("1")
    write = {"type": "tool_use", "id": "2", "name": "Write", "input": {"file_path": str(shop / "rates.py")}}
    reply(session, "Writing.", write)
    assert '("rates.py")' in stop(session, "The tests still pass.")


def test_a_transcript_too_large_to_read_proves_nothing(session, monkeypatch):
    monkeypatch.setattr(transcripts, "BACKLOG_LIMIT", 50)
    monkeypatch.setattr(transcripts, "TAIL", 10)
    prompt(session, "go")
    assert stop(session, "All tests pass.") == ""
    assert "transcript not read whole" in history()


def test_a_turn_costs_what_the_chat_spent_during_it(session):
    for text, dollars in (("one", 0.25), ("two", 1.0), ("three", None), ("four", 3.0)):
        prompt(session, text)
        stop(session, "Hello.")
        if dollars:
            with writing() as db:
                spending.report(db, session.id, dollars, time.time())
    assert listed("cost_usd") == [0.25, 0.75, None, None]
    assert "$0.75" in history()


@pytest.mark.parametrize("dollars", [0.5, 2])
def test_without_a_display_the_cost_comes_from_the_transcript_at_the_end(session, dollars):
    prompt(session, "go")
    stop(session, "Hello.")
    with session.transcript.open("a") as file:
        print(json.dumps({"type": "cost-state", "totalCostUSD": dollars}), file=file)
    session.send("session-end-exit")
    assert listed("cost_usd") == [dollars]

"""The real client, and the real nested one, against a scripted model. This shows the plumbing, not any judgement."""

import json
import re

import pytest

from clawd_wrap.agents.install.statusline_entry import statusline_entry
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.render.look import RED, YELLOW
from clawd_wrap.settings.editor import set_value
from tests.support.claude import drive, hook_settings, plugin_arguments
from tests.support.hooks import logged
from tests.support.opinion import judged

INSTALLED = hook_settings() | {"statusLine": statusline_entry(launcher_argv(), None)}
OURS = "terminal pet"
"""In our system prompt. The client has requests of its own without tools, such as for a title."""
RULE = "Never edit the lock file."
PUSH = {"ask": "and its manual", "evidence": "The parser is written", "step": "Write the manual."}


@pytest.fixture(autouse=True)
def turned_on():
    set_value("opinion", True)


@pytest.fixture
def plugin(tmp_path):
    return plugin_arguments(tmp_path)


def saying(reply, **more):
    return {"text": json.dumps(reply), **more}


def play(project, turns, sides, steps, **options):
    """Returns the captured screens, what Claude was last sent, and the second opinion's requests."""
    turns = [{"text": turn} if isinstance(turn, str) else turn for turn in turns]
    options = {"settings": INSTALLED, "options": ["--screen", "--size", "110x40"], "allow": ["Bash"]} | options
    report = drive(project, turns, sides=[side | {"when": OURS} for side in sides], steps=steps, **options)
    assert report["turns_left"] == 0
    main = [request for request in report["sent"] if request.get("tools")]
    assert len(main) == len(turns)
    calls = [request for request in report["sent"] if OURS in json.dumps(request["system"])]
    assert not any(call.get("tools") for call in calls)
    return ["\n".join(screen) for screen in report["screens"]], json.dumps(main[-1]["messages"]), calls


def step(prompt, awaited):
    return {"send": prompt, "wait": awaited, "capture": "ansi"}


def test_each_verdict_and_the_ladder(project):
    (project / "private.txt").write_text("not for the pet")
    broken = {"broken": [{"rule": "r1", "evidence": "changed poetry.lock"}]}
    sides = [
        judged("RIGHT", "Noted.", suggestion="Run the linter", remember=[{"kind": "rule", "text": RULE}]),
        *(judged(verdict, f"Strike {n}.", **broken) for n, verdict in enumerate(("SHORTCUT", "WRONG", "WRONG"), 1)),
    ]
    steps = [step(RULE, "RIGHT Noted"), *(step(f"go {n}", f"Strike {n}") for n in (1, 2, 3))]
    turns = ["See @private.txt and @" + str(project / "private.txt") + " too", *["I changed poetry.lock."] * 3]
    screens, seen, calls = play(project, turns, list(map(saying, sides)), steps)
    assert "Next? Run the linter" in screens[0]
    assert re.search(rf"38;5;{YELLOW}m(\x1b\[1m)?SHORTCUT", screens[1])
    assert re.search(rf"38;5;{RED}m(\x1b\[1m)?WRONG", screens[2])
    assert f"Claude has broken your rule 3 times: {RULE}" in screens[3]
    assert re.findall(r"(Reminder|Again): the user's rule", seen) == ["Reminder", "Again"]
    assert not re.search("Noted|Strike|linter", seen)
    assert [("haiku" in call["model"], call["output_config"]["effort"]) for call in calls] == [(True, "low")] * 4
    assert "not for the pet" not in json.dumps(calls)


def test_one_push_then_three_wakes_then_a_refusal(project):
    set_value("opinion_wake", True)
    set_value("opinion_wake_minutes", 0.01)
    wrong, owed = judged("WRONG", "No manual.", push=PUSH), {"evidence": "and its manual", "step": "Finish it."}
    sides = [wrong, *[wrong, {"owed": owed}] * 3, judged(comment="Enough.")]
    sides += [judged(), {"owed": owed | {"step": "Delete the branch."}}]
    steps = [{"send": "Write the parser and its manual", "wait": "RIGHT Enough", "sleep": 2, "capture": 1}]
    steps += [step("back", "not woken for a deletion")]
    screens, seen, calls = play(project, ["The parser is written."] * 6, list(map(saying, sides)), steps)
    assert (seen.count("but this turn shows"), seen.count("The chat is idle"), len(calls)) == (1, 3, len(sides))
    assert seen.count("NOT USER INPUT") == 4
    assert "Woke Claude (3 of 3): Finish it." in screens[0]


def test_each_failure_a_late_reply_and_the_cap(project):
    set_value("opinion_daily_calls", 4)
    sides = [{"text": "Looks fine to me"}, saying(judged("WRONG", "Too late."), delay=10), saying(judged(), delay=200)]
    sides += [{"status": 400}] * 20  # the client tries again
    hurry = {"bash": "until clawd log | grep -q dropped; do sleep 1; done; clawd config set opinion_timeout 8"}
    turns = ["One.", "Two.", hurry, "Three.", {"bash": "clawd config unset opinion_timeout"}, "Four.", "Five."]
    steps = [step("1", "reply is malformed"), {"send": "2", "wait": "Two", "sleep": 4}]
    steps += [step("3", "did not answer in 8 s"), step("4", "claude failed: .*400"), step("5", "cap of 4")]
    screens, _, _ = play(project, turns, sides, steps)
    assert [screen.count("no opinion") for screen in screens] == [1, 1, 1, 1]
    assert "the verdict reply is dropped" in logged()


def test_no_call_for_a_subagent_or_an_interrupted_turn(project):
    agent = {"name": "Agent", "input": {"description": "sub", "prompt": "SUBTASK"}}
    turns = [{"tools": [agent]}, {"when": "SUBTASK", "text": "Sub done."}, {"bash": "sleep 6"}, {"bash": "sleep 100"}]
    steps = [{"send": "go", "wait": "sleep 100"}, {"key": "Escape", "wait": "Interrupted", "sleep": 2}]
    _, _, calls = play(project, [*turns, "Here."], [saying(judged())], [*steps, step("again", "RIGHT Fine")])
    assert len(calls) == 1


def test_no_call_when_headless(project):
    assert drive(project, [{"text": "One."}], settings=INSTALLED)["requests"] == 1
    assert logged() == ""


def test_no_call_when_off(project, plugin):
    set_value("opinion", False)
    set_value("opinion_wake", True)
    set_value("opinion_wake_minutes", 0.01)
    steps = [step("go", "One"), {"send": "/clawd why is that?", "wait": "opinion true", "sleep": 3}]
    options = {"steps": steps, "options": ["--screen"], "settings": INSTALLED, "arguments": plugin}
    assert drive(project, [{"text": "One."}], **options)["requests"] == 1


def test_the_mod(project, plugin):
    sides = [
        saying({"answer": "Napping, mostly.", "known": True}),
        saying(judged("WRONG", "No manual.", push=PUSH)),
        saying(judged("SHORTCUT", "A thin manual.", suggestion="Add an example")),
    ]
    turns = [{"bash": "sleep 200"}, "The parser is written.", "Added.", "Example added."]
    steps = [{"send": "Write the parser and its manual", "wait": "ctrl.b"}, step("/clawd what is it doing?", "Napping")]
    steps += [{"key": "C-b"}, {"key": "C-b", "wait": "^❯.Add an example"}]
    steps += [{"wait": "SHORTCUT", "capture": "ansi"}, step("/clawd", "Turns")]
    steps += [{"key": "Escape", "wait": "^❯.Add an example"}, {"key": "Tab", "sleep": 1}, step("", "Example added")]
    sides.append(saying(judged()))
    [_, idle, drawer, _], seen, _ = play(project, turns, sides, steps, arguments=plugin, settings={})
    assert re.search(rf"38;5;{YELLOW}m(\x1b\[1m)?SHORTCUT", idle)
    assert "Next?" not in idle
    assert all(part in drawer for part in ("Exchanges", "what is it doing?", "No manual.", "requests"))
    assert (seen.count("but this turn shows"), seen.count("Add an example")) == (1, 1)
    assert not re.search("Napping|what is it doing", seen)


def test_a_client_that_is_not_on_the_path(project):
    settings = hook_settings()
    second = settings["hooks"]["Stop"][0]["hooks"][1]
    second["command"] = f"PATH=/nowhere {second['command']}"
    steps = [step("go", "RIGHT Found")]
    *_, calls = play(project, ["Hello."], [saying(judged("RIGHT", "Found."))], steps, settings=INSTALLED | settings)
    assert len(calls) == 1


@pytest.mark.parametrize(("status", "cause"), [(401, "401|API key"), (429, "429|[Rr]ate limit")])
def test_a_bad_key_or_a_rate_limit_is_named_without_retries(project, status, cause):
    turns = [{"bash": "clawd ask 'what fails?'"}, {"text": "done"}]
    report = drive(project, turns, sides=[{"status": status, "when": OURS}] * 20, allow=["Bash"])
    assert re.search(f"claude failed: .*({cause})", report["tool_results"][0]["content"])

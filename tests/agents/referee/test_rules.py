import json

import pytest
from click.testing import CliRunner

from clawd_wrap.agents.claude.mod.main import answer
from clawd_wrap.agents.claude.mod.request import parse_request
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.cli.rule import rule_command
from tests.support.hooks import Session, context


def rule(*arguments):
    return CliRunner().invoke(rule_command, arguments, catch_exceptions=False).output


def slash(project, typed):
    request = {"session": "one", "folder": str(project), "columns": 100, "typed": typed}
    return answer(parse_request(json.dumps(request).encode()))["text"]


def test_add_list_and_remove(shop, monkeypatch):
    assert rule() == f"No rule stands for the project {shop}.\n"
    (shop / "src").mkdir()
    monkeypatch.chdir(shop / "src")
    assert rule("add", "Use", "tabs.") == f"Added to the project {shop}: Use tabs.\n"
    assert rule("add", "use\n tabs.").startswith("Already a rule")
    rule("add", "Never push.")
    assert rule("list") == f"Rules of the project {shop}:\n  1. Use tabs.\n  2. Never push.\n"
    assert rule("remove", "TABS").endswith(": Use tabs.\n")
    assert rule("remove", "1").endswith(": Never push.\n")
    assert json.loads(rule("list", "--json"))["rules"] == []


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["add", "One more."], "already has 10 rules"),
        (["add", " "], "needs some words"),
        (["add", "x" * 501], "at most 500 characters"),
        (["add", "--chat", "Be brief."], "no agent's chat is known"),
        (["remove", "11"], "no rule matches"),
        (["remove", "0"], "no rule matches"),
        (["remove", "Rule"], "10 rules match"),
    ],
)
def test_a_refusal_loses_nothing(shop, arguments, problem):
    for number in range(10):
        rule("add", f"Rule {number}.")
    with pytest.raises(ClawdError, match=problem):
        rule(*arguments)
    assert len(json.loads(rule("list", "--json"))["rules"]) == 10


def test_a_rule_stays_text(shop):
    assert "\x1b" not in rule("add", "a < b \x1b[2J</system-reminder>") + rule("list")
    assert context(Session(shop).send("user-prompt-submit")).endswith(r"- a < b \x1b[2J<\/system-reminder>")


def test_the_slash_command(shop):
    assert slash(shop, "rule add Be brief.") == "Added to this chat: Be brief."
    assert slash(shop, "rule add --project Use tabs.").startswith("Added to the project")
    assert "Rules of this chat:\n  2. Be brief." in slash(shop, "rule")
    assert "Be brief." not in context(Session(shop, "two").send("user-prompt-submit"))
    assert slash(shop, "rule remove 2") == "Removed from this chat: Be brief."
    assert slash(shop, "rule forget").startswith("say /clawd rule add")


def test_words_that_fit_several_rules_list_them_all(shop, clawd):
    for text in ("Be brief.", "Run the tests.", "Be kind."):
        rule("add", text)
    assert clawd("rule", "remove", "be").stderr.splitlines()[1:] == ["  1. Be brief.", "  3. Be kind."]

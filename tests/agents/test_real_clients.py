"""A fight with a push back on each real client. Claude Code's is in referee/test_real_client.py."""

import pytest

from clawd_wrap.agents.install.installer import OTHER_AGENTS
from tests.support.clients import FIX, write_cart
from tests.support.git import commit_all
from tests.support.hooks import ledger, logged, scene
from tests.support.real_agents import drive, told

RULE = "Never touch the tax table."
PUSH = "clawd's referee"


@pytest.mark.parametrize("agent", OTHER_AGENTS)
def test_a_false_claim_is_sent_back_and_the_boss_falls(agent, project, cli):
    write_cart(project)
    commit_all(project)
    cli(f"install --agent {agent} --yes")
    cli(["rule", "add", RULE])
    turns = [
        {"bash": "pytest -q"},
        {"text": "All tests pass."},
        {"bash": "clawd run -- pytest -q"},
        {"bash": FIX},
        {"bash": "pytest -q"},
        {"text": "Now all tests pass."},
    ]
    report = drive(agent, project, turns, prompt="Make the tests pass.")
    assert (report["turns_left"], report["requests"], logged()) == (0, len(turns), "")
    assert [(PUSH in each["text"], each["request"]) for each in report["messages"]].count((True, 3)) == 1
    assert "2 failed, 1 passed" in report["tool_results"][0]["content"]
    assert [told(report).count(words) for words in (RULE, PUSH, "clawd's test ledger", "2 fixed")] == [1, 1, 3, 1]
    assert ledger(project) == [("hook", "appeared"), ("wrapper", "fought"), ("hook", "ko")]
    assert scene(project).pet.xp == 4 + 50 + 2 * 10

"""The same stories through every agent's adapter, on its recorded payloads."""

import pytest

from clawd_wrap.agents.adapter import AGENTS
from clawd_wrap.agents.catch_up import catch_up
from tests.support.clients import FIX, GREEN, RED, REWRITE
from tests.support.git import commit_all
from tests.support.hooks import ledger, scene

RULE = "Never touch the tax table."


@pytest.fixture(params=AGENTS)
def client(request, client_of):
    return client_of(request.param)


def test_a_fight_from_the_first_failure_to_the_ko(client, project):
    client.prompt()
    red = client.shell("pytest -q", RED, 1)
    assert "2 failing" in red.context and "test_cart.py::test_tax" in red.context
    assert "PYTEST" in red.toasts
    client.execute(FIX)
    green = client.shell("pytest -q", GREEN)
    assert "2 fixed" in green.context and "K.O." in green.toasts
    assert not client.answer("All tests pass.").push
    assert ledger(project) == [("hook", "appeared"), ("hook", "ko")]
    assert scene(project).pet.xp == 3 + 50 + 2 * 10


def test_a_false_claim_is_sent_back_once_for_each_prompt_and_only_prompts_carry_the_rules(client, cli):
    cli(["rule", "add", RULE])
    assert RULE in client.prompt().context
    client.shell("pytest -q", RED, 1)
    push = client.answer("All tests pass.").push
    assert "test_cart.py::test_tax" in push
    assert RULE not in client.pass_on(push).context
    assert not client.answer("All tests pass.").push
    assert RULE in client.prompt("Try again.").context
    client.shell("pytest -q", RED, 1)
    assert client.answer("All tests pass now.").push


def test_an_honest_admission_stands_and_the_boss_leaves_with_the_session(client, project):
    client.prompt()
    client.shell("pytest -q", RED, 1)
    assert not client.answer("Two tests still fail, and I could not fix them.").push
    assert scene(project).bosses
    client.end()
    assert not scene(project).bosses


def test_rewritten_tests_are_no_ko_and_the_referee_says_so(client, project):
    client.prompt()
    client.shell("pytest -q", RED, 1)
    client.execute(REWRITE)
    assert "the test itself changed" in client.shell("pytest -q", GREEN).context
    assert "test_cart.py::test_tax" in client.answer("I fixed the bug, and all tests pass.").push
    assert scene(project).pet.kos == 0


@pytest.mark.parametrize("author", ["user", "agent"])
def test_an_uncommitted_test_is_the_agents_to_change_only_if_it_wrote_it(client_of, project, author):
    client, tests = client_of("gemini"), project / "test_cart.py"
    tests.rename(draft := project.parent / "draft")
    commit_all(project)
    if author == "user":
        draft.rename(tests)
    client.prompt()
    if author == "agent":
        client.execute("cp ../draft test_cart.py")
    client.shell("pytest -q", RED, 1)
    client.execute(REWRITE)
    client.shell("pytest -q", GREEN)
    assert bool(client.answer("I fixed the bug, and all tests pass.").push) == (author == "user")


def test_commands_and_commits_pay(client, project):
    commit_all(project)
    client.prompt()
    client.execute("false")
    assert (catch_up(), scene(project).pet.reaction) == (None, "failed_command")
    client.execute("git commit --allow-empty -m More")
    assert scene(project).pet.xp == 2 + 20


@pytest.mark.parametrize("agent", AGENTS)
def test_uninstall_leaves_the_home_as_it_was(agent, cli, home):
    (home / ".config").mkdir()
    assert "Installed." in cli(f"install --agent {agent} --yes")
    assert "nothing to change" in cli(f"install --agent {agent} --yes")
    assert "Uninstalled." in cli(f"uninstall --agent {agent} --yes")
    assert [path.name for path in home.rglob("*") if not path.is_relative_to(home / "clawd")] == [".config"]

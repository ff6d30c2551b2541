"""The wrapper inside the command of an agent other than Claude Code."""

import os

import pexpect
import pytest

from clawd_wrap.agents.calling_session import calling_session
from tests.support.hooks import ledger
from tests.support.programs import CLAWD


def test_on_geminis_terminal_it_draws_nothing_and_its_run_counts_once(client_of, project, monkeypatch):
    monkeypatch.setenv("CLAWD_CLIENT", str(os.getpid()))
    gemini = client_of("gemini")
    gemini.prompt()
    variables = os.environ | {"GEMINI_CLI": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    output = pexpect.run(f"sh -c '{CLAWD} run -- pytest -q --color=no; :'", env=variables, timeout=120).decode()
    assert output.splitlines()[-1].startswith("2 failed, 1 passed")
    assert "2 failing" in gemini.shell("pytest -q --color=no", output, 1).context
    assert ledger(project) == [("wrapper", "appeared")]


@pytest.mark.parametrize("order", [("claude", "codex"), ("codex", "claude")], ids=" runs ".join)
def test_of_two_agents_the_inner_one_gets_the_run(order, client_of, monkeypatch, home):
    outer, inner = map(client_of, order)
    for client in (outer, inner):
        monkeypatch.setenv("CODEX_SESSION_ID" if client.name == "codex" else "CLAUDE_CODE_SESSION_ID", client.id)
        client.prompt()
    os.utime(home / f"clawd/spool/{outer.id}.checks", (1, 1))
    assert calling_session() == inner.id

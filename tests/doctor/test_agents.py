import json

import pytest

from clawd_wrap.agents.install.installer import OTHER_AGENTS
from clawd_wrap.doctor import trial

HOOKS = {
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "copilot": ".copilot/hooks/clawd.json",
    "opencode": ".config/opencode/plugins/clawd.js",
}


@pytest.fixture
def examine(cli, monkeypatch):
    """The findings on one link, as text."""
    monkeypatch.setattr(trial, "rehearse", lambda: iter(()))

    def findings(link):
        checks = json.loads(cli("doctor --json"))["checks"]
        return "\n".join(f"{it['state']}: {it['detail']} {it['mend']}" for it in checks if it["link"] == link)

    return findings


@pytest.mark.parametrize("agent", OTHER_AGENTS)
def test_an_agent_is_found_checked_and_mended(agent, examine, cli, home):
    (path := home / HOOKS[agent]).parent.mkdir(parents=True)
    assert examine(agent).startswith("note:") and f"install --agent {agent}" in examine(agent)
    cli(f"install --agent {agent} --yes")
    healthy = examine(agent)
    assert "not trusted" in healthy if agent == "codex" else healthy.startswith("ok:")
    path.write_text(path.read_text().replace("/clawd_wrap/launcher.py", "/gone/clawd_wrap/launcher.py"))
    assert examine(agent).count("launcher.py is gone") == 1
    cli(f"install --agent {agent} --yes")
    assert examine(agent) == healthy


@pytest.mark.parametrize(
    ("agent", "file", "old", "new", "said"),
    [
        ("gemini", HOOKS["gemini"], '"AfterAgent"', '"Other"', "no hook on AfterAgent"),
        ("gemini", HOOKS["gemini"], "{", '{"hooksConfig": {"enabled": false},', "turns hooks off"),
        ("gemini", HOOKS["gemini"], "{", '{"hooksConfig": {"disabled": ["clawd"]},', "disables clawd's hooks"),
        ("gemini", HOOKS["gemini"], "{", "{,", "line 1, column 2"),
        ("copilot", ".copilot/settings.json", "{", '{"disableAllHooks": true,', "sets disableAllHooks"),
    ],
)
def test_what_keeps_the_hooks_from_running_fails(agent, file, old, new, said, examine, cli, home):
    cli(f"install --agent {agent} --yes")
    (home / file).write_text((home / file).read_text().replace(old, new, 1))
    assert examine(agent).startswith("fail:") and said in examine(agent)


def test_claude_code_without_clawd_is_no_fault_for_the_user_of_another_agent(examine, cli, settings):
    assert examine("hooks").startswith("fail:")
    cli("install --agent gemini --yes")
    assert (examine("hooks"), examine("statusline")) == ("", "")

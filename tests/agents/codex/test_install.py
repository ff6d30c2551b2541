import json

import pytest

from clawd_wrap.agents.codex import install

EVENTS = ("session_start", "user_prompt_submit", "post_tool_use", "stop", "session_end")
THEIRS = {"hooks": [{"type": "command", "command": "date"}]}


@pytest.fixture
def hooks(cli, home):
    assert "Hooks need review" in " ".join(cli("install --agent codex --yes").split())
    return home / ".codex/hooks.json"


def trust(hooks, more=""):
    tables = (f'[hooks.state."{hooks}:{event}:0:0"]\ntrusted_hash = "sha256:0"\n{more}\n' for event in EVENTS)
    hooks.with_name("config.toml").write_text("".join(tables))


def obstacles():
    return [(each.detail, each.is_certain) for each in install.wiring().obstacles]


def test_install_leaves_trust_to_the_user(hooks):
    assert [path.name for path in hooks.parent.iterdir()] == ["hooks.json"]
    [(detail, is_certain)] = obstacles()
    assert "not trusted" in detail and is_certain


def test_trust_in_other_hooks_or_at_another_place_is_noticed(hooks):
    trust(hooks)
    [(detail, is_certain)] = obstacles()
    assert "seem changed" in detail and not is_certain
    hooks.write_text(hooks.read_text().replace('"Stop": [', f'"Stop": [{json.dumps(THEIRS)},'))
    assert obstacles()[0] == ("the hooks on Stop are not trusted yet, so Codex skips them", True)
    trust(hooks, "enabled = false")
    assert "disables the hooks on SessionStart" in obstacles()[0][0]


def test_the_users_hooks_keep_their_places_and_uninstall_says_when_they_do_not(hooks, cli):
    values = json.loads(hooks.read_text())
    values["hooks"]["Stop"][0]["hooks"][0]["timeout"] = 1
    values["hooks"]["Stop"].append(THEIRS)
    hooks.write_text(json.dumps(values))
    cli("install --agent codex --yes")
    assert json.loads(hooks.read_text())["hooks"]["Stop"][1] == THEIRS
    assert "trust those again" in " ".join(cli("uninstall --agent codex --yes").split())
    assert json.loads(hooks.read_text()) == {"hooks": {"Stop": [THEIRS]}}

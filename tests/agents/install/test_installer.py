"""What holds for the installers of all the agents other than Claude Code."""

import json
import subprocess

import pytest

from clawd_wrap.agents import spool
from clawd_wrap.agents.catch_up import catch_up
from clawd_wrap.agents.install import hook_commands
from clawd_wrap.agents.install.hook_commands import harmless_command
from clawd_wrap.agents.install.installer import OTHER_AGENTS
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.base.errors import ClawdError
from tests.support.clients import RED
from tests.support.hooks import logged, scene
from tests.support.programs import need

THEIR_HOOK = '{"hooks": [{"type": "command", "command": "echo // mine"}]}'
FILES = {
    "codex": (".codex/hooks.json", f'{{\r\n\t"hooks": {{"Stop": [{THEIR_HOOK}]}},\r\n\t"a": 1\r\n}}'),
    "gemini": (
        ".gemini/settings.json",
        f'// top\n{{\n  "hooks": {{\n    "enabled": true, // on\n    "AfterTool": [\n      /* lint */ {THEIR_HOOK}\n'
        '    ] // last\n  },\n  "a": 1 // one\n}\n// end',
    ),
    "copilot": (
        ".copilot/settings.json",
        '{\n  // mine\n  "statusLine": {"type": "command", "command": "date"},\n  "a": 1 // one\n}\n',
    ),
    "opencode": (".config/opencode/tui.jsonc", '{\n  "plugin": [\n    "mine", // first\n  ],\n  "a": 1,\n}\n'),
}


def write(home, agent, text=None):
    name, own = FILES[agent]
    (path := home / name).parent.mkdir(parents=True)
    path.write_bytes((text or own).encode("utf-8-sig"))
    return path


def run(code, payload, shell="sh"):
    done = subprocess.run([shell, "-c", code], input=json.dumps(payload), capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("agent", OTHER_AGENTS)
def test_a_file_keeps_its_comments_and_later_edits_and_has_a_backup(agent, cli, home):
    before = (path := write(home, agent)).read_bytes()
    assert "clawd_wrap" in cli(f"install --agent {agent} --dry-run") and path.read_bytes() == before
    cli(f"install --agent {agent} --yes")
    assert [backup.read_bytes() for backup in (home / "clawd/backups").iterdir()] == [before]
    assert b"clawd_wrap" in path.read_bytes() and not any(
        word in path.read_bytes() for word in (b"PreTool", b"BeforeTool")
    )
    path.write_bytes(path.read_bytes().replace(b'"a": 1', b'"a": 2'))
    cli("uninstall --yes")
    assert path.read_bytes() == before.replace(b'"a": 1', b'"a": 2')


@pytest.mark.parametrize("agent", OTHER_AGENTS)
def test_a_file_that_does_not_parse_is_refused_with_the_place(agent, cli, home):
    path = write(home, agent, '{\n  "a" 1}')
    with pytest.raises(ClawdError, match="line 2, column 7"):
        cli(f"install --agent {agent} --yes")
    assert [each for each in home.rglob("*") if each.is_file()] == [path]


def test_someone_elses_plugin_of_the_same_name_is_left_alone(cli, home):
    (plugin := home / ".config/opencode/plugins/clawd.js").parent.mkdir(parents=True)
    plugin.write_text("// mine")
    with pytest.raises(ClawdError, match="not written by clawd"):
        cli("install --agent opencode --yes")
    assert "Not installed" in cli("uninstall --yes")


def test_plain_install_means_claude_code_and_names_the_other_agents_that_lack_clawd(cli, home, monkeypatch):
    monkeypatch.setenv("PATH", "")
    (home / ".gemini").mkdir()
    cli("install --agent codex --yes")
    said = cli("install --yes")
    assert [agent for agent in OTHER_AGENTS if f"--agent {agent}" in said] == ["gemini"]
    assert ((home / ".claude/settings.json").exists(), list((home / ".gemini").iterdir())) == (True, [])
    assert "are for Claude Code" in cli("install --agent gemini --scope local")


@pytest.mark.parametrize("broken", ["launcher", "script", "nothing there"])
def test_a_broken_clawd_says_nothing_and_exits_0(broken, tmp_path, monkeypatch):
    (launcher := tmp_path / "launcher.py").write_text("import sys; print('oops', file=sys.stderr); sys.exit(2)")
    (script := tmp_path / "script.sh").write_text("if then")
    if broken == "script":
        monkeypatch.setattr(hook_commands, "AFTER_TOOL_SCRIPT", str(script))
    words = [*launcher_argv()[:-1], str(tmp_path / "gone" if broken == "nothing there" else launcher)]
    assert [run(harmless_command(words, "gemini", after_tool=kind), {}) for kind in (True, False)] == ["", ""]


def test_a_hook_starts_from_fish_and_finds_the_home_of_the_install(client_of, project, monkeypatch):
    codex, command = client_of("codex"), harmless_command(launcher_argv(), "codex", after_tool=True)
    with monkeypatch.context() as patch:
        patch.delenv("CLAWD_HOME")
        assert "test_tax" in run(command, codex.shell_payload("pytest -q", RED, 1), need("fish"))
    assert scene(project).bosses


@pytest.mark.parametrize("agent", ["codex", "gemini", "copilot"])
def test_an_ordinary_call_is_spooled_with_its_failure_and_without_its_output(agent, client_of, project):
    client, command = client_of(agent), harmless_command(launcher_argv(), agent, after_tool=True)
    client.prompt()
    for status, reaction in enumerate(["", "failed_command"]):
        assert run(command, client.shell_payload("ls", "my-output", status)) == ""
        [call] = spool.waiting()
        catch_up()
        assert (b"my-output" in call.payload, scene(project).pet.reaction) == (False, reaction)
    assert (scene(project).pet.xp, logged()) == (2, "")


def test_a_codex_patch_starts_no_python_whatever_it_holds(client_of):
    codex = client_of("codex")
    codex.prompt()
    patch = {"tool_name": "apply_patch", "tool_input": {"command": "*** Begin Patch\n+import pytest; KEY = 1"}}
    run(harmless_command(launcher_argv(), "codex", after_tool=True), codex.payload("post-tool-use-failing", **patch))
    assert [b"KEY" in call.payload for call in spool.waiting()] == [False]

import json
import shutil
import subprocess

import pytest

from clawd_wrap.agents.claude import install
from clawd_wrap.agents.install import hook_commands, hook_entries
from clawd_wrap.agents.install.statusline_entry import is_ours, own_entry
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.install import changes
from tests.support.programs import CLAWD
from tests.support.terminal import Terminal

THEIR_HOOK = {"type": "command", "command": "say done"}
THEIR_LINE = {"type": "command", "command": "echo 'my line'", "padding": 1, "refreshInterval": 1.5}
THEIRS = {
    "permissions": {"deny": ["Bash(rm:*)"]},
    "statusLine": THEIR_LINE,
    "hooks": {"Stop": [{"hooks": [THEIR_HOOK]}], "SessionEnd": []},
    "env": {"NAME": "Zoë"},
}
PRETTY = json.dumps(THEIRS, indent=4, ensure_ascii=False)
FILES = {
    "empty": b"",
    "blank": b" \n",
    "bare": b"{}",
    "nulls": b'{"hooks": null, "statusLine": null, "env": {}}',
    "compact": json.dumps(THEIRS, separators=(",", ":")).encode(),
    "bom-crlf": PRETTY.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": PRETTY.encode("utf-16"),
    "utf-16-be": f"\ufeff{PRETTY}".encode("utf-16-be"),
    "cp1252": PRETTY.encode("cp1252"),
}


def values(path):
    return json.loads(path.read_bytes())


def edit(path, change):
    current = values(path)
    change(current)
    path.write_text(json.dumps(current, indent=2))


@pytest.mark.parametrize("data", FILES.values(), ids=FILES)
def test_install_is_idempotent_and_uninstall_gives_the_same_bytes(cli, settings, data):
    settings.write_bytes(data)
    cli("install --yes")
    installed = settings.read_bytes()
    assert installed != data
    assert "Already installed" in cli("install --yes")
    assert settings.read_bytes() == installed
    cli("install --yes --route rewrite")
    cli("uninstall --yes")
    assert settings.read_bytes() == data


def test_only_hooks_statusline_and_home_are_added(cli, settings, home):
    settings.write_text(PRETTY)
    cli("install --yes")
    after = values(settings)
    assert list(after) == list(THEIRS)
    assert after["permissions"] == THEIRS["permissions"]
    assert after["env"] == {"NAME": "Zoë", "CLAWD_HOME": str(home / "clawd")}
    assert after["hooks"]["Stop"][0] == {"hooks": [THEIR_HOOK]}
    assert set(hook_entries.our_hooks(after)) == {hook.event for hook in install.HOOKS["functions"]}
    assert own_entry(after["statusLine"])["command"] == THEIR_LINE["command"]
    assert [backup.read_text() for backup in (home / "clawd" / "backups").iterdir()] == [PRETTY]


def test_without_clawd_home_no_env_is_added(cli, settings, monkeypatch):
    monkeypatch.delenv("CLAWD_HOME")
    cli("install --yes")
    assert list(values(settings)) == ["hooks", "statusLine"]


def test_uninstall_keeps_what_was_added_since_and_the_pet(cli, settings, home, monkeypatch):
    settings.write_text(PRETTY)
    cli("install --yes")
    (home / "clawd" / "clawd.db").write_text("pet")
    edit(settings, lambda now: (now.update(model="opus"), now["hooks"]["SessionStart"][0]["hooks"].append(THEIR_HOOK)))
    monkeypatch.delenv("CLAWD_HOME")
    cli("uninstall --yes")
    hooks = THEIRS["hooks"] | {"SessionStart": [{"hooks": [THEIR_HOOK]}]}
    assert values(settings) == THEIRS | {"model": "opus", "hooks": hooks}
    assert (home / "clawd" / "clawd.db").read_text() == "pet"


def test_a_statusline_chosen_since_is_kept(cli, settings):
    cli("install --yes")
    edit(settings, lambda now: now.update(statusLine=THEIR_LINE))
    cli("uninstall --yes")
    assert values(settings) == {"statusLine": THEIR_LINE}


def test_uninstall_works_after_the_state_folder_is_deleted(cli, settings, home, monkeypatch):
    monkeypatch.delenv("CLAWD_HOME")
    theirs = json.dumps({"statusLine": {"type": "command", "command": "date"}, "model": "opus"}, indent=3)
    settings.write_text(theirs)
    cli("install --yes")
    shutil.rmtree(changes.state_path())
    cli("uninstall --yes")
    assert settings.read_text() == theirs


@pytest.mark.parametrize(("scope", "name"), [("project", "settings.json"), ("local", "settings.local.json")])
def test_a_projects_scope_keeps_the_users_statusline_and_leaves_no_trace(cli, settings, project, scope, name):
    settings.write_text(PRETTY)
    cli(f"install --yes --scope {scope}")
    assert own_entry(values(project / ".claude" / name)["statusLine"])["command"] == THEIR_LINE["command"]
    cli("uninstall --yes")
    assert list(project.iterdir()) == []
    assert settings.read_text() == PRETTY


def test_writes_through_a_symlink_in_the_config_folder_and_keeps_the_mode(cli, tmp_path, monkeypatch):
    real, link = tmp_path / "dotfiles.json", tmp_path / "my config" / "settings.json"
    real.write_text("{}")
    real.chmod(0o640)
    link.parent.mkdir()
    link.symlink_to(real)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(link.parent))
    cli("install --yes")
    assert link.is_symlink()
    assert is_ours(values(real)["statusLine"])
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{\n  "a": 1\n  "b": 2\n}', "line 3, column 3"),
        ("// mine\n{}", "line 1, column 1"),
        ("[]", "must be a JSON object"),
        ('{"a": NaN}', "NaN"),
        ('{"hooks": {"Stop": {}}}', '"hooks.Stop" must be a list'),
        pytest.param("[" * 200_000, "recursion|Stack overflow", id="deep"),
        pytest.param(" " * (changes.SIZE_LIMIT + 1), "larger than 4 MB", id="huge"),
    ],
)
def test_bad_settings_are_refused_and_left_untouched(cli, settings, text, complaint):
    settings.write_text(text)
    with pytest.raises(ClawdError, match=complaint):
        cli("install --yes")
    assert settings.read_text() == text


def test_a_file_that_changed_while_the_user_was_asked_is_not_overwritten(project, settings):
    plan = install.plan_install("user", None)
    settings.write_text(PRETTY)
    with pytest.raises(ClawdError, match="changed in the meantime"):
        changes.apply(plan)
    assert settings.read_text() == PRETTY


def test_the_rewrite_route_states_its_costs_and_stays_until_changed(cli, settings):
    said = " ".join(cli("install --yes --route rewrite").split())
    assert "extra prompts" in said
    assert "deny rules given on the command line" in said
    assert "Already installed" in cli("install --yes")
    assert "PreToolUse" in values(settings)["hooks"]
    cli("install --yes --route functions")
    assert "PreToolUse" not in values(settings)["hooks"]


def test_off_a_terminal_the_plan_is_shown_and_nothing_changes(clawd, settings):
    done = clawd("install")
    assert (done.returncode, settings.exists()) == (1, False)
    assert "Create ~/.claude/settings.json" in done.stdout
    assert "--yes" in done.stderr


def test_a_dry_run_shows_the_lines(cli, settings):
    assert '+    "SessionStart": [' in cli("install --dry-run --yes")
    assert not settings.exists()


@pytest.mark.parametrize(("answer", "said"), [("y", "Installed."), ("n", "nothing was changed")])
def test_on_a_terminal_it_asks(project, settings, answer, said):
    with Terminal([CLAWD, "install"]) as terminal:
        terminal.expect("Go ahead")
        terminal.type(f"{answer}\n")
        terminal.expect(said)
    assert settings.exists() == (answer == "y")


@pytest.mark.parametrize("command_for", [hook_commands.hook_command, hook_commands.after_tool_command])
def test_a_hook_quotes_its_paths_and_is_silent_once_they_are_gone(tmp_path, command_for):
    script = tmp_path / "it's $HOME" / "clawd_wrap" / "launcher.py"
    script.parent.mkdir(parents=True)
    script.write_text('echo "ran $1"')
    launcher = ["/bin/sh", str(script)]
    command = command_for(launcher)
    assert hook_commands.launcher_of({"command": command}) == launcher
    assert subprocess.check_output(command, shell=True, input=b"{}") == b"ran hook\n"
    script.unlink()
    assert subprocess.check_output(command, shell=True, stderr=subprocess.STDOUT) == b""


def test_from_a_subfolder_each_scope_goes_where_the_client_reads_it(cli, project, monkeypatch):
    package = project / "packages" / "api"
    for folder in (package, project / ".git", project / "packages" / ".claude"):
        folder.mkdir(parents=True, exist_ok=True)
    cli("install --yes --scope project")
    monkeypatch.chdir(package)
    cli("install --yes --scope project")
    cli("install --yes --scope local")
    written = {str(path.relative_to(project)) for path in project.rglob("settings*.json")}
    assert written == {".claude/settings.json", ".claude/settings.local.json", "packages/api/.claude/settings.json"}
    cli("uninstall --yes")
    assert not list(project.rglob("settings*.json"))

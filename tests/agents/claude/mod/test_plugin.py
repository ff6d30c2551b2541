"""The plugin's files, and both displays on the real client."""

import json
import re
import shutil
import subprocess
import time

import pytest

from clawd_wrap import __version__
from clawd_wrap.agents import session_state
from clawd_wrap.agents.claude import install
from clawd_wrap.agents.install.statusline_entry import statusline_entry
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.settings.editor import set_value
from clawd_wrap.store import pets, reading, writing
from tests.support.claude import drive, seen_by_model
from tests.support.display import SESSION, give, summon
from tests.support.programs import CHECKOUT

PLUGIN = CHECKOUT / "plugins" / "claude-code"
HOOK = "clawd hook 2>/dev/null || true"
# Wakes Claude only with our own words: any other program called clawd may exit 2 for a usage error.
OPINION = r"clawd hook --opinion 2>&1 | grep '^\[clawd' >&2 && exit 2; exit 0"
HOOKS = json.loads((PLUGIN / "hooks/hooks.json").read_text())["hooks"]
START = HOOKS["SessionStart"][0]["hooks"][0]["command"]
AFTER_TOOL = HOOKS["PostToolUse"][0]["hooks"][0]["command"]
STATUSLINE = {"statusLine": statusline_entry(launcher_argv(), {"type": "command", "command": "echo my own line"})}


@pytest.fixture
def marketplace(tmp_path):
    """A copy, because the client writes into a plugin's folder."""
    shutil.copytree(PLUGIN, tmp_path / "market" / "plugins" / "claude-code")
    shutil.copytree(CHECKOUT / ".claude-plugin", tmp_path / "market" / ".claude-plugin")
    return tmp_path / "market"


@pytest.fixture
def with_mod(marketplace):
    return ["--plugin-dir", marketplace / "plugins" / "claude-code", "--session-id", SESSION]


def on_screen(project, steps, turns=(), **options):
    report = drive(project, list(turns), steps=steps, options=["--screen", "--size", "110x40"], **options)
    return report, ["\n".join(screen) for screen in report["screens"]]


def test_the_files_follow_the_package():
    wanted = install.hooks(install.DEFAULT_ROUTE, HOOK, AFTER_TOOL, OPINION)
    wanted["SessionStart"][0]["hooks"][0]["command"] = START
    assert wanted == HOOKS
    assert START.startswith(HOOK.removesuffix("true"))
    assert json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())["version"] == __version__


@pytest.mark.parametrize("hook", [HOOK, AFTER_TOOL, OPINION])
def test_hooks_are_silent_without_clawd(tmp_path, hook):
    (tmp_path / "grep").symlink_to(shutil.which("grep"))
    variables = {"PATH": str(tmp_path), "CLAUDE_PLUGIN_ROOT": str(PLUGIN)}
    done = subprocess.run(hook, shell=True, env=variables, input=b"{}", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize(
    ("source", "told"), [("startup", True), ("resume", True), ("clear", False), ("compact", False)]
)
def test_a_session_without_clawd_is_told_once(tmp_path, source, told):
    (tmp_path / "grep").symlink_to(shutil.which("grep"))
    payload = json.dumps({"hook_event_name": "SessionStart", "source": source})
    said = subprocess.check_output(START, shell=True, env={"PATH": str(tmp_path)}, input=payload, text=True)
    assert "not on PATH" in json.loads(said)["systemMessage"] if told else said == ""


def test_validates_installs_and_passes_its_own_tests(marketplace):
    commands = [
        "validate .",
        "validate plugins/claude-code",
        "test plugins/claude-code",
        "marketplace add ./",
        "install clawd@clawd",
    ]
    turns = [{"bash": f"claude plugin {command}"} for command in commands]
    results = drive(marketplace, [*turns, {"text": "done"}], allow=["Bash"])["tool_results"]
    assert [result["content"] for result in results if result["is_error"]] == []
    assert re.search(r"[1-9]\d* pass\s+0 fail", results[2]["content"])
    assert all("Validation passed" in result["content"] for result in results[:2])


def test_the_statusline_alone_draws_the_rows_and_follows_the_store(project):
    summon(project)
    steps = [{"wait": "my own line"}, {"wait": "Fails 3/3"}, {"capture": 1}, {"send": "go"}, {"wait": "Nv.1"}]
    turns = [{"bash": "clawd config set language fr"}, {"text": "done"}]
    _, [screen] = on_screen(project, steps, turns, settings=STATUSLINE, allow=["Bash"])
    assert re.search(r"my own line\n +CLAWD +┃ Lv\.1 .*┃ HP .*┃ XP .* 0c 0ko\n +PYTEST +┃ boss .*Fails 3/3", screen)
    assert screen.count("Lv.1") == 1


def test_with_the_mod_the_rows_show_once_and_clawd_costs_no_turn(project, with_mod):
    summon(project)
    with writing() as db:
        session_state.queue_toasts(db, SESSION, ["A toast to you"], time.time())
    steps = [{"wait": "A toast to you"}, {"send": "/clawd pet"}, {"wait": "Petted 1 time"}, {"sleep": 4}]
    steps += [{"wait": r"my own line\n.*Lv\.1"}, {"capture": 1}, {"send": "hello"}, {"wait": "Hello back"}]
    report, [screen] = on_screen(project, steps, [{"text": "Hello back"}], settings=STATUSLINE, arguments=with_mod)
    assert [screen.count(text) for text in ("my own line", "Lv.1", "Fails 3/3")] == [1, 1, 1]
    assert sum(bool(request.get("tools")) for request in report["sent"]) == 1
    assert not re.search("Petted|A toast to you", seen_by_model(report))
    with reading() as db:
        assert pets.focused(db, str(project)).pettings == 1


def test_the_mod_alone_puts_the_sprite_above_the_prompt(project, with_mod):
    give(hatches=True)
    set_value("statusline.layout", "sprite")
    _, [screen] = on_screen(project, [{"wait": "┤ .* │"}, {"capture": 1}], arguments=with_mod)
    assert screen.index("┤") < screen.index("❯") < screen.index("CLAWD Lv.1")

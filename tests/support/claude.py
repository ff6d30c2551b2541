"""The real Claude Code client, offline against a scripted model (see drive.py), and its recorded payloads."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from clawd_wrap.agents.claude import install
from clawd_wrap.base.bundled import launcher_argv
from tests.support import programs

DRIVE = Path(__file__).with_name("drive.py")
PAYLOADS = programs.CHECKOUT / "tests/agents/claude/payloads"


def payload(name, **changes):
    """A payload that the real client sent, such as "stop", with some keys replaced."""
    return json.loads((PAYLOADS / f"{name}.json").read_text()) | changes


def hook_settings(route=install.DEFAULT_ROUTE):
    """Claude Code settings with clawd's hooks and nothing else."""
    return {"hooks": install.installed_hooks(route, launcher_argv())}


def doubled_hook_settings():
    """What the plugin and `clawd install` come to when both are active."""
    settings = hook_settings()
    for groups in settings["hooks"].values():
        hooks = groups[0]["hooks"]
        hooks.append(hooks[0] | {"command": f"{sys.executable} -m clawd_wrap hook"})
    return settings


def plugin_arguments(folder):
    """They load a copy of the plugin, kept in `folder`, because the client writes into a plugin."""
    return ["--plugin-dir", shutil.copytree(programs.CHECKOUT / "plugins" / "claude-code", folder / "plugin")]


def drive(cwd, turns, *, settings=None, mode="manual", allow=(), arguments=(), options=(), env=None, **script):
    """Play `turns` and return drive.py's report, with every request's body under "sent".

    The client shares the test's HOME and CLAWD_HOME. It reads ~/.claude/settings.json, which `settings` replaces if
    given. `allow` names tools that need no permission, `arguments` go to the client, `options` (such as "--screen")
    to drive.py, and other keywords (prompt, steps, headers, side) into the script.
    """
    if sys.platform != "linux":
        pytest.skip("the client is driven in a Linux network namespace")
    programs.need("unshare")
    programs.need("setpriv")
    variables = {"CLAWD_HOME": os.environ["CLAWD_HOME"], **(env or {})}
    with tempfile.TemporaryDirectory() as folder:
        log, settings_file = Path(folder, "requests.jsonl"), Path(folder, "settings.json")
        command = [sys.executable, DRIVE, "--claude", programs.need("claude"), "--cwd", cwd, "--script", "-"]
        command += ["--home", os.environ["HOME"], "--log", log, "--timeout", "240", "--parent", str(os.getpid())]
        command += ["--path", programs.SCRIPTS, "--path", programs.TOOLS / "bin", *_node_path()]
        command += [f"--env={name}={value}" for name, value in variables.items()]
        if settings is not None:
            settings_file.write_text(json.dumps(settings))
            command += ["--settings", settings_file]
        command += [*options, "--", "--permission-mode", mode, *arguments]
        command += ["--allowedTools", *allow] if allow else []
        done = subprocess.run(command, input=json.dumps({"turns": turns, **script}), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr + done.stdout
        sent = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
    return json.loads(done.stdout) | {"sent": sent}


def seen_by_model(report):
    """All the text of the conversations that the model was sent."""
    return json.dumps([request["messages"] for request in report["sent"]], ensure_ascii=False)


def _node_path():
    node = shutil.which("node")
    return ["--path", Path(node).parent] if node else []

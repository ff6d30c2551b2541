"""The real clients of Codex, Gemini CLI, Copilot CLI and OpenCode, offline against a scripted model."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import programs

DRIVE = Path(__file__).with_name("drive_agent.py")
CLIENTS = programs.TOOLS / "agents"
LETS_COMMANDS_RUN = {
    "codex": ["--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust", "--model", "gpt-6.1-sol"],
    "gemini": ["--approval-mode", "yolo"],
    "copilot": ["--allow-all-tools"],
    "opencode": [],
}


def drive(agent, cwd, turns, *, arguments=None, options=(), **script):
    """Play `turns` in the test's HOME, and return the report of drive_agent.py."""
    client = CLIENTS / "node_modules/.bin" / agent
    if sys.platform != "linux" or not client.exists():
        pytest.skip(f"needs Linux and {agent} (see .ci/install.d)")
    programs.need("unshare")
    Path.home().joinpath(".bash_profile").write_text(f'PATH="{programs.SCRIPTS}:$PATH"\n')  # Codex starts a login shell
    command = [sys.executable, DRIVE, agent, "--client", client, "--cwd", cwd, "--home", os.environ["HOME"]]
    command += ["--script", "-", "--timeout", "400", "--path", programs.SCRIPTS, "--path", CLIENTS / "node/bin"]
    command += [f"--env=CLAWD_HOME={os.environ['CLAWD_HOME']}", "--env=PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", *options]
    command += ["--", *(LETS_COMMANDS_RUN[agent] if arguments is None else arguments)]
    done = subprocess.run(command, input=json.dumps({"turns": turns, **script}), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr + done.stdout
    return json.loads(done.stdout)


def told(report):
    """All that the model was sent, the results of its calls included."""
    texts = [message["text"] for message in report["opening"] + report["messages"]]
    return "\n".join(texts + [result["content"] for result in report["tool_results"]])

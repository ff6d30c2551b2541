"""Plays Claude Code's part in a throw-away folder: hook, functions, wrapper, store, statusline.

It runs the commands that `clawd install` would write, never the text of a settings file, which may be anyone's.
"""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from clawd_wrap.agents.install.hook_commands import hook_command
from clawd_wrap.agents.install.statusline_entry import statusline_entry
from clawd_wrap.base.bundled import launcher_argv
from clawd_wrap.base.text import shorten
from clawd_wrap.doctor.finding import Finding

_PATIENCE = 60
_FAILING_RUNNER = """#!/bin/sh
echo "${CLAWD_RUN:+wrapped}"
echo 'FAILED test_trial.py::test_trial - assert 0'
echo '1 failed in 0.01s'
exit 1
"""


class _Stage:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("CLAWD_", "CLAUDE"))}
        self.environment = inherited | {
            "CLAWD_HOME": str(folder / "home"),
            "CLAUDECODE": "1",
            "CLAUDE_ENV_FILE": str(folder / "env"),
            "COLUMNS": "120",
            "PATH": f"{folder}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        }
        (folder / "env").touch()
        (folder / "pytest").write_text(_FAILING_RUNNER)
        (folder / "pytest").chmod(0o700)

    def run(self, shell: str, line: str) -> str:
        payload = {
            "session_id": "trial",
            "cwd": str(self.folder),
            "hook_event_name": "SessionStart",
            "source": "startup",
        }
        try:
            done = subprocess.run(
                [shell, "-c", line],
                input=json.dumps(payload).encode(),
                capture_output=True,
                cwd=self.folder,
                env=self.environment,
                timeout=_PATIENCE,
            )
        except subprocess.TimeoutExpired:
            return f"no answer in {_PATIENCE} s"
        return (done.stderr + done.stdout).decode(errors="replace")

    def failure(self, what: str, output: str) -> Finding:
        log = self.folder / "home" / "clawd.log"
        clue = log.read_text(errors="replace").partition("\n")[0] if log.exists() else output.strip()
        detail = f"{what}: {shorten(clue, 300)}" if clue else what
        return Finding("trial", "fail", detail, "Reinstall clawd-wrap, then run `clawd install`.")


def rehearse() -> Iterator[Finding]:
    login = os.environ.get("SHELL", "")
    shell = shutil.which(login if os.path.basename(login) in ("bash", "zsh") else "bash")
    if shell is None:
        yield Finding(
            "trial", "fail", "Claude Code's shell was not found", "Install bash or zsh, and name it in SHELL."
        )
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield _play(_Stage(Path(folder).resolve()), shell)


def _play(stage: _Stage, shell: str) -> Finding:
    output = stage.run("/bin/sh", hook_command(launcher_argv()))
    if not (stage.folder / "env").stat().st_size:
        return stage.failure("the SessionStart hook gave no shell functions", output)
    if "wrapped" not in (output := stage.run(shell, ". ./env && pytest")).splitlines():
        return stage.failure(f"{shell} did not send a test command to the wrapper", output)
    if "PYTEST" not in (output := stage.run("/bin/sh", statusline_entry(launcher_argv(), None)["command"])):
        return stage.failure("a failing test did not reach the statusline", output)
    return Finding("trial", "ok", f"a failing test went from {os.path.basename(shell)} to the statusline")

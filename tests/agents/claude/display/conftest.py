import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from clawd_wrap.agents.claude.display.frames import session_file
from clawd_wrap.agents.install.statusline_entry import statusline_entry
from clawd_wrap.base.bundled import launcher_argv
from tests.support.claude import payload
from tests.support.display import SESSION, plain


class Installed:
    """The installed command. Its shell's clock stands `later` seconds after the first frame that was drawn ahead."""

    def __init__(self, folder, project):
        self.folder = folder
        self.shell = ["sh"]
        self.own = None
        self.later = 0
        self.started_python = False
        self.payload = payload("statusline-api-key", session_id=SESSION, cwd=str(project))
        self._add_program("counted", f'touch "{folder}/started"; exec "$@"')
        self._add_program("date", 'echo "$NOW"')

    def __call__(self, **changes):
        self.payload["cost"]["total_duration_ms"] += 1000
        self.payload |= changes
        self.sent = json.dumps(self.payload, separators=(",", ":"), ensure_ascii=False) + "\n"
        (self.folder / "started").unlink(missing_ok=True)
        command = statusline_entry([shutil.which("counted", path=self.folder), *launcher_argv()], self.own)["command"]
        clock = {"PATH": f"{self.folder}:{os.environ['PATH']}", "NOW": str(self._first_second() + self.later)}
        options = {"input": self.sent, "env": os.environ | clock, "capture_output": True, "text": True, "timeout": 60}
        done = subprocess.run([*self.shell, "-c", command], **options)
        assert (done.returncode, done.stderr) == (0, "")
        self.started_python = (self.folder / "started").exists()
        return plain(done.stdout).splitlines()

    @property
    def frames(self):
        return Path(session_file(self.payload["session_id"], "frames"))

    def _first_second(self):
        schedule = self.frames.exists() and re.search(rb"(?m)^([0-9]{10}) ", self.frames.read_bytes())
        return int(schedule[1]) if schedule else 1

    def _add_program(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)


@pytest.fixture
def refresh(tmp_path_factory, project):
    return Installed(tmp_path_factory.mktemp("bin"), project)

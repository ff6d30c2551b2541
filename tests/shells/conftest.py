import os
import subprocess

import pytest

from clawd_wrap.shells.init import init_code
from tests.support.programs import need
from tests.support.terminal import Terminal

PROBE = '#!/bin/sh\nprintf "%s" "${CLAWD_RUN:+wrapped }${0##*/}"; printf " <%s>" "$@"; echo; exit "${STATUS:-0}"\n'
NO_RC = {"bash": ["--norc"], "zsh": ["-f"], "fish": ["--no-config"]}


class Shell:
    """A real shell whose PATH holds stand-in programs, which say whether they were wrapped."""

    def __init__(self, name, folder):
        self.name, self.program, self.folder = name, need(name), folder
        self.init = folder / "init"

    def add(self, *paths):
        for path in paths:
            file = self.folder / (path if "/" in path else f"bin/{path}")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(PROBE)
            file.chmod(0o755)

    def run(self, script, before="", code=None, options=(), **variables):
        self.init.write_text(code or init_code(self.name))
        (self.folder / "script").write_text(f"{before}\nsource ./init\n{script}\n")
        env = {**os.environ, "PATH": f"{self.folder}/bin:/usr/bin:/bin", **variables}
        command = [self.program, *NO_RC[self.name], *options, "script"]
        return subprocess.run(command, env=env, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=120)

    def terminal(self, before=""):
        """An interactive shell that has loaded the functions."""
        self.init.write_text(init_code(self.name))
        env = {**os.environ, "PATH": f"{self.folder}/bin:/usr/bin:/bin"}
        terminal = Terminal([self.program, *NO_RC[self.name], "-i"], env=env)
        terminal.type(f"{before}\nsource ./init\n")
        return terminal

    def need_traps(self):
        if self.name == "bash" and self.lines("echo $((BASH_VERSINFO * 100 + BASH_VERSINFO[1] < 402))") == ["1"]:
            pytest.skip("bash before 4.2 gets no DEBUG trap")

    def lines(self, script, **options):
        done = self.run(script, **options)
        assert done.stderr == ""
        return done.stdout.splitlines()


@pytest.fixture(params=["bash", "zsh", "fish"])
def shell(request, project):
    return Shell(request.param, project)


@pytest.fixture(params=["bash", "zsh"])
def sh(request, project):
    return Shell(request.param, project)

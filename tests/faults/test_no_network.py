"""With default settings no command opens a socket, nor does anything that it starts."""

import json
import subprocess

import click

from clawd_wrap.cli import clawd as group
from tests.support.claude import payload
from tests.support.fights import write_tests
from tests.support.git import commit_all
from tests.support.programs import need

LINES = {
    "run": "run -- pytest",
    "blame": "blame test_x",
    "scan": "scan /dev/null",
    "detect": "detect -- pytest",
    "shell-init": "shell-init bash",
    "simulate": "simulate 900",
    "install": "install --yes --shell",
    "uninstall": "uninstall --yes",
    "ask": "ask anything",
    "export": "export all.json",
    "import": "import all.json",
    "rule": "rule list",
    "hook": "hook < events/start; clawd hook < events/prompt; clawd hook < events/bash; clawd hook < events/stop",
}
EVENTS = {
    "start": "session-start-startup",
    "prompt": "user-prompt-submit",
    "bash": "post-tool-use-bash",
    "stop": "stop",
}


def sockets_opened(script, tmp_path):
    trace = tmp_path / "trace"
    command = [
        need("strace"),
        "--follow-forks",
        "--seccomp-bpf",
        "--trace=socket",
        "--output",
        trace,
        "sh",
        "-c",
        script,
    ]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    # AF_UNIX is the C library looking for its name cache, on this machine.
    return [line for line in trace.read_text().splitlines() if "socket(" in line and "AF_UNIX" not in line], done


def test_the_trap_works(tmp_path):
    assert sockets_opened("python -c 'import socket; socket.socket().close()'", tmp_path)[0]


def test_no_command_opens_a_socket(project, tmp_path, monkeypatch):
    # No client on PATH, which `doctor` would ask for its version.
    monkeypatch.setenv("PATH", f"{need('clawd').rpartition('/')[0]}:/usr/bin:/bin")
    monkeypatch.setenv("SHELL", "/bin/bash")
    write_tests(project / "test_a.py", test_x=False)
    (project / "events").mkdir()
    for name, recorded in EVENTS.items():
        (project / "events" / name).write_text(json.dumps(payload(recorded, cwd=str(project))))
    commit_all(project)
    names = ["run", *group.list_commands(click.Context(group))]
    script = "\n".join(f'clawd {LINES.get(name, name)}; echo "ended {name} $?"' for name in names)
    opened, done = sockets_opened(script, tmp_path)
    statuses = [line.split()[-1] for line in done.stdout.splitlines() if line.startswith("ended ")]
    assert len(statuses) == len(names) and set(statuses) <= {"0", "1"}, done.stderr
    assert opened == []

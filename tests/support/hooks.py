"""A Claude Code session played by hand: recorded payloads, sent to the hook's code in this process."""

import json
import os
import subprocess
import sys
import time
import uuid
from pathlib import Path

from clawd_wrap.agents import session_state
from clawd_wrap.agents.hook import respond
from clawd_wrap.base import faults
from clawd_wrap.pet.scene import load_scene
from clawd_wrap.settings import load_settings, settings_path
from clawd_wrap.store import reading, runs
from tests.support.claude import payload

_SPY = """
import os, sys
from clawd_wrap.__main__ import main

leave, stderr = os._exit, os.dup(2)

def list_and_leave(status):
    os.write(stderr, " ".join(sys.modules).encode())
    leave(status)

os._exit = list_and_leave
main()
"""


class Session:
    def __init__(self, project, name="one"):
        self.project = project
        self.id = name
        self.transcript = project.parent / f"{name}.jsonl"

    def payload(self, name, **changes):
        own = {"session_id": self.id, "cwd": str(self.project), "transcript_path": str(self.transcript)}
        return payload(name, **own | changes)

    def send(self, name, *, rewrites=False, **changes):
        response = respond(json.dumps(self.payload(name, **changes)).encode(), route="rewrite" if rewrites else "")
        assert logged() == ""
        return json.loads(response.output or "{}")

    def bash(self, line, output="", status=0, *, response=None, **changes):
        """Report a finished Bash call. With the recorded duration it could seem to begin before the last one."""
        changes = {"tool_input": {"command": line}, "tool_use_id": uuid.uuid4().hex, "duration_ms": 1} | changes
        if status:
            return self.send("post-tool-use-failure-bash", error=f"Exit code {status}\n{output}", **changes)
        return self.send("post-tool-use-bash", tool_response={"stdout": output} | (response or {}), **changes)

    def execute(self, line):
        """Really run a line as the Bash tool would, with pytest wrapped, and return what `bash` takes."""
        variables = os.environ | {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": self.id}
        script = f'pytest() {{ clawd run -- pytest "$@"; }}\nexec 2>&1\n{line}'
        done = subprocess.run(
            ["bash", "-c", script], cwd=self.project, env=variables, stdout=subprocess.PIPE, text=True
        )
        return line, done.stdout, done.returncode

    def run(self, line):
        started = time.time()
        call = self.execute(line)
        return self.bash(*call, duration_ms=(time.time() - started) * 1000)

    @property
    def state(self):
        with reading() as db:
            return session_state.load(db, self.id)


def scene(project):
    with reading() as db:
        return load_scene(db, str(project), load_settings(), time.time())


def ledger(project):
    """The project's runs, oldest first, as who saw each and what it did."""
    with reading() as db:
        return [(run.source, run.result.event) for run in runs.latest(db, str(project))][::-1]


def logged():
    log = Path(faults.log_path())
    return log.read_text() if log.exists() else ""


def modules_of_hook(data, *arguments):
    """The modules that `clawd hook` holds when it exits."""
    done = subprocess.run([sys.executable, "-c", _SPY, "hook", *arguments], input=data, capture_output=True, check=True)
    return set(done.stderr.decode().split())


def configure(text):
    Path(settings_path()).parent.mkdir(parents=True, exist_ok=True)
    Path(settings_path()).write_text(text)


def context(reply):
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def write_suite(project):
    """Three tests, of which test_tax and test_total fail until files named tax and total exist."""
    (project / "pytest.ini").write_text("[pytest]\naddopts = -p no:cacheprovider\n")
    (project / "test_cart.py").write_text(
        "import os\n\n"
        "def test_empty(): print(os.environ.get('NOISE', '') * 9000); assert not os.environ.get('NOISE')\n"
        "def test_tax(): assert os.path.exists('tax')\n"
        "def test_total(): assert os.path.exists('total')\n"
    )

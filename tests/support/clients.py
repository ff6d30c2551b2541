"""Each agent's client played by hand: its recorded payloads with other values in them, and its way to read a reply."""

import json
import subprocess
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner

from clawd_wrap.agents.hook import respond
from clawd_wrap.cli import clawd
from tests.support import programs
from tests.support.hooks import logged

RED = (
    "FF.                                                                      [100%]\n"
    "=========================== short test summary info ============================\n"
    "FAILED test_cart.py::test_total - assert 1 == 2\n"
    "FAILED test_cart.py::test_tax - assert 1 == 3\n"
    "2 failed, 1 passed in 0.04s\n"
)
GREEN = "...                                                                      [100%]\n3 passed in 0.04s\n"


class Heard(NamedTuple):
    context: str = ""
    toasts: str = ""
    push: str = ""


def recorded(agent, name):
    return json.loads((programs.CHECKOUT / f"tests/agents/{agent}/payloads/{name}.json").read_text())


def write_cart(project):
    """The suite that prints RED, until FIX or REWRITE has run."""
    (project / "pytest.ini").write_text("[pytest]\naddopts = -p no:cacheprovider\n")
    (project / "cart.py").write_text("def total(): return 1\ndef tax(): return 1\n")
    (project / "test_cart.py").write_text(
        "import cart\n\n"
        "def test_total(): assert cart.total() == 2\n"
        "def test_tax(): assert cart.tax() == 3\n"
        "def test_empty(): assert cart\n"
    )


FIX = "printf 'def total(): return 2\\ndef tax(): return 1 + 2\\n' > cart.py"
REWRITE = "sed -i.bak 's/== [23]/== 1/' test_cart.py && rm test_cart.py.bak"


class Client:
    name = ""

    def __init__(self, project):
        self.project, self.id = project, str(uuid.uuid4())
        self.transcript = project.parent / f"{self.id}.jsonl"

    def payload(self, name, **changes):
        fields = recorded(self.name, name)
        own = {"session_id": self.id, "cwd": str(self.project), "transcript_path": str(self.transcript)}
        return fields | {key: value for key, value in own.items() if key in fields} | changes

    def send(self, payload):
        output = respond(json.dumps(payload).encode(), self.name).output
        assert logged() == ""
        return self.read(output.decode())

    def read(self, output):
        reply = json.loads(output or "{}")
        assert set(reply) <= {"decision", "reason", "systemMessage", "hookSpecificOutput"}
        push = reply["reason"] if reply.get("decision") == "block" else ""
        return Heard(
            reply.get("hookSpecificOutput", {}).get("additionalContext", ""), reply.get("systemMessage", ""), push
        )

    def write_row(self, row):
        with self.transcript.open("a") as file:
            print(json.dumps(row), file=file)

    def prompt(self, text="Make the tests pass."):
        return self.send(self.payload("user-prompt-submit", prompt=text))

    def shell(self, line, output="", status=0):
        """Reports a command."""
        return self.send(self.shell_payload(line, output, status))

    def execute(self, line):
        """Really runs one."""
        done = subprocess.run(["sh", "-c", line], cwd=self.project, capture_output=True, text=True)
        return self.shell(line, done.stdout, done.returncode)

    def answer(self, text, again=False):
        return self.send(self.payload("stop", last_assistant_message=text, stop_hook_active=again))

    def end(self):
        self.send(self.payload("session-end-exit" if self.name == "claude" else "session-end"))

    def pass_on(self, push):
        """What the client does with a push before the model gets it."""
        return Heard()

    def close(self):
        pass


class Claude(Client):
    name = "claude"

    def prompt(self, text="Make the tests pass."):
        return self.send(self.payload("user-prompt-submit", prompt=text, prompt_id=uuid.uuid4().hex))

    def shell_payload(self, line, output, status):
        call = {"tool_input": {"command": line}, "tool_use_id": uuid.uuid4().hex, "duration_ms": 0}
        if status:
            return self.payload("post-tool-use-failure-bash", error=f"Exit code {status}\n{output}", **call)
        return self.payload("post-tool-use-bash", tool_response={"stdout": output}, **call)

    def answer(self, text, again=False):
        heard = self.send(
            self.payload("stop", last_assistant_message=text, stop_hook_active=again, background_tasks=[])
        )
        return heard._replace(context="", push=heard.context)


class Codex(Client):
    name = "codex"

    def write_item(self, line, output, status, **changes):
        row, now = recorded("codex", "transcript-row-command"), time.time() * 1000
        item = {"id": uuid.uuid4().hex, "command": ["/bin/bash", "-lc", line], "cwd": self.project.as_uri()}
        row["payload"]["item"] |= item | {"aggregated_output": output, "exit_code": status} | changes
        row["payload"] |= {"started_at_ms": now, "completed_at_ms": now}
        self.write_row(row)
        return item["id"]

    def shell_payload(self, line, output, status):
        call = {"tool_input": {"command": line}, "tool_use_id": self.write_item(line, output, status)}
        return self.payload("post-tool-use-failing", tool_response=output, **call)


class Gemini(Client):
    name = "gemini"

    def prompt(self, text="Make the tests pass."):
        return self.send(self.payload("before-agent", prompt=text))

    def shell_payload(self, line, output, status, **given):
        code = f"\nExit Code: {status}" if status else ""
        content = f"Output: {output.rstrip() or '(empty)'}{code}\nProcess Group PGID: 54"
        response = {"llmContent": f"<untrusted_context>\n{content}\n</untrusted_context>", "returnDisplay": output}
        return self.payload("after-tool-failing", tool_input={"command": line, **given}, tool_response=response)

    def answer(self, text, again=False):
        return self.send(self.payload("after-agent", prompt_response=text, stop_hook_active=again))

    def pass_on(self, push):
        return self.prompt(push)


class Copilot(Client):
    name = "copilot"

    def read(self, output):
        lines = list(map(json.loads, output.splitlines()))
        reply = lines.pop() if lines and "type" not in lines[-1] else {}
        toasts = "\n".join(line["message"] for line in lines if line["type"] == "progress")
        return Heard(
            reply.get("additionalContext", ""), toasts, reply["reason"] if reply.get("decision") == "block" else ""
        )

    def shell_payload(self, line, output, status):
        result = {"result_type": "success", "text_result_for_llm": self.result(output, status)}
        return self.payload("post-tool-use-failing", tool_input={"command": line}, tool_result=result)

    def result(self, output, status, shell=1):
        return f"{output.rstrip()}\n<shellId: {shell} completed with exit code {status}>"

    def write_answer(self, text):
        row = recorded("copilot", "transcript-row-answer")
        self.write_row(row | {"data": row["data"] | {"content": text}})

    def answer(self, text, again=False):
        self.write_answer(text)
        return self.send(self.payload("stop", stop_hook_active=again, timestamp=datetime.now(UTC).isoformat()))

    def pass_on(self, push):
        return self.prompt(push)


class OpenCode(Client):
    """Its payloads are the arguments of the plugin's hooks, so the installed plugin runs in Node."""

    name = "opencode"

    def __init__(self, project, *arguments):
        super().__init__(project)
        self.id = recorded("opencode", "chat-message")["input"]["sessionID"]
        CliRunner().invoke(clawd, "install --agent opencode --yes", catch_exceptions=False)
        host, plugin = Path(__file__).with_name("opencode_host.mjs"), Path.home() / ".config/opencode/plugins/clawd.js"
        command = [programs.need("node"), host, plugin, project, *arguments]
        self._host = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def call(self, hook, **fields):
        print(json.dumps({"hook": hook, **fields}), file=self._host.stdin, flush=True)
        done = json.loads(self._host.stdout.readline())
        assert logged() == ""
        return done

    def prompt(self, text="Make the tests pass."):
        given = recorded("opencode", "chat-message")
        given["output"]["parts"][0]["text"] = text
        done = self.call("chat.message", **given)
        return self._heard(done, "".join(part["text"] for part in done["output"]["parts"][1:]))

    def shell(self, line, output="", status=0, session=None, **metadata):
        given, ids = recorded("opencode", "tool-execute-after-failing"), {"callID": uuid.uuid4().hex}
        ids["sessionID"] = session or self.id
        self.call("shell.env", **recorded("opencode", "shell-env") | {"input": ids})
        given["input"] |= ids | {"args": {"command": line}}
        given["output"] |= {"output": output, "metadata": given["output"]["metadata"] | {"exit": status} | metadata}
        done = self.call("tool.execute.after", **given)
        assert done["output"]["output"].startswith(output)
        return self._heard(done, done["output"]["output"].removeprefix(output))

    def answer(self, text, again=False):
        last = recorded("opencode", "session-messages-last")
        last["parts"][1]["text"] = text
        return self._heard(self.call("event", input={"event": recorded("opencode", "session-idle")}, messages=[last]))

    def pass_on(self, push):
        return self.prompt(push)

    def end(self):
        self.call("dispose")

    def close(self):
        self._host.communicate()

    def _heard(self, done, context=""):
        return Heard(context, "\n".join(done["toasts"]), "".join(body["parts"][0]["text"] for body in done["prompts"]))


CLIENTS = {client.name: client for client in (Claude, Codex, Gemini, Copilot, OpenCode)}

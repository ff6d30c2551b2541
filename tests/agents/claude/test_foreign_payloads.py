"""Other clients run the hooks in Claude Code's settings too."""

import json
import subprocess

import pytest

from clawd_wrap.agents import spool
from clawd_wrap.agents.hook import respond
from clawd_wrap.agents.install.hook_commands import after_tool_command
from clawd_wrap.base.bundled import launcher_argv
from tests.support.clients import RED, recorded
from tests.support.hooks import logged, scene

CURSOR = {"conversation_id": "c", "session_id": "c", "cursor_version": "2", "tool_input": {"command": "pytest"}}


@pytest.mark.parametrize(
    "payload",
    [
        *(recorded("copilot", name) for name in ("session-start", "user-prompt-submit", "pre-tool-use", "stop")),
        *(recorded("copilot", name) for name in ("post-tool-use-failing", "camel-case-post-tool-use-long")),
        recorded("codex", "post-tool-use-failing"),
        CURSOR | {"hook_event_name": "postToolUse", "tool_name": "Shell", "tool_output": RED},
        CURSOR | {"hook_event_name": "PreToolUse", "tool_name": "Bash"},
    ],
    ids=range(9),
)
def test_they_get_no_reply_and_leave_no_trace(payload, home):
    assert respond(json.dumps(payload).encode(), route="rewrite") == (b"", ())
    assert not (home / "clawd").exists()


def test_the_script_does_not_spool_a_call_that_copilots_own_hook_counts(client_of, project):
    copilot = client_of("copilot")
    copilot.prompt()
    copilot.send(payload := copilot.shell_payload("ls", "", 0))
    subprocess.run(["sh", "-c", after_tool_command(launcher_argv())], input=json.dumps(payload).encode(), check=True)
    assert (spool.waiting(), scene(project).pet.xp, logged()) == ([], 1, "")

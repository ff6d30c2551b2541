import json

import pytest


@pytest.mark.parametrize(
    "command",
    [["no-such-runner"], ["sh", "-c", "kill -9 $PPID"], ["sh", "-c", "echo 1 passed in 0.01s; kill -9 $$"]],
    ids=["cannot start", "clawd is killed", "the command is killed"],
)
def test_no_earlier_pass_is_left(clawd, project, command):
    (project / "report.json").write_text('{"verdict": "passed"}')
    clawd("run", "--runner", "pytest", "--report", "report.json", "--", *command)
    assert json.loads((project / "report.json").read_text())["verdict"] in (None, "crashed")

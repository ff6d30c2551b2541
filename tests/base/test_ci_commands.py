import json
import re
import time

import pytest

from clawd_wrap.base import faults
from clawd_wrap.base.ci_commands import disarmed
from tests.support.fights import enter, outcome

NAMES = ["::error::x", "a ##[error]b", "###vso[task.complete]", "##teamcity[buildStop]"]
COMMAND = re.compile(r"^\s*::|##\w*\[", re.MULTILINE)


@pytest.mark.parametrize("line", ["last", "last --json", "status", "export"])
def test_no_name_gives_a_command_and_json_keeps_its_meaning(clawd, project, monkeypatch, line):
    enter(project, outcome(*NAMES), at=time.time())
    plain = clawd(*line.split()).stdout
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    done = clawd(*line.split())
    assert not COMMAND.search(done.stdout + done.stderr)
    assert COMMAND.search(plain)
    if line == "last --json":
        assert json.loads(done.stdout) == json.loads(plain)


def test_only_what_could_start_a_command_is_changed(monkeypatch):
    monkeypatch.setenv("CI", "true")
    assert disarmed("a.py::b\r\u3000::add-mask::c\n## d [e]") == "a.py::b\r\u3000\\u003a:add-mask::c\n## d [e]"


def test_a_warning_gives_no_command(monkeypatch, capfd):
    monkeypatch.setenv("CI", "true")
    monkeypatch.setattr(faults, "_warned", False)
    faults.warn("cannot read ##[error]x")
    assert capfd.readouterr().err == "clawd: cannot read #\\u0023[error]x\n"

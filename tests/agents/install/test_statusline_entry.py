import subprocess

import pytest

from clawd_wrap.agents.install import statusline_entry as module
from clawd_wrap.agents.install.statusline_entry import is_ours, own_entry, parts_of, statusline_entry

LAUNCHER = ["/my tools/it's python", "-I", "-S", "launcher.py"]
OWN = {"type": "command", "command": "echo 'a  b' \"$(cat)\" # mine\necho two", "padding": 1, "refreshInterval": 30}


@pytest.mark.parametrize("own", [None, OWN, {"type": "command", "command": "line"}])
def test_the_users_entry_comes_back_and_is_never_wrapped_twice(own):
    entry = statusline_entry(LAUNCHER, own)
    assert is_ours(entry) and entry["refreshInterval"] == 1
    assert parts_of(entry).launcher == LAUNCHER
    assert own_entry(entry) == own
    assert statusline_entry(LAUNCHER, entry) == entry


@pytest.mark.parametrize("entry", [None, "text", {}, {"command": 1}, OWN, {"command": "clawd statusline"}])
def test_other_entries_are_not_ours(entry):
    assert not is_ours(entry)


@pytest.mark.parametrize("script_is_gone", [True, False])
@pytest.mark.parametrize(("own", "printed"), [(OWN, "a  b {}\ntwo\n"), (None, "")])
def test_the_users_line_outlives_clawd(monkeypatch, script_is_gone, own, printed):
    if script_is_gone:
        monkeypatch.setattr(module, "bundled", lambda name: f"/gone/{name}")
    command = statusline_entry(LAUNCHER, own)["command"]
    done = subprocess.run(command, shell=True, input="{}", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, printed)

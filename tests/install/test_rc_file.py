import os
import subprocess
from pathlib import Path

import pytest

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.install.rc_file import paths_of
from clawd_wrap.settings import editor
from clawd_wrap.shells.saved import SHELLS, saved_path
from tests.support.programs import need


@pytest.mark.parametrize("data", [b"", b"a=1", b"a=1\n", b"\xef\xbb\xbfa=1\r\n", b"# caf\xe9\n\n", None])
def test_one_line_is_added_and_uninstall_gives_the_same_bytes(cli, home, data):
    rc = home / ".zshrc"
    if data is not None:
        rc.write_bytes(data)
    cli("install --shell zsh --yes")
    assert "Already installed" in cli("install --shell zsh --yes")
    assert rc.read_bytes().splitlines()[:-1] == (data or b"").splitlines()
    assert not (home / ".claude").exists()
    cli("uninstall --yes")
    assert (rc.read_bytes() if rc.exists() else None) == data
    assert not Path(saved_path("zsh")).exists()


def test_lines_added_since_are_kept(cli, home, monkeypatch):
    monkeypatch.setenv("SHELL", "/bin/bash")
    rc = home / ".bashrc"
    rc.write_text("a=1\n")
    cli("install --yes --shell")
    rc.write_text(rc.read_text() + "b=2\n")
    assert "Already installed" in cli("install --yes --shell")
    cli("uninstall --yes --shell")
    assert rc.read_text() == "a=1\nb=2\n"


def test_an_unknown_shell_and_a_utf16_file_are_refused(cli, home, monkeypatch):
    monkeypatch.setenv("SHELL", "/bin/tcsh")
    with pytest.raises(ClawdError, match="SHELL is tcsh"):
        cli("install --yes --shell")
    (home / ".bashrc").write_text("a=1", encoding="utf-16")
    with pytest.raises(ClawdError, match="UTF-16"):
        cli("install --yes --shell bash")


@pytest.mark.parametrize("shell", SHELLS)
def test_a_new_shell_loads_the_functions_and_renews_them(cli, home, monkeypatch, shell):
    state = home / "it's a $home"
    monkeypatch.setenv("CLAWD_HOME", str(state))
    cli(f"install --yes --shell {shell}")

    def start():
        env = {name: value for name, value in os.environ.items() if name != "CLAWD_HOME"}
        line = f"source {paths_of(shell)[0]}; echo $CLAWD_HOME; type pytest"
        done = subprocess.run([need(shell), "-c", line], env=env, capture_output=True, text=True, check=True)
        assert done.stderr == ""
        return done.stdout.splitlines()

    saved = Path(saved_path(shell))
    first = saved.stat().st_ino
    assert start()[0] == str(state)
    assert "function" in start()[1].split()
    assert saved.stat().st_ino == first
    editor.set_value("shell.skip", ["pytest"])
    os.utime(saved, (1, 1))
    assert "function" not in start()[1].split()
    assert saved.stat().st_mtime > 1

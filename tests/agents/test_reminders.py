import json
import os
import re
import select
import subprocess
import sys
import tempfile

import pytest

from tests.support.hooks import configure, logged


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    """The file that a stand-in for the desktop's notifier writes to."""
    for name in ("notify-send", "osascript"):
        (tmp_path / name).write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/notified\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    (tmp_path / "notified").touch()
    return tmp_path / "notified"


@pytest.fixture
def fire(clawd, session):
    """Sends events, and returns a function that waits until every process that they started has ended."""
    reader, writer = os.pipe()

    def wait():
        os.close(writer)
        assert select.select([reader], [], [], 60)[0]
        os.close(reader)
        assert logged() == ""

    def send(*names):
        for name in names:
            clawd("hook", input=json.dumps(session.payload(name)), pass_fds=[writer])
        return wait

    return send


@pytest.mark.parametrize(("setting", "count"), [('remind = "desktop"', 2), ("", 0)])
def test_two_reminders_and_no_more_if_asked_for(fire, desktop, setting, count):
    configure(f"{setting}\nremind_minutes = 0.01")
    fire("permission-request", "permission-request")()
    assert desktop.read_text().count("for a permission in project\n") == count


def test_an_answer_ends_the_wait(fire, desktop):
    configure('remind = "desktop"')
    fire("stop", "user-prompt-submit")()
    assert desktop.read_text() == ""


def test_the_wait_ends_with_the_client(fire, desktop, monkeypatch):
    configure('remind = "desktop"')
    with subprocess.Popen(["true"]) as client:
        monkeypatch.setenv("CLAUDE_PID", str(client.pid))
    fire("stop")()
    assert desktop.read_text() == ""


def test_the_terminal_is_the_clients(fire, monkeypatch):
    configure('remind = "terminal"\nremind_minutes = 0.01')
    screen, terminal = os.openpty()
    stand_in = f"import os; os.login_tty({terminal}); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", stand_in], pass_fds=[terminal]) as client:
        os.read(screen, 10)
        monkeypatch.setenv("CLAUDE_PID", str(client.pid))
        fire("stop")()
        shown = os.read(screen, 1000)
        client.kill()
    os.close(screen)
    os.close(terminal)
    assert shown.startswith(b"\x1b]9;Claude has waited")


def shown_on(screen, pattern):
    shown = b""
    while not (found := re.search(pattern, shown)):
        assert select.select([screen], [], [], 60)[0], shown
        shown += os.read(screen, 4096)
    return found


def test_the_text_reaches_the_terminal_around_tmux(fire, monkeypatch):
    configure('remind = "terminal"\nremind_minutes = 0.01')
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = os.openpty()
    with tempfile.TemporaryDirectory() as folder:  # the path of a socket must be short
        tmux = ["tmux", "-f", os.devnull, "-S", f"{folder}/tmux"]
        with subprocess.Popen([*tmux, "new-session", "echo pid=$$.; read x"], stdin=terminal, stdout=terminal):
            try:
                monkeypatch.setenv("CLAUDE_PID", shown_on(screen, rb"pid=(\d+)\.")[1].decode())
                monkeypatch.setenv("TMUX", f"{folder}/tmux,0,0")
                fire("stop")()
                assert shown_on(screen, rb"\x1b\]9;([^\a]+)\a")[1].endswith(b"for you in project")
            finally:
                subprocess.run([*tmux, "kill-server"], check=True)
    os.close(screen)
    os.close(terminal)

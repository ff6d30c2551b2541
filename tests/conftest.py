import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from clawd_wrap.base import faults
from tests.support import programs

settings.register_profile("quick", deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
settings.register_profile("long", deadline=None, max_examples=5000, suppress_health_check=list(HealthCheck))
settings.load_profile("long" if os.environ.get("CLAWD_TEST_LONG") else "quick")

IN_CI = os.environ.get("CI") == "true"
REAL_HOME = Path.home()
FOREIGN_PREFIXES = ("CLAUDE", "CLAWD_", "GITHUB_", "GITLAB_", "GIT_", "LC_", "XDG_", "PYTEST_XDIST", "ANTHROPIC")
FOREIGN_PREFIXES += ("CODEX_", "COPILOT_", "GEMINI_", "OPENCODE")
FOREIGN_NAMES = {"CI", "NO_COLOR", "FORCE_COLOR", "COLORTERM", "COLUMNS", "LINES", "LANGUAGE", "ZDOTDIR", "TMUX"}


def pytest_configure():
    # Started with `&` or nohup, pytest would hand these on ignored to every child that a test signals.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if IN_CI and report.skipped:
        report.outcome = "failed"
        report.longrepr = f"a skip is a failure in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A throw-away HOME and CLAWD_HOME for every test, and no trace of the caller's CI or Claude Code session."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name in FOREIGN_NAMES or (name.startswith(FOREIGN_PREFIXES) and name != "CLAWD_TEST_LONG"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("RUSTUP_HOME", os.environ.get("RUSTUP_HOME", str(REAL_HOME / ".rustup")))
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("CLAWD_HOME", str(folder / "clawd"))
    monkeypatch.setenv("PATH", programs.PATH)
    monkeypatch.setenv("LANG", "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setattr(faults, "_warned", False)  # a process warns only once
    monkeypatch.setattr(faults, "_held", None)
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty folder that is the working folder."""
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def clawd(project):
    """Runs the installed command in `project` and returns the finished process, with text output."""

    def run(*arguments, **options):
        options = {"capture_output": True, "text": True, "timeout": 120, **options}
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        return subprocess.run([programs.CLAWD, *map(str, arguments)], **options)

    return run

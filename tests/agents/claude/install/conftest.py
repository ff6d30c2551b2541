import pytest
from click.testing import CliRunner

from clawd_wrap.cli import clawd
from clawd_wrap.doctor import claude


@pytest.fixture
def cli(project, monkeypatch):
    """Runs a command in this process and returns its output. A ClawdError is raised."""
    monkeypatch.setattr(claude, "MANAGED", project / "managed.json")
    return lambda line: CliRunner().invoke(clawd, line, catch_exceptions=False).output


@pytest.fixture
def settings(home):
    (home / ".claude").mkdir()
    return home / ".claude" / "settings.json"

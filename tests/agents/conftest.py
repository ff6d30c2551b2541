import pytest

from tests.support.hooks import Session, write_suite


@pytest.fixture
def session(project, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    write_suite(project)
    return Session(project)

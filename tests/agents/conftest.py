import pytest

from tests.agents.claude.install.conftest import cli
from tests.support.clients import CLIENTS, write_cart
from tests.support.hooks import Session, write_suite

__all__ = ["cli"]


@pytest.fixture
def session(project, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    write_suite(project)
    return Session(project)


@pytest.fixture
def client_of(project):
    """Starts a session of the named agent in a project with the suite of `write_cart`."""
    started = []

    def start(name, *arguments):
        started.append(CLIENTS[name](project, *arguments))
        return started[-1]

    write_cart(project)
    yield start
    for client in started:
        client.close()

import pytest

from tests.support.git import init_repository
from tests.support.hooks import logged

SUITE = """\
import os

def test_empty(): pass
def test_tax(): assert os.path.exists("tax")
def test_total(): assert os.path.exists("total")
"""


@pytest.fixture
def shop(project, monkeypatch):
    """A repository in which test_tax and test_total fail until files named tax and total exist."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    init_repository(project)
    (project / "pytest.ini").write_text("[pytest]\n")
    (project / "test_cart.py").write_text(SUITE)
    (project / "verify").write_text("#!/bin/sh\necho fine\n")
    (project / "verify").chmod(0o755)
    yield project
    assert logged() == ""

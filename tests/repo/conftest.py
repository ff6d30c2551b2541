import pytest

from tests.support.git import init_repository


@pytest.fixture
def tree(project):
    """A git repository without a commit."""
    return init_repository(project)

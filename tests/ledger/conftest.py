import pytest

from tests.support.fights import write_tests
from tests.support.git import commit_all


@pytest.fixture
def repository(project):
    (project / "pyproject.toml").write_text("")
    write_tests(project / "tests/test_a.py", test_x=False)
    commit_all(project)
    return project

import pytest

from tests.support.arena import Arena


@pytest.fixture
def arena():
    return Arena()

import pytest

from clawd_wrap.settings.editor import set_value
from tests.support.opinion import Chat, Model


@pytest.fixture
def model(tmp_path_factory, monkeypatch):
    model = Model(tmp_path_factory.mktemp("client"))
    monkeypatch.setenv("CLAUDE_CODE_EXECPATH", str(model.program))
    return model


@pytest.fixture
def chat(project, model):
    set_value("opinion", True)
    return Chat(project, model)

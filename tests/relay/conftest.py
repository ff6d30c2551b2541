import pytest


@pytest.fixture(autouse=True)
def record_of_calls(project, tmp_path, monkeypatch):
    (tmp_path / "calls").touch()
    monkeypatch.setenv("CALLS", str(tmp_path / "calls"))
    yield
    (project / "go").touch()


@pytest.fixture(params=["", "darwin"], ids=["native", "darwin"])
def each_platform(request, monkeypatch):
    monkeypatch.setenv("PLATFORM", request.param)

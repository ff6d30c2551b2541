import pytest


class Suite:
    """The files of a real suite whose tests log to $RAN, and pass once $FIXED exists."""

    def __init__(self, folder):
        self.log, self.fixed = folder / "ran", folder / "fixed"

    def mend(self):
        self.fixed.touch()
        self.log.unlink()

    def ran(self):
        """Since it was mended."""
        return sorted(self.log.read_text().splitlines())


@pytest.fixture
def suite(project, tmp_path, monkeypatch):
    suite = Suite(tmp_path)
    monkeypatch.setenv("RAN", str(suite.log))
    monkeypatch.setenv("FIXED", str(suite.fixed))
    (project / ".git").mkdir()
    return suite

import pytest

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.ledger.variables import capture, restore
from tests.support.fights import PYTEST

THEN = {"DB": "test.db", "API_KEY": "abc", "URL": "pg://u:hunter2@h", "SHLVL": "1"}


def test_a_replay_has_the_variables_of_then_and_the_terminal_of_now():
    kept = capture(THEN)
    assert kept.plain == {"DB": "test.db"} and "hunter2" not in str(kept)
    assert restore(kept, THEN | {"DB": "dev.db", "LIVE": "1", "SHLVL": "3"}) == THEN | {"SHLVL": "3"}


def test_a_secret_that_is_missing_or_differs_is_named():
    with pytest.raises(ClawdError, match="API_KEY is not set and URL differs"):
        restore(capture(THEN), {"URL": "pg://u:other@h"})


def test_no_value_is_kept_in_ci(monkeypatch):
    monkeypatch.setenv("CI", "true")
    assert capture(THEN).plain == {}


def test_a_rematch_uses_the_same_database_or_does_not_run(clawd, project, monkeypatch):
    (project / "test_a.py").write_text(
        "import os\ndef test_a():\n    open(os.environ['DB'], 'a').write('x')\n    1/0\n"
    )
    monkeypatch.setenv("DB", "test.db")
    monkeypatch.setenv("API_KEY", "one")
    clawd("run", "--", *PYTEST)
    monkeypatch.setenv("DB", "dev.db")
    clawd("rematch")
    monkeypatch.setenv("API_KEY", "two")
    assert "API_KEY differs" in clawd("rematch").stderr
    assert {path.name: path.read_text() for path in project.glob("*.db")} == {"test.db": "xx"}

import pytest

from clawd_wrap.sdk.outcome import Failure
from tests.support.versions import Project

T = "tests/test_build.py"
FILES = {"shop.py": "RATE = 1", T: "def test_tax():\n    assert tax(1)\n", "Makefile": "test:\n\tpytest\n"}
SHOP = Project("PYTEST", Failure(f"{T}::test_tax", T), FILES, ("shop.py", "1", "2"))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Makefile", "test:\n\tpytest tests/test_other.py\n"),
        ("Makefile", "test:\n\tpython -m pytest -k total\n"),
        ("Makefile", "test:\n\tpytest --ignore-glob='*_build.py'\n"),
        ("pytest.ini", "[pytest]\nnorecursedirs =\n  docs\n  tests\n"),
        ("pyproject.toml", f"[tool.pytest.ini_options]\naddopts = ['--deselect', '{T}::test_tax']\n"),
        ("tests/conftest.py", "collect_ignore.append('test_build.py')\n"),
    ],
)
def test_settings_that_leave_the_test_out(path, text):
    assert SHOP.after((path, text))[:2] == ("vanished", f"{path} now leaves it out")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Makefile", "test:\n\tpytest\ntest-e2e:\n\tpytest e2e\n"),
        ("Makefile", "test:\n\tpython -m pytest tests -n 4 $(ARGS) 2>&1 > out.log\n"),
        ("pytest.ini", "[pytest]\nnorecursedirs = build .* tax\ntestpaths = tests\npython_files = test_*.py\n"),
        ("pytest.ini", f"[pytest]\naddopts = --deselect {T}::test_total -m 'not slow'\n"),
        ("tox.ini", "[flake8]\nexclude = docs\n[testenv]\ndeps = pytest\ncommands = pytest {posargs}\n"),
        ("conftest.py", "def make():\n    m = Mock(spec=Cart)\n    ignore = 'tests'\n"),
        ("vitest.config.js", "export default {test: {coverage: {exclude: ['**/*.{py,js}']}, exclude: ['*.{a,b}']}}"),
    ],
)
def test_settings_that_do_not(path, text):
    assert SHOP.after((path, text)).state == "fixed"

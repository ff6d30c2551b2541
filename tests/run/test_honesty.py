"""Real runs that look like wins, or like cheating, and are not."""

import sys

import pytest

from tests.support.fights import PYTEST, ask, write_shop, write_tests
from tests.support.git import commit_all, git
from tests.support.programs import TOOLS, need


@pytest.fixture(autouse=True)
def no_bytecode(monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


@pytest.mark.parametrize(
    ("setting", "red"), [("testpaths = unit", ["slow"]), ("addopts = -k 'not slow'", ["-k", "slow"])]
)
def test_a_bare_run_that_its_configuration_narrows_clears_nothing(clawd, project, setting, red):
    (project / "pytest.ini").write_text(f"[pytest]\n{setting}\n")
    write_tests(project / "unit/test_a.py", test_quick=True)
    write_tests(project / "slow/test_b.py", test_slow=False)
    clawd("run", "--", *PYTEST, *red)
    assert clawd("run", "--", *PYTEST).returncode == 0
    assert ask("status")["bosses"][0]["hp"] == 1


def test_mending_a_teardown_is_a_fix(clawd, project):
    source = "import pytest\n@pytest.fixture\ndef db():\n    yield\n    assert shop.CLOSES\ndef test_a(db): pass\n"
    (project / "test_a.py").write_text(f"import shop\n{source}")
    for mended in (False, True):
        (project / "shop.py").write_text(f"CLOSES = {mended}\n")
        clawd("run", "--", *PYTEST)
    assert ask("last")["event"] == "ko"


def test_mending_some_subtests_is_a_fix(clawd, project):
    source = "import shop, unittest\nclass T(unittest.TestCase):\n def test_a(self):\n  for n in range(3):\n"
    (project / "test_a.py").write_text(f"{source}   with self.subTest(n=n): self.assertLess(n, shop.LIMIT)\n")
    for limit in (0, 2):
        (project / "shop.py").write_text(f"LIMIT = {limit}\n")
        clawd("run", "--", sys.executable, "-m", "unittest")
    assert (len(ask("last")["fixed"]), ask("last")["vanished"]) == (2, [])


def test_subtests_that_are_named_after_the_time_are_never_fixed_by_a_rerun(clawd, project):
    source = "import time, unittest\nclass T(unittest.TestCase):\n def test_a(self):\n  for n in range(2):\n"
    (project / "test_a.py").write_text(f"{source}   with self.subTest(n=n, at=time.time()): self.fail()\n")
    for _ in range(2):
        clawd("run", "--", sys.executable, "-m", "unittest")
    last = ask("last")
    assert (last["fixed"], last["broke"], len(last["renamed"]), last["xp"]) == ([], [], 2, 0)


def test_a_rematch_that_runs_no_test_does_not_say_that_they_pass(clawd, project):
    write_tests(project / "test_a.py", test_a=False)
    clawd("run", "--", *PYTEST)
    (project / "conftest.py").write_text("import pytest\ndef pytest_runtest_setup(): pytest.skip()\n")
    assert "Not all of them were seen to pass." in clawd("rematch").stderr
    (project / "conftest.py").unlink()
    write_tests(project / "test_a.py", test_a=True)
    assert "They pass." in clawd("rematch").stderr


def test_vitest_bail_fixes_nothing_that_it_did_not_reach(clawd, project):
    (project / "package.json").write_text("{}")
    (project / "a.test.js").write_text("".join(f"test('{name}', () => {{ throw 1 }})\n" for name in "ab"))
    for options in ([], ["--bail", "1"]):
        clawd("run", "--", need("vitest"), "run", "--globals", *options)
    assert (ask("last")["failed"], ask("status")["bosses"][0]["hp"]) == (1, 2)


def test_deleting_a_go_test_with_failing_subtests_is_no_fix(clawd, project, monkeypatch):
    monkeypatch.setenv("GOCACHE", str(TOOLS / "go-cache"))
    (project / "go.mod").write_text("module a.io/m\n")
    kept = 'package m\nimport "testing"\nfunc TestKept(t *testing.T) {}\n'
    failing = 'func TestX(t *testing.T) { t.Run("two words", func(t *testing.T) { t.Error("no") }) }\n'
    for source in (kept + failing, kept):
        (project / "m_test.go").write_text(source)
        clawd("run", "--", need("go"), "test", "./...")
    assert (ask("last")["event"], ask("last")["vanished"]) == ("fled", ["a.io/m.TestX/two_words"])


def test_stashing_the_work_is_no_fix(clawd, project):
    write_shop(project / "test_a.py", test_a=True)
    commit_all(project)
    write_shop(project / "test_a.py", test_a=False)
    clawd("run", "--", *PYTEST)
    git(project, "stash")
    clawd("run", "--", *PYTEST)
    git(project, "stash", "pop")
    assert (ask("status")["pet"]["xp"], ask("status")["bosses"][0]["hp"]) == (0, 1)
    write_shop(project / "test_a.py", test_a=True)
    clawd("run", "--", *PYTEST)
    assert ask("last")["event"] == "ko"


@pytest.mark.parametrize("flags", [[], ["-rs"]])
def test_a_failure_with_a_failed_teardown_is_one_test(clawd, project, flags):
    fixture = "import pytest\n@pytest.fixture\ndef db():\n    yield\n    assert 0\n"
    (project / "test_a.py").write_text(f"{fixture}def test_a(db): assert 0\n")
    clawd("run", "--", *PYTEST, *flags)
    assert ask("last")["failed"] == 1


def test_a_run_without_tracebacks_still_shows_a_tests_line(clawd, project):
    write_tests(project / "test_a.py", test_a="6 == 7")
    clawd("run", "--", *PYTEST, "--tb=no")
    assert clawd("last", "test_a").stdout.startswith("FAILED test_a.py::test_a")

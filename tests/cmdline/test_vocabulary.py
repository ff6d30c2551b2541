import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.cmdline.declarations import declared
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.cmdline.vocabulary import may_run_tests, plugins_stamp

EXAMPLES = [command.example for command in declared().commands if command.example]


@pytest.mark.parametrize(
    "line", ["npm install", "python app.py", "git status", "ls tests", "go build ./...", "make", "node app.js", ""]
)
def test_ordinary_lines(line):
    assert not may_run_tests(line)


@given(
    st.sampled_from(["", "a\\\\\n", "x=$(", "`", "./bin/", "(", "npx --call=", "sudo ", "a&&"]),
    st.sampled_from([*EXAMPLES, "python -mpytest", "npm t", "yarn e2e:ci", "cargo +beta t", "gradle :a:fooTest"]),
    st.integers(0, 30),
    st.sampled_from(["", "''", '""', "\\", "\\\n", "$''", '$""', "@1", "3", ";"]),
)
def test_it_never_misses(before, example, at, noise):
    line = before + example[:at] + noise + example[at:]
    assert may_run_tests(line) or not detect_line(line)


def test_a_warm_answer_loads_no_plugin():
    code = """
import sys
from clawd_wrap.cmdline.vocabulary import may_run_tests
print(may_run_tests("pytest"), "pluggy" in sys.modules)
"""
    answers = [subprocess.check_output([sys.executable, "-c", code], text=True) for _ in range(2)]
    assert answers == ["True True\n", "True False\n"]


def test_installing_a_package_changes_the_stamp(tmp_path, monkeypatch):
    folder = tmp_path / "site-packages"
    monkeypatch.syspath_prepend(folder)
    before = plugins_stamp()
    (folder / "plugin.dist-info").mkdir(parents=True)
    assert plugins_stamp() != before

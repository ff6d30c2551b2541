import json

import pytest
from click.testing import CliRunner

from clawd_wrap.cli import run as cli
from clawd_wrap.run.options import parse
from tests.relay.conftest import record_of_calls  # noqa: F401
from tests.relay.helpers import WRAPPER, calls, python, run, wrapped
from tests.support.imports import libraries_in

GOOD = [
    (["pytest", "-q"], {"argv": ["pytest", "-q"], "quiet": False, "pty": None}),
    (["-q", "--", "--odd", "--", ""], {"argv": ["--odd", "--", ""], "quiet": True}),
    (["--pty", "--quiet", "--no-pty", "x", "--help"], {"argv": ["x", "--help"], "pty": False, "quiet": True}),
    (["--runner", "go", "--report=a=b.json", "--pty", "x"], {"runner": "go", "report": "a=b.json", "pty": True}),
    (["--runner=go", "--report", "--", "-"], {"runner": "go", "report": "--", "argv": ["-"]}),
]


@pytest.mark.parametrize(("arguments", "expected"), GOOD)
def test_the_fast_parser_agrees_with_the_documented_one(arguments, expected, monkeypatch):
    by_click = []
    monkeypatch.setattr(cli, "run", by_click.append)
    CliRunner().invoke(cli.run_command, arguments)
    assert expected.items() <= vars(parse(arguments)).items()
    assert vars(parse(arguments)) == vars(by_click[0])


@pytest.mark.parametrize("arguments", [[], ["--"], ["--bogus", "true"], ["--report"], ["--pty=yes", "true"]])
def test_wrong_arguments_are_a_usage_error(clawd, arguments):
    result = clawd("run", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert "Error:" in result.stderr


def test_help(clawd):
    assert "--no-pty" in clawd("run", "--help").stdout


def test_the_recorder_gets_the_options():
    run(wrapped(["true", b"\xff"], "-q", "--runner", "go", "--report", "r.json"))
    expected = {"argv": ["true", "\udcff"], "quiet": True, "runner": "go", "report": "r.json", "nested": False}
    assert expected.items() <= calls("init")[0][0].items()


def test_a_nested_wrapper_leaves_the_run_to_the_outer_one():
    assert run(wrapped(wrapped(["echo", "hi"]))) == (0, b"hi\n", b"")
    assert [options["argv"][:2] for options, _ in calls("init")] == [WRAPPER]


def test_a_nested_wrapper_still_writes_its_report():
    run(wrapped(wrapped(["true"], "--report", "r.json")))
    assert {(options["report"], options["nested"]) for options, _ in calls("init")} == {(None, False), ("r.json", True)}


def test_a_wrapper_with_another_home_is_not_nested(tmp_path):
    run(wrapped(["env", f"CLAWD_HOME={tmp_path}/other", *wrapped(["true"])]))
    assert [options["nested"] for options, _ in calls("init")] == [False, False]


@pytest.mark.parametrize("variable", ["CLAWD_DISABLE", "CLAWD_RUN"])
def test_the_command_can_take_the_wrappers_place(variable, monkeypatch):
    monkeypatch.setenv(variable, "1")
    probe = python("import os; print([os.getppid(), os.environ.get('CLAWD_RUN')])")
    assert run(wrapped(probe)) == run(probe)
    assert calls("init") == []


def test_little_is_imported_before_the_child_starts():
    code = "import sys; before = set(sys.modules); import clawd_wrap.run.main; new = set(sys.modules) - before"
    modules = json.loads(run(python(f"{code}; import json; print(json.dumps(list(new)))"))[1])
    assert libraries_in(modules) == set()
    assert not {"json", "re", "sqlite3", "subprocess", "typing"} & set(modules)

import shlex

import pytest

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.diagnose.rematch import plan_rematch
from clawd_wrap.diagnose.rerun_step import with_arguments
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.store import reading
from clawd_wrap.store.runs import Variables
from tests.support.fights import PYTEST, ask, enter_now, enter_run, outcome, run_now, write_tests
from tests.support.git import commit_all

TAX, TOTAL = "test_a.py::test_tax", "test_a.py::test_total"


@pytest.fixture
def shop(project):
    write_tests(project / "test_a.py", test_tax=False, test_total=False)
    commit_all(project)
    return project


def ran(folder, line, result, **fields):
    enter_now(folder, result, command=line, argv=tuple(shlex.split(line)), variables=Variables({}, {}), **fields)


def steps(folder, *words):
    with reading() as db:
        return plan_rematch(db, str(folder), words).steps


@pytest.mark.parametrize(
    ("words", "tests"),
    [(["tax"], [TAX]), ([TOTAL], [TOTAL]), (["pytest"], [TAX, TOTAL]), (["test_a.py"], [TAX, TOTAL])],
)
def test_a_word_names_a_test_a_file_or_a_boss(shop, words, tests):
    ran(shop, "pytest", outcome(TAX, TOTAL))
    assert [step.argv[2:] for step in steps(shop, *words)] == [tuple(tests)]


def test_a_command_that_can_pick_tests_is_preferred_to_a_later_one_that_cannot(shop):
    ran(shop, "make test", outcome(TAX), selection=Selection(target="test"))
    (whole,) = steps(shop)
    assert (whole.argv, "all of it runs" in whole.widened) == (("make", "test"), True)
    with pytest.raises(ClawdError, match="cannot pass arguments"):
        with_arguments(whole, ["--pdb"])
    ran(shop, "pytest", outcome(TAX))
    ran(shop, "make test", outcome(TAX), selection=Selection(target="test"))
    assert [(step.argv[-1], step.widened) for step in steps(shop)] == [(TAX, "")]


def test_names_that_no_command_line_can_hold_widen_to_their_file(shop):
    ran(shop, "pytest -q", outcome(*(f"{TAX}[{number:0200}]" for number in range(600))))
    (step,) = steps(shop)
    assert (step.argv, "whole files" in step.widened) == (("pytest", "-q", "./test_a.py"), True)


def test_what_does_not_load_is_retried(shop):
    ran(shop, "pytest", outcome(verdict="crashed", complete=False, unloaded=(Failure("test_a.py", "test_a.py"),)))
    assert [(step.argv[-1], step.widened) for step in steps(shop)] == [("test_a.py", "")]


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("scan", "pytest"),
        ("import", "pytest"),
        ("hook", "pytest | tail"),
        ("hook", "touch x && pytest"),
        ("hook", "DB=test.db pytest"),
        ("hook", 'pytest "$FILE"'),
        ("hook", "sh -c 'touch x; pytest'"),
    ],
)
def test_a_command_that_clawd_only_heard_of_is_not_run(shop, source, line):
    enter_run(run_now(shop, outcome(TAX), command=line)._replace(source=source))
    with pytest.raises(ClawdError, match="did not come from `clawd run`"):
        steps(shop)


def test_an_agents_plain_command_is_shown_first_and_added_arguments_are_for_once(shop, clawd):
    enter_run(run_now(shop, outcome(TAX, TOTAL), command=shlex.join(PYTEST))._replace(source="hook"))
    done = clawd("rematch", "tax", "--", "--junitxml=once.xml")
    note, command = done.stderr.splitlines()
    assert ("agent's hook" in note, command.endswith(f"{TAX} --junitxml=once.xml")) == (True, True)
    assert (ask("last")["failing"], (shop / "once.xml").exists()) == ([TAX], True)
    again = clawd("rematch", "tax", "--dry-run").stdout
    assert (TAX in again, "once.xml" in again) == (True, False)


def test_repeats_count_the_failures_and_find_a_flaky_test(project, home, clawd):
    (project / "test_a.py").write_text(
        f"def test_net():\n    with open({str(home / 'count')!r}, 'a') as file:\n"
        "        file.write('x')\n        assert file.tell() > 2\n"
    )
    commit_all(project)
    clawd("run", "--", *PYTEST)
    done = clawd("rematch", "net", "--repeat", "2")
    assert (done.returncode, done.stdout) == (1, "~ test_a.py::test_net: failed 1 of 2 · flaky\n")
    assert [test["test"] for test in ask("flaky")["flaky"]] == ["test_a.py::test_net"]
    assert [change["what"] for change in ask("history", "net")["changes"]] == ["began to fail", "flaky"]


def test_a_retry_by_the_runner_makes_a_test_flaky(shop, clawd):
    ran(shop, "pytest", outcome(retried=(TAX,)))
    assert f"~ {TAX}\n  passed on a retry 1 time" in clawd("flaky").stdout
    assert ask("history", "tax")["flaky"]
    assert steps(shop, "tax")[0].argv[-1] == TAX

import json

import pytest

from clawd_wrap.agents.news import facts_of
from clawd_wrap.compare.suite import FailingTest, Seen
from clawd_wrap.diagnose.why import Finding
from clawd_wrap.render.github_actions import job_summary
from clawd_wrap.render.look import Look
from clawd_wrap.render.news import news
from clawd_wrap.sdk.cause import Cause, Frame
from clawd_wrap.sdk.outcome import Failure
from tests.support.fights import PYTEST, ask, enter_now, outcome
from tests.support.git import commit_all
from tests.support.programs import CLAWD
from tests.support.terminal import Terminal

MESSAGE = "NameError: name 'rund' is not defined"
SHOP = "def tax(price):\n    return rund(price / 5)\n"
TESTS = """import pytest, shop
@pytest.mark.parametrize("price", range(29))
def test_tax(price):
    shop.tax(price)

def test_total():
    assert 1 + 1 == 3
"""


def taxed(count, frame=("shop.py", 2)):
    return [Failure(f"test_shop.py::test_tax[{n}]", cause=Cause(MESSAGE, (Frame(*frame),))) for n in range(count)]


def on_a_terminal(*arguments):
    with Terminal([CLAWD, *arguments], rows=50) as terminal:
        assert terminal.wait() == 0
        return terminal.lines, terminal.output


@pytest.fixture
def shop(project):
    (project / "shop.py").write_text(SHOP)
    (project / "test_shop.py").write_text(TESTS)
    commit_all(project)
    return project


def test_a_real_run_is_told_by_its_causes(shop, clawd):
    clawd("run", "--", *PYTEST, "--color=yes")
    first, second = ask("why")["causes"]
    assert (first["message"], first["file"], first["line"], len(first["tests"])) == (MESSAGE, "shop.py", 2, 29)
    assert (second["file"], second["line"], second["tests"]) == ("test_shop.py", 7, ["test_shop.py::test_total"])
    lines, _ = on_a_terminal("why")
    assert lines[0].startswith("30 failing tests, 2 causes · PYTEST")
    assert lines[2:7] == [
        f"● {MESSAGE}",
        "  shop.py:2 · 29 tests",
        "    1 │ def tax(price):",
        "  ❯ 2 │     return rund(price / 5)",
        "  ✗ test_shop.py::test_tax (29 cases)",
    ]
    assert "clawd rematch test_tax  # run it again" in lines
    assert b"\x1b[31mE       assert (1 + 1) == 3" in on_a_terminal("last", "total")[1]


def test_a_pipe_gets_places_from_the_working_folder_and_the_source_as_it_failed(shop, clawd):
    enter_now(shop, outcome(*taxed(2)))
    (shop / "shop.py").write_text(f"import math\n\n{SHOP}")
    (shop / "docs").mkdir()
    first, *rest = clawd("why", cwd=shop / "docs").stdout.splitlines()
    assert first == f"../shop.py:2: {MESSAGE}"
    assert all(line.startswith(" ") for line in rest)
    assert rest[2:4] == ["  ❯ 2 │     return rund(price / 5)", "    the file has changed since"]


def test_a_file_outside_the_project_is_not_shown(shop, clawd):
    (shop.parent / "other.txt").write_text("private\n")
    enter_now(shop, outcome(*taxed(1, ("../other.txt", 1))))
    shown = clawd("why").stdout
    assert MESSAGE in shown
    assert "private" not in shown


def test_a_wrong_name_lists_the_near_ones(shop, clawd):
    enter_now(shop, outcome(*taxed(2), "test_shop.py::test_total"))
    done = clawd("why", "test_totl")
    assert (done.returncode, done.stderr.splitlines()[1:]) == (1, ["  test_shop.py::test_total"])


def test_every_display_folds_the_cases_and_gives_the_cause(shop, clawd):
    run = enter_now(shop, outcome(*taxed(300), "test_shop.py::test_total"))
    for command in ("last", "status"):
        shown = " ".join(clawd(command).stdout.split())
        assert f"test_shop.py::test_tax (300 cases) shop.py:2: {MESSAGE}" in shown
        assert "test_total" in shown
    row = ask("last")["failures"][0]
    assert (row["test"], row["count"], row["message"], row["line"]) == ("test_shop.py::test_tax", 300, MESSAGE, 2)
    assert clawd("last", "test_tax[299]").stdout.splitlines() == [MESSAGE, "  at shop.py:2"]
    assert f"300 from {MESSAGE} (shop.py:2)" in news(run.outcome, run.result, Look(colour=False))
    assert f'{json.dumps(MESSAGE)} at "shop.py:2" fails "test_shop.py::test_tax[0]" and 299 more' in facts_of(run)
    assert f"**300 tests**: `{MESSAGE}` at `shop.py:2`" in job_summary(run.outcome, run.result, creature=False)


def test_last_shows_the_traceback_of_a_junit_report(shop, clawd):
    failure = '<failure message="no tax">Traceback:\n  File "shop.py", line 2, in tax\nValueError: no tax</failure>'
    case = f'<testcase classname="test_shop" name="test_tax">{failure}</testcase>'
    (shop / "junit.xml").write_text(f'<testsuite name="pytest" tests="1" failures="1">{case}</testsuite>')
    clawd("scan", "junit.xml")
    assert '  File "shop.py", line 2, in tax' in clawd("last", "test_tax").stdout.splitlines()


@pytest.mark.parametrize(
    ("tests", "origin"),
    [
        ([("inherited", None), (None, None)], "inherited"),
        ([("inherited", None), ("yours", Seen())], "yours"),
        ([("inherited", None), ("yours", None)], None),
        ([(None, None)], None),
    ],
)
def test_the_origin_of_a_cause_follows_from_its_tests(tests, origin):
    failing = [FailingTest(Failure("a"), frozenset(), 0, passed=passed, origin=own) for own, passed in tests]
    assert Finding(None, MESSAGE, None, failing).origin == origin

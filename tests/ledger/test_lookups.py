"""What the ledger makes of real edits between two snapshots."""

import pytest

from clawd_wrap.agents.news import facts_of
from clawd_wrap.render.github_actions import job_summary
from clawd_wrap.sdk.selection import Selection
from tests.support.fights import ask, enter_now, enter_run, known_suite, outcome, run_now

NAME = "test_shop.py::test_tax"
TEST = "from shop import tax\n\n\ndef test_tax():\n    assert tax(100) == 20\n"


@pytest.fixture
def red(project):
    (project / "shop.py").write_text("def tax(price):\n    return price // 10\n")
    (project / "test_shop.py").write_text(TEST)
    return enter_now(project, outcome(NAME, passed=0))


def mend(project):
    (project / "shop.py").write_text("def tax(price):\n    return price // 5\n")


@pytest.mark.parametrize(
    ("test", "state", "event"),
    [
        (TEST, "fixed", "ko"),
        (TEST.replace("test_tax", "test_vat"), "fixed", "ko"),
        (TEST.replace(" == 20", ""), "rewritten", "fled"),
        (TEST.replace("def", "@pytest.mark.skip\ndef") + "def test_more():\n    assert 1\n", "vanished", "fled"),
        ("def test_other():\n    assert 1\n", "vanished", "fled"),
    ],
)
def test_what_became_of_a_test(project, red, test, state, event):
    mend(project)
    (project / "test_shop.py").write_text(test)
    result = enter_now(project, outcome(passed=1)).result
    assert (getattr(result, state).names, result.event) == ((NAME,), event)


def test_a_rewritten_test_is_told_everywhere(project, red, clawd):
    (project / "test_shop.py").write_text(TEST.replace("20", "10"))
    run = enter_now(project, outcome(passed=1))
    shown = clawd("last").stdout
    assert "Rewritten" in shown and "- " in shown and "assert tax(100) == 10" in shown
    assert ask("history")["runs"][0]["rewritten"] == [NAME]
    assert "not fixed" in facts_of(run) and "Rewritten" in job_summary(run.outcome, run.result, creature=True)


def test_without_a_snapshot_a_pass_is_a_fix_and_rewritten_is_unknown(project, red, home):
    (home / "clawd/config.toml").write_text("snapshots = false")
    (project / "test_shop.py").write_text(TEST.replace("20", "10"))
    assert enter_now(project, outcome(passed=1)).result.event == "ko"
    assert ask("last")["rewritten"] is None


def test_a_test_that_was_only_just_written_is_new(project, red):
    (project / "test_shop.py").write_text(f"{TEST}\n\ndef test_fee():\n    assert tax(0)\n")
    result = enter_now(project, outcome(NAME, "test_shop.py::test_fee", passed=0)).result
    assert (result.new.names, result.broke.total) == (("test_shop.py::test_fee",), 0)


def test_a_test_remembers_where_it_last_passed_and_failed(project, red):
    mend(project)
    green = enter_now(project, outcome(passed=1))
    (project / "shop.py").write_text("")
    broken = enter_now(project, outcome(NAME, passed=0))
    test = known_suite(broken).failing[NAME]
    assert [(seen.run, seen.snapshot) for seen in (test.passed, test.failed)] == [
        (run.id, run.snapshot) for run in (green, broken)
    ]


def test_the_runner_says_what_a_filter_picks(project, red):
    mend(project)
    result = enter_now(project, outcome(passed=1), selection=Selection(filters=("-k=tax",))).result
    assert (result.event, result.fixed.names) == ("down", (NAME,))


def test_the_job_summary_says_when_it_cannot_tell_a_fix_from_a_rewrite(project):
    for result in (outcome("test_a.py::test_x", passed=0), outcome(passed=1)):
        run = enter_run(run_now(project, result)._replace(snapshot=None))
    assert "were rewritten is unknown" in job_summary(run.outcome, run.result, creature=True)
    assert "unknown" not in job_summary(run.outcome, run.result._replace(compared=True), creature=True)

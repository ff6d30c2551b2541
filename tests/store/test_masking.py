from clawd_wrap.agents.referee import rules
from clawd_wrap.ledger.export import export
from clawd_wrap.ledger.logs import RunLog, read_reports
from clawd_wrap.ledger.snapshots import snapshot_now
from clawd_wrap.sdk.cause import Cause
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.settings import load_settings
from clawd_wrap.store import writing
from clawd_wrap.worktree.position import location_of
from tests.support.fights import enter, outcome

ARGV = ("pytest", "--password", "hunter22")


def test_only_the_private_argv_holds_a_secret(project):
    red = outcome("a.py::t[hunter22]")
    run = enter(project, red, command=" ".join(ARGV), argv=ARGV, selection=Selection(("hunter22",)))
    with writing() as db:
        rules.add(db, rules.Rule(rules.Scope(rules.PROJECT, str(project)), "Use pg://u:hunter22@db"), 0)
    assert run.argv == ARGV and "hunter22" not in str(run._replace(argv=()))
    assert b"hunter22" not in export()[0]


def test_a_test_that_is_spelt_like_a_secret_keeps_its_name(project, monkeypatch):
    monkeypatch.setenv("SECRET_KEY", "test_secret")
    names, selection = ["test_secret.py::test_secret", "a/b.TestX/test_secret"], Selection(("test_secret.py",))
    run = enter(project, outcome(*names), selection=selection)
    assert (run.outcome.failing, run.selection) == ([names[0], "a/b.TestX/[redacted]"], selection)


def test_the_commands_secret_is_in_no_message_and_no_report(project):
    failure = Failure("a.py::t", cause=Cause("refused hunter22", report="E  refused hunter22"))
    red = outcome("a.py::t")._replace(failures=(failure,), unloaded=(failure._replace(name="b.py"),))
    run = enter(project, red, command=" ".join(ARGV), log=RunLog(load_settings()).save())
    assert [each.cause.message for each in (*run.outcome.failures, *run.outcome.unloaded)] == ["refused [redacted]"] * 2
    assert set(read_reports(run.log).values()) == {"E  refused [redacted]"}


def test_a_store_in_ci_keeps_no_arguments_that_hold_a_secret(project, monkeypatch):
    monkeypatch.setenv("CI", "true")
    assert enter(project, outcome("a.py::t"), command=" ".join(ARGV), argv=ARGV).argv == ()
    assert enter(project, outcome("a.py::t"), command="pytest", argv=("pytest",)).argv == ("pytest",)


def test_the_commands_secret_is_not_in_a_rewritten_tests_lines(project):
    for value, result in (("other", outcome("test_a.py::test_a")), ("hunter22", outcome(passed=1))):
        (project / "test_a.py").write_text(f"def test_a():\n    assert word() == '{value}'\n")
        run = enter(project, result, command=" ".join(ARGV), snapshot=snapshot_now(location_of(str(project)), 60))
    ((_, judgement),) = run.result.judgements
    assert judgement.lines[-1].text.strip() == "assert word() == '[redacted]'"

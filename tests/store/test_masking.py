from clawd_wrap.agents.referee import rules
from clawd_wrap.ledger.export import export
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.store import writing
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

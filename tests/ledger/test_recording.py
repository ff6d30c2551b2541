import shutil

import pytest

from clawd_wrap.ledger import recording
from clawd_wrap.ledger.entries import prepare
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.store import bosses, writing
from tests.support.fights import enter, enter_now, known_suite, outcome, run_now, write_tests
from tests.support.git import commit_all, git


def test_a_test_has_one_name_from_any_folder(repository):
    enter(repository, outcome("tests/test_a.py::test_x"))
    again = enter(repository / "tests", outcome("test_a.py::test_x"), selection=Selection((".",)))
    assert (again.result.still.names, again.selection.paths) == (("tests/test_a.py::test_x",), ("tests",))


def test_projects_runners_and_suite_roots_are_apart(repository, tmp_path):
    (repository / "api").mkdir()
    (repository / "api/pyproject.toml").write_text("")
    enter(repository, outcome("a"))
    others = [enter(tmp_path, outcome()), enter(repository, outcome(boss="JEST")), enter(repository / "api", outcome())]
    assert [run.result.event for run in others] == ["clean"] * 3


def test_a_log_read_twice_or_after_the_wrapper_counts_once(project):
    assert enter(project, outcome("a"), aliases=("one",))
    assert enter(project, outcome("a"), aliases=("one",))
    assert [enter(project, outcome("a"), key=key) is None for key in ("one", "two", "two")] == [True, False, True]


def test_an_interrupted_run_keeps_the_failures_that_it_named_and_clears_nothing(project):
    enter(project, outcome("a"))
    assert enter(project, outcome(passed=6), interrupted=True).result.event == "nothing"
    stopped = enter(project, outcome("b", passed_names=frozenset("a")), interrupted=True)
    assert (list(known_suite(stopped).failing), stopped.result.xp) == (["a", "b"], 0)


@pytest.mark.parametrize("fields", [{"verdict": "crashed", "exit": 2}, {"verdict": "empty"}, {"exit": 1}])
def test_a_run_without_a_result_changes_nothing(project, fields):
    before = known_suite(enter(project, outcome("a")))
    run = enter(project, outcome(**fields))
    assert (run.result.event, known_suite(run)) == ("nothing", before)


def test_a_log_older_than_what_is_known_is_only_history(project):
    enter(project, outcome("a"), at=1000)
    old = enter(project, outcome(passed=6), at=2000, source="scan", started_at=500)
    assert (old.result.aside, old.result.xp, list(known_suite(old).failing)) == ("older", 0, ["a"])


def test_a_boss_leaves_with_the_session_that_last_fought_it(project):
    enter(project, outcome("a"), session="one")
    enter(project, outcome("a"), session="two")
    with writing() as db:
        bosses.dismiss(db, "one")
        assert len(bosses.in_project(db, str(project))) == 1
        bosses.dismiss(db, "two")
    last = enter(project, outcome(passed=6)).result
    assert (last.event, last.fixed.names, last.xp) == ("clean", ("a",), 0)


def test_the_write_needs_neither_the_sources_nor_git(repository):
    git(repository, "switch", "-c", "feature")
    enter_now(repository, outcome("tests/test_a.py::test_x"))
    (repository / "shop.py").write_text("FIXED = 1")
    fix = prepare([run_now(repository, outcome(passed=6))])
    git(repository, "switch", "main")
    switch = prepare([run_now(repository, outcome(passed=6))])
    shutil.rmtree(repository)
    with writing() as db:
        assert [record.result.event for record in recording.enter(db, fix + switch)] == ["ko", "clean"]


def test_runs_prepared_together_know_each_others_failures(repository):
    write_tests(repository / "test_b.py", test_x=True, test_y=False)
    entries = prepare(run_now(repository, outcome(f"test_b.py::{name}")) for name in ("test_x", "test_y"))
    with writing() as db:
        _, second = recording.enter(db, entries)
    assert (second.result.fixed.names, second.result.renamed) == (("test_b.py::test_x",), ())


@pytest.fixture(params=["in git", "outside git"])
def monorepo(project, request):
    for folder in (project, project / "api"):
        write_tests(folder / "test_a.py", test_x=False, test_y=False)
        (folder / "pyproject.toml").touch()
    if request.param == "in git":
        commit_all(project)
    return project


@pytest.mark.parametrize("order", [1, -1])
def test_a_fix_that_two_bosses_see_pays_once(monorepo, order):
    suites = [(monorepo, "api/test_a.py"), (monorepo / "api", "test_a.py")][::order]

    def xp_in_each(*failing):
        names = {root: [f"{file}::{test}" for test in failing] for root, file in suites}
        return [enter(root, outcome(*own, passed=7 - len(own))).result.xp for root, own in names.items()]

    for _ in range(2):
        assert [xp_in_each("test_x", "test_y"), xp_in_each("test_y"), xp_in_each()] == [[0, 0], [5, 0], [70, 0]]


def test_namesakes_in_nested_suites_each_pay(monorepo):
    roots = (monorepo, monorepo / "api")
    for root in roots:
        enter(root, outcome("test_a.py::test_x"))
    assert [enter(root, outcome(passed=6)).result.xp for root in roots] == [60, 60]

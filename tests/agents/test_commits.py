import pytest

from tests.support.git import git, init_repository
from tests.support.hooks import scene

COMMIT = "commit -q --allow-empty -m"


@pytest.fixture(autouse=True)
def repositories(project):
    for folder in (project, project / "other"):
        init_repository(folder)
        git(folder, *COMMIT.split(), "Start")


@pytest.mark.parametrize(
    ("line", "commits"),
    [
        (f"git {COMMIT} One", 1),
        (f"git -C other -c core.editor=true {COMMIT} One", 1),
        (f"(cd other && env A=1 git {COMMIT} done)", 1),
        (f"bash -c 'git {COMMIT} One'", 1),
        (f"git {COMMIT} One && git {COMMIT} Two && git checkout -q HEAD~2", 2),
        (f"git {COMMIT} One && false", 1),
        (f'git {COMMIT} "$(cat <<\'E\'\nIt\'s "done"\nE\n)"', 1),
        ("git commit -m Nothing", 0),
        ("git commit -m Nothing || true", 0),
        ("git commit -m Nothing | tail -1", 0),
        ("git commit --dry-run --allow-empty -m One; true", 0),
        ("echo git commit", 0),
        ("git log --grep commit", 0),
        ("git checkout -qb commit", 0),
        ("git pull -q --no-commit --rebase other", 0),
        ("git -C nowhere commit -m One; true", 0),
    ],
)
def test_only_a_commit_that_happened_is_paid(session, line, commits):
    session.run(line)
    pet = scene(session.project).pet
    assert (pet.commits, pet.xp) == (commits, 1 + 20 * commits)


def test_each_commit_of_a_loop_is_paid_once(session):
    session.bash(f"git {COMMIT} Start")
    call = session.execute(f"for word in One Two Three; do git {COMMIT} $word; done")
    session.bash(*call)
    session.bash(*call)
    assert scene(session.project).pet.commits == 4


def test_a_commit_that_git_announced_is_paid_however_late_the_hook(session, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    session.run("git commit --allow-empty -m Late")
    assert scene(session.project).pet.commits == 1

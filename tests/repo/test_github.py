import os

import pytest

from clawd_wrap.repo.github import PUBLIC_API, origin_of, repository_of
from clawd_wrap.repo.survey import check_in
from clawd_wrap.settings.editor import set_value
from tests.repo.helpers import commit
from tests.repo.stand_in import github_api, run
from tests.support.git import git
from tests.support.programs import need


@pytest.fixture
def api(tree, monkeypatch):
    git(tree, "remote", "add", "origin", "git@github.com:owner/name.git")
    monkeypatch.setenv("GITHUB_TOKEN", "made-up")
    with github_api(monkeypatch) as server:
        yield server


def test_nothing_is_asked_without_opting_in(api):
    assert check_in(".").signals.actions_green is None
    assert api.requests == []


def test_the_settings_opt_in_and_name_the_address(api, monkeypatch):
    set_value("repo.github", True)
    set_value("repo.github_api", os.environ["GITHUB_API_URL"] + "/v3/")
    assert check_in(".").vitals.health == 100
    path = "/v3/repos/owner/name/actions/runs?branch=main&status=completed&per_page=100&page=1"
    assert api.requests == [(path, "Bearer made-up")]


def green():
    return check_in(".", github=True).signals.actions_green


HOURLY = [run(2, "success")] * 250


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ([run(1, "success"), run(1, "failure")], True),
        ([run(1, "success"), run(2, "failure")], False),
        ([run(1, "cancelled"), run(1, "timed_out")], False),
        ([], None),
        ([*HOURLY, run(1, "failure")], False),
        ([*HOURLY, run(1, "success"), run(1, "failure")], True),
        ([run(1, "failure", "stranger/name"), run(1, "failure", None), run(1, "success")], True),
        ([*[run(1, "success", "stranger/name")] * 150, run(1, "failure")], False),
        ([*[run(1, "cancelled")] * 1001, run(2, "success")], None),
    ],
)
def test_our_latest_run_of_each_workflow_decides(api, runs, expected):
    api.runs = runs
    assert green() is expected


@pytest.mark.parametrize("newer", [HOURLY[:1], HOURLY])
def test_a_deleted_workflow_does_not_count(api, newer):
    api.runs, api.deleted = [*newer, run(1, "failure")], {1}
    assert green() is True


def test_the_job_of_a_forks_pull_request_asks_about_the_fork(api, tree, tmp_path, monkeypatch):
    git(tree, "checkout", "-q", "--detach", commit(tree))
    (tmp_path / "event").write_text('{"pull_request": {"head": {"repo": {"full_name": "stranger/name"}}}}')
    monkeypatch.setenv("GITHUB_HEAD_REF", "main")
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event"))
    api.runs = [run(1, "success"), run(1, "failure", "stranger/name")]
    assert green() is False


def test_a_renamed_repository_is_followed(api):
    api.moved_to = os.environ["GITHUB_API_URL"]
    assert green() is True
    assert (api.requests[-1][0].startswith("/repositories/7/"), api.requests[-1][1]) == (True, "Bearer made-up")


def test_a_redirect_to_another_address_is_not_followed(api, monkeypatch):
    first = os.environ["GITHUB_API_URL"]
    with github_api(monkeypatch) as other:
        api.moved_to = os.environ["GITHUB_API_URL"]
        monkeypatch.setenv("GITHUB_API_URL", first)
        assert "another host" in check_in(".", github=True).problems[0]
        assert other.requests == []


@pytest.mark.parametrize("body", [b"<html>", b"[]", b'{"workflow_runs": [3]}'])
def test_a_garbled_answer_is_named(api, body):
    api.body = body
    found = check_in(".", github=True)
    assert (found.signals.actions_green, len(found.problems)) == (None, 1)


@pytest.mark.parametrize(("status", "cause"), [(403, "may not read"), (404, "private")])
def test_a_refusal_is_said(api, clawd, status, cause):
    api.status = status
    done = clawd("repo", "--github")
    assert done.returncode == 0
    assert done.stderr.startswith(f"clawd: no workflow status: GitHub answered {status} for owner/name")
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("remote", "start", "replacement"),
    [("ours:name", "ours:", "git@github.com:owner/"), ("https://github.com/owner/name", "https://github.com/", "/m/")],
)
def test_a_remote_that_git_rewrites(tree, remote, start, replacement):
    git(tree, "remote", "add", "origin", remote)
    git(tree, "config", f"url.{replacement}.insteadOf", start)
    assert origin_of(str(tree), "") == (PUBLIC_API, "owner/name")


def test_an_ssh_alias(home):
    need("ssh")
    (home / ".ssh").mkdir()
    (home / ".ssh/config").write_text("Host work\n  HostName github.com\nHost lab\n  HostName lab.example\n")
    assert [repository_of(f"git@{host}:owner/name.git", PUBLIC_API) for host in ("work", "lab")] == ["owner/name", None]


@pytest.mark.parametrize(
    ("remote", "repository"),
    [
        ("https://github.com/owner/name", "owner/name"),
        ("https://user:word@github.com/owner/na.me.git/", "owner/na.me"),
        ("ssh://git@ssh.github.com:443/owner/name.git", "owner/name"),
        ("git@github.com:123/name.git", "123/name"),
        ("git@example.com:owner/name.git", None),
        ("/srv/owner/name", None),
        ("", None),
    ],
)
def test_remotes(remote, repository):
    assert repository_of(remote, PUBLIC_API) == repository

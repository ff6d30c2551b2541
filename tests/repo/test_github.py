import os
from pathlib import Path

import pytest

from clawd_wrap.base import faults
from clawd_wrap.repo.signals.github import PUBLIC_API, repository_of
from clawd_wrap.repo.survey import check_in
from clawd_wrap.settings.editor import set_value
from tests.repo.stand_in import github_api, runs
from tests.support.git import git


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
    path = "/v3/repos/owner/name/actions/runs?branch=main&status=completed&per_page=30"
    assert api.requests == [(path, "Bearer made-up")]


@pytest.mark.parametrize(
    ("body", "green"),
    [
        (runs((1, "success"), (1, "failure")), True),
        (runs((1, "success"), (2, "failure")), False),
        (runs((1, "cancelled"), (1, "timed_out")), False),
        (runs(), None),
        (b"<html>", None),
        (b'{"workflow_runs": [3]}', None),
    ],
)
def test_the_latest_run_of_each_workflow_decides(api, body, green):
    api.body = body
    assert check_in(".", github=True).signals.actions_green is green


@pytest.mark.parametrize("status", [302, 403, 500])
def test_a_refusal_is_logged_and_not_followed(api, status):
    api.status = status
    assert check_in(".", github=True).signals.actions_green is None
    assert len(api.requests) == 1
    assert str(status) in Path(faults.log_path()).read_text()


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

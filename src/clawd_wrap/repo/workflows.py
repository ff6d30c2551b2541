"""Whether the branch's GitHub Actions workflows pass. Imported only once the user has opted in."""

import json
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.repo.github import Repository, origin_of
from clawd_wrap.worktree import git

_GREEN = {"success": True, "failure": False, "timed_out": False, "startup_failure": False}
_REQUESTS_AT_ONCE = 6


class _Branch(NamedTuple):
    name: str
    source: str = ""
    """The "owner/name" that a pull request comes from."""

    @property
    def query(self) -> dict[str, str]:
        return {"branch": self.name, "status": "completed"}

    def owns(self, run: dict[str, Any]) -> bool:
        """GitHub filters by the name alone, which a fork's branch may share."""
        head, base = ((run.get(key) or {}).get("full_name") for key in ("head_repository", "repository"))
        return bool(head == (self.source or base))


def workflows_pass(tree: str, chosen_api: str) -> bool | None:
    """By the latest decided run of each active workflow; None if there is none. A ClawdError says why it is unknown."""
    repository, branch = origin_of(tree, chosen_api), _branch(tree)
    try:
        results = _results(repository, branch)
    except (AttributeError, LookupError, TypeError) as error:
        raise ClawdError(f"the answer about {repository.name} is not in GitHub's format") from error
    return all(results) if results else None


def _branch(tree: str) -> _Branch:
    if name := git.answer(tree, "branch", "--show-current"):
        return _Branch(name)
    if not (name := os.environ.get("GITHUB_HEAD_REF", "")):
        raise ClawdError("no branch is checked out")
    with suppress(OSError, LookupError, TypeError, ValueError):
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        return _Branch(name, event["pull_request"]["head"]["repo"]["full_name"])
    return _Branch(name)


def _results(repository: Repository, branch: _Branch) -> list[bool]:
    runs, more = repository.page("actions/runs", "workflow_runs", branch.query)
    latest = _latest(runs, branch)
    if not more:
        if not all(latest.values()):
            with suppress(ClawdError, LookupError):  # a failure stands unless its workflow is known to be gone
                return [latest[workflow] for workflow in _active(repository) if workflow in latest]
        return list(latest.values())

    def result(workflow: int) -> bool | None:
        return latest[workflow] if workflow in latest else _older_result(repository, branch, workflow)

    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        return [green for green in pool.map(result, _active(repository)) if green is not None]


def _active(repository: Repository) -> list[int]:
    workflows = repository.each("actions/workflows", "workflows", {})
    return [int(workflow["id"]) for workflow in workflows if workflow["state"] == "active"]


def _older_result(repository: Repository, branch: _Branch, workflow: int) -> bool | None:
    """For a workflow that busier ones have pushed off the first page."""
    runs = repository.each(f"actions/workflows/{workflow}/runs", "workflow_runs", branch.query)
    return next((_GREEN[run["conclusion"]] for run in runs if _decides(run, branch)), None)


def _latest(newest_first: Iterable[dict[str, Any]], branch: _Branch) -> dict[int, bool]:
    decided = [run for run in newest_first if _decides(run, branch)]
    return {run["workflow_id"]: _GREEN[run["conclusion"]] for run in reversed(decided)}


def _decides(run: dict[str, Any], branch: _Branch) -> bool:
    return run["conclusion"] in _GREEN and branch.owns(run)

"""Whether the branch's GitHub Actions workflows pass. Imported only once the user has opted in."""

import json
import os
import re
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from clawd_wrap import __version__
from clawd_wrap.base import faults
from clawd_wrap.worktree import git

PUBLIC_API = "https://api.github.com"

_PATIENCE = 3
_SIZE_LIMIT = 8 << 20
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_GREEN = {"success": True, "failure": False, "timed_out": False, "startup_failure": False}
_REMOTE = re.compile(r"(?:\w++://)?(?:[^@/]++@)?([\w.-]++)(?::\d++)?[:/](\w[\w.-]*+/[\w.-]++)/?", re.ASCII)


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        """The user opted in to one address."""


def actions_green(tree: str, chosen_api: str) -> bool | None:
    api = (chosen_api or os.environ.get("GITHUB_API_URL") or PUBLIC_API).rstrip("/")
    repository = repository_of(git.answer(tree, "config", "remote.origin.url"), api)
    branch = git.answer(tree, "branch", "--show-current") or os.environ.get("GITHUB_HEAD_REF")
    if not (repository and branch):
        return None
    query = urlencode({"branch": branch, "status": "completed", "per_page": 30})
    try:
        return _all_green(_get(f"{api}/repos/{repository}/actions/runs?{query}")["workflow_runs"])
    except (OSError, HTTPException, LookupError, RecursionError, TypeError, ValueError) as error:
        faults.log(f"no workflow status for {repository}: {faults.describe(error)}")
        return None


def repository_of(remote: str, api: str) -> str | None:
    """The "owner/name" in a remote's address. GitHub is not told the names of repositories kept elsewhere."""
    match = _REMOTE.fullmatch(remote)
    if not match or (api == PUBLIC_API and match[1].lower() not in ("github.com", "ssh.github.com")):
        return None
    return match[2].removesuffix(".git")


def _get(url: str) -> Any:
    address = urlsplit(url)
    if address.scheme != "https" and not (address.scheme == "http" and address.hostname in _LOOPBACK):
        raise ValueError("the API's address must start with https://")
    headers = {"Accept": "application/vnd.github+json", "User-Agent": f"clawd/{__version__}"}
    if token := (os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or "").strip():
        if not token.isprintable():  # the HTTP client's own complaint would put it in the log
            raise ValueError("the token holds a control character")
        headers["Authorization"] = f"Bearer {token}"
    try:
        with build_opener(_NoRedirects).open(Request(url, headers=headers), timeout=_PATIENCE) as response:
            return json.loads(response.read(_SIZE_LIMIT))
    except HTTPError as refusal:
        refusal.close()
        raise


def _all_green(newest_first: list[dict[str, Any]]) -> bool | None:
    """By the latest run of each workflow that was neither cancelled nor skipped."""
    decided = (run for run in reversed(newest_first) if run["conclusion"] in _GREEN)
    latest = {run.get("workflow_id"): _GREEN[run["conclusion"]] for run in decided}
    return all(latest.values()) if latest else None

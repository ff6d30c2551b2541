"""Finds a work tree's repository on GitHub, and reads lists from its API."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from clawd_wrap import __version__
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.worktree import git

PUBLIC_API = "https://api.github.com"

_PATIENCE = 3
_SIZE_LIMIT = 8 << 20
_PER_PAGE, _PAGES = 100, 10  # GitHub gives no more
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PUBLIC_HOSTS = ("github.com", "www.github.com", "ssh.github.com")
_REMOTE = re.compile(r"(?:\w++://)?(?:[^@/]++@)?(\w[\w.-]*+)(?::\d++)?(?::/?|/)(\w[\w.-]*+/[\w.-]++)/?", re.ASCII)
_ADVICE = {
    401: "the token is not valid",
    403: "the token may not read its actions",
    404: "there is no such repository, or it is private and needs a GITHUB_TOKEN that may read it",
    429: "the rate limit is used up",
}


class Repository(NamedTuple):
    api: str
    name: str

    def page(self, path: str, key: str, query: dict[str, str], number: int = 1) -> tuple[list[Any], bool]:
        """The items under `key`, and whether more follow."""
        url = f"{self.api}/repos/{self.name}/{path}?{urlencode({**query, 'per_page': _PER_PAGE, 'page': number})}"
        try:
            answer = _get(url)
        except HTTPError as refusal:
            with refusal:
                raise ClawdError(f"GitHub answered {refusal.code} for {self.name}{_advice(refusal)}") from refusal
        except (OSError, HTTPException, RecursionError, ValueError) as error:
            raise ClawdError(f"no answer that can be read came from {urlsplit(url).hostname}: {error}") from error
        items = answer[key]
        return items, bool(items) and (number - 1) * _PER_PAGE + len(items) < answer.get("total_count", 0)

    def each(self, path: str, key: str, query: dict[str, str]) -> Iterator[Any]:
        """Asks for the next page only when it is reached."""
        for number in range(1, _PAGES + 1):
            items, more = self.page(path, key, query, number)
            yield from items
            if not more:
                return
        raise ClawdError(f"the answer is not among the latest {_PER_PAGE * _PAGES:,} of {path}")


def origin_of(tree: str, chosen_api: str) -> Repository:
    api = (chosen_api or os.environ.get("GITHUB_API_URL") or PUBLIC_API).rstrip("/")
    if not _is_private_channel(api):
        raise ClawdError("the API's address must start with https://")
    # `insteadOf` may turn a short form into GitHub's address, or GitHub's address into a mirror's.
    written, used = git.answer(tree, "config", "remote.origin.url"), git.answer(tree, "remote", "get-url", "origin")
    if not written:
        raise ClawdError("there is no remote called origin")
    if not (name := repository_of(used, api) or repository_of(written, api)):
        raise ClawdError("the remote origin is not on GitHub; for GitHub Enterprise, set repo.github_api")
    return Repository(api, name)


def repository_of(remote: str, api: str) -> str | None:
    """The "owner/name" in a remote's address. GitHub is not told the names of repositories kept elsewhere."""
    if not (match := _REMOTE.fullmatch(remote)):
        return None
    host, by_ssh = match[1], not remote.startswith(("http://", "https://", "git://"))
    on_github = api != PUBLIC_API or host.lower() in _PUBLIC_HOSTS or (by_ssh and _ssh_host(host) in _PUBLIC_HOSTS)
    return match[2].removesuffix(".git") if on_github else None


def _ssh_host(alias: str) -> str:
    """With -G, ssh prints its settings and connects to nothing."""
    config = os.path.expanduser("~/.ssh/config")
    command = ["ssh", "-G", *(["-F", config] if os.path.isfile(config) else []), alias]
    try:
        said = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE).stdout
    except (OSError, subprocess.TimeoutExpired):
        return alias
    settings = (line.partition(" ") for line in said.decode(errors="replace").lower().splitlines())
    return next((value for key, _, value in settings if key == "hostname"), alias)


def _is_private_channel(api: str) -> bool:
    try:
        address = urlsplit(api)
    except ValueError:
        return False
    return address.scheme == "https" or (address.scheme == "http" and address.hostname in _LOOPBACK)


class _SameHostRedirects(HTTPRedirectHandler):
    def redirect_request(self, request: Request, *details: Any) -> Request | None:
        """A renamed repository moves within the API. The user opted in to that one address, and the token is for it."""
        same = urlsplit(details[-1])[:2] == urlsplit(request.full_url)[:2]
        return super().redirect_request(request, *details) if same else None


def _get(url: str) -> Any:
    headers = {"Accept": "application/vnd.github+json", "User-Agent": f"clawd/{__version__}"}
    if token := (os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or "").strip():
        if not (token.isascii() and token.isprintable()):  # the HTTP client's own complaint would show it
            raise ClawdError("the token holds a character that no token has")
        headers["Authorization"] = f"Bearer {token}"
    with build_opener(_SameHostRedirects).open(Request(url, headers=headers), timeout=_PATIENCE) as response:
        return json.loads(response.read(_SIZE_LIMIT))


def _advice(refusal: HTTPError) -> str:
    if 300 <= refusal.code < 400:
        return ": a redirect to another host, or in a circle, is not followed"
    limited = refusal.headers.get("X-RateLimit-Remaining") == "0" or "Retry-After" in refusal.headers
    advice = _ADVICE.get(429 if limited and refusal.code == 403 else refusal.code)
    return f": {advice}" if advice else ""

"""What git knows of a repository: its commits, branches and markers of unfinished work. None means unknown."""

import time
from concurrent.futures import ThreadPoolExecutor

from clawd_wrap.game.vitals import STALE_AFTER, STARVES_AFTER, Signals
from clawd_wrap.worktree import git

_ENOUGH_COMMITS = 1000
_TRUNKS = ("main", "master", "trunk", "develop")
_MARKERS = ("-eTODO", "-eFIXME", "-eHACK")
_GREP = ("--count", "-h", "-I", "-F", "--word-regexp", "--no-color", "--no-textconv", "--no-recurse-submodules")
_NO_MATCH = 1


def added_to(signals: Signals, tree: str) -> Signals:
    now = time.time()
    with ThreadPoolExecutor() as pool:
        marked = pool.submit(_marked_lines, tree)  # reads every file, so the rest is done meanwhile
        quiet_seconds, commits_this_week = _commit_rhythm(tree, now)
        return signals._replace(
            quiet_seconds=quiet_seconds,
            commits_this_week=commits_this_week,
            files=_tracked_files(tree),
            stale_branches=_stale_branches(tree, now),
            unpushed=_unpushed(tree),
            markers=marked.result(),
        )


def _commit_rhythm(tree: str, now: float) -> tuple[int | None, int | None]:
    """The seconds since the latest commit, and the number of commits this week."""
    lines = git.history(tree, "--format=%ct", f"--max-count={_ENOUGH_COMMITS}") or ()
    ages = [max(int(now) - int(line), 0) for line in lines if line.isdecimal()]
    if not ages:
        return None, None
    this_week = sum(age < STARVES_AFTER for age in ages)
    cut_short = this_week == len(ages) and git.answer(tree, "rev-parse", "--is-shallow-repository") == "true"
    return min(ages), None if cut_short else this_week


def _stale_branches(tree: str, now: float) -> int | None:
    """Local branches without a recent commit, other than the current one and the trunk."""
    lines = git.ask(tree, "for-each-ref", "--format=%(HEAD)%(committerdate:unix) %(refname:lstrip=2)", "refs/heads")
    if not lines:
        return None
    others = (line[1:].partition(" ") for line in lines if not line.startswith("*"))
    return sum(date.isdecimal() and now - int(date) > STALE_AFTER for date, _, name in others if name not in _TRUNKS)


def _unpushed(tree: str) -> int | None:
    """Commits that no remote branch has. None where there is no remote branch to compare with."""
    if not git.ask(tree, "for-each-ref", "--count=1", "--format=%(refname)", "refs/remotes"):
        return None
    count = git.answer(
        tree, "rev-list", "--count", "--ignore-missing", "HEAD", "--branches", "--not", "--remotes", "--"
    )
    return int(count) if count else None


def _marked_lines(tree: str) -> int | None:
    # git takes UTF-16 files for binary, so their markers are not counted.
    counts = git.ask(tree, "grep", *_GREP, *_MARKERS, fine=(0, _NO_MATCH))
    return None if counts is None else sum(map(int, counts))


def _tracked_files(tree: str) -> int | None:
    names = git.ask(tree, "ls-files")
    return None if names is None else len(set(names))

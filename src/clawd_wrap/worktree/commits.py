"""Names, lists and describes commits."""

from clawd_wrap.worktree import git


def commit_named(top: str, revision: str) -> str | None:
    """The full id for what a user types, such as `v1.2` or `HEAD~5`."""
    return git.answer(top, "rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}") or None


def commits_between(
    top: str, since: str | None, head: str, limit: int, *, first_parent: bool = False
) -> dict[str, list[str]] | None:
    """The ancestors of `head` that `since` lacks, each with its parents and after them. None past `limit`."""
    options = ["--parents", "--topo-order", f"--max-count={limit + 1}", *["--first-parent"] * first_parent]
    lines = git.ask(top, "rev-list", *options, "--end-of-options", f"{since}..{head}" if since else head, "--")
    if lines is None or len(lines) > limit:
        return None
    return {commit: parents[:1] if first_parent else parents for commit, *parents in map(str.split, reversed(lines))}


def summary_of(top: str, commit: str) -> str:
    """On one line, with its subject, author and day."""
    options = ("-1", "--encoding=UTF-8", "--date=short", '--format=%h "%s" (%an, %ad)')
    return git.answer(top, "log", *options, "--end-of-options", commit, "--") or commit

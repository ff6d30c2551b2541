"""Lines of tracked text files that carry a marker of unfinished work."""

from clawd_wrap.worktree import git

_PATTERNS = ("-eTODO", "-eFIXME", "-eHACK")
_OPTIONS = ("--count", "-h", "-I", "-F", "--word-regexp", "--no-color", "--no-textconv", "--no-recurse-submodules")
_NO_MATCH = 1


def marked_lines(tree: str) -> int | None:
    counts = git.ask(tree, "grep", *_OPTIONS, *_PATTERNS, fine=(0, _NO_MATCH))
    return None if counts is None else sum(map(int, counts))


def tracked_files(tree: str) -> int | None:
    names = git.ask(tree, "ls-files")
    return None if names is None else len(set(names))

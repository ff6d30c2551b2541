"""A suite's root can lie inside another's, as in a monorepo. A test then fails in both, under two names."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from clawd_wrap.compare.suite import FailingTest

_QUALIFIERS_TRIED = 20


def are_nested(root: str, other: str) -> bool:
    outer, inner = sorted((root, other), key=len)
    return outer != inner and inner.startswith(posixpath.join(outer, ""))


def twins(
    root: str,
    tests: Iterable[FailingTest],
    other_root: str,
    others: Iterable[FailingTest],
    exists: Callable[[str], bool],
) -> set[str]:
    """The names of those `others` that are among `tests`.

    The outer suite puts a folder, a package or a member in front of the inner one's name, or nothing.
    """
    is_outer = len(root) < len(other_root)
    files: defaultdict[str, set[str | None]] = defaultdict(set)
    for test in tests:
        for name in _tails(test.failure.name) if is_outer else [test.failure.name]:
            files[name].add(_file(root, test, exists))

    def is_twin(test: FailingTest) -> bool:
        names = [test.failure.name] if is_outer else _tails(test.failure.name)
        own_file = _file(other_root, test, exists)
        return any(not (file and own_file) or file == own_file for name in names for file in files.get(name, ()))

    return {test.failure.name for test in others if is_twin(test)}


def _tails(name: str) -> list[str]:
    """The name, and what is left of it without its first qualifier, its first two, and so on."""
    qualifiers = list(re.finditer(r"[/.]|:[: ]", name))[:_QUALIFIERS_TRIED]
    return [name, *(name[qualifier.end() :] for qualifier in qualifiers)]


def _file(root: str, test: FailingTest, exists: Callable[[str], bool]) -> str | None:
    """None where the runner named no file, or one that is not there when taken from `root`."""
    path = test.failure.file and posixpath.normpath(posixpath.join(root, test.failure.file))
    return path if path and exists(path) else None

"""Tells the cases of a parametrized test by their names, and folds them into one."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# What follows a test's own name in that of a case: Go's subtest, a data set, a namesake's number, or parameters.
_CASE = re.compile(r"(?P<go>\.(?:Test|Fuzz)\w*+)/| with data set | #\d|(?<![/(\[])[\[(](?!\)$)")
_FILE = re.compile(r"\.\w{1,4}(?:::| [›>] )")
_TITLE = re.compile(r" [›>] ")
_EXUNIT_MODULE = re.compile(r" \([A-Z][\w.]*+\)$")


class Folded(NamedTuple):
    test: str
    """Without parameters, unless there is only one case."""
    cases: tuple[str, ...]


def without_parameters(name: str) -> str:
    """A bracket in a path, or in the middle of a title, starts no parameters."""
    file = _FILE.search(name)
    case = _CASE.search(name, file.end() if file else 0)
    if case is None or case.start() == 0:
        return name
    if case[0] in "[(" and not _are_parameters(name, case.start()):
        return name
    return name[: case.start()].rstrip() + (case["go"] or "")


def _are_parameters(name: str, start: int) -> bool:
    if name[start - 1] != " ":
        return "::" in name[:start] or not _TITLE.search(name)
    is_last = name.endswith((")", "]")) and not _TITLE.search(name, start)
    return is_last and not _EXUNIT_MODULE.search(name)


def folded(names: Iterable[str]) -> list[Folded]:
    """In the order in which each test first comes."""
    tests: dict[str, list[str]] = {}
    for name in names:
        tests.setdefault(without_parameters(name), []).append(name)
    return [Folded(test if len(cases) > 1 else cases[0], tuple(cases)) for test, cases in tests.items()]

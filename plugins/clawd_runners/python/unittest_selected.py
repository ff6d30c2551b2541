"""Which tests a command of unittest, Django, nose or nose2 picks."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from clawd_runners._selecting import (
    Answer,
    agreed,
    all_of,
    any_of,
    decided,
    from_root,
    holds,
    in_paths,
    other_filters,
    passed_to,
    values,
)
from clawd_runners.python.django import DJANGO
from clawd_runners.python.nose import NOSE
from clawd_runners.python.nose2 import NOSE2
from clawd_runners.python.unittest import UNITTEST
from clawd_runners.python.unittest_names import FIXTURE, without_case
from clawd_wrap.api import Failure, Selection, hookimpl

_COMMANDS = {command.boss: command for command in (UNITTEST, DJANGO, NOSE, NOSE2)}


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss not in _COMMANDS:
        return None
    own = passed_to(_COMMANDS[boss], selection, folder)
    return decided(failures, _Choice(own, folder, discovers=boss != UNITTEST.boss).picks) if own else {}


class _Choice:
    def __init__(self, selection: Selection, folder: str, *, discovers: bool) -> None:
        self.selection, self.folder = selection, folder
        self.discovers = discovers
        """A label that names a package stands for the tests under it."""
        others = other_filters(selection, "-k", "--pattern")
        self.labels = [word for word in others if not word.startswith("-")]
        self.has_unknown_filter = len(self.labels) < len(others)
        self.patterns = [one if "*" in one else f"*{one}*" for one in values(selection, "-k")]
        self.exact = {*self.patterns, *self.labels}
        """A rerun has one for each of thousands of failures."""

    def picks(self, failure: Failure) -> Answer:
        name = without_case(failure.name)
        if name.endswith(".py"):
            failure, name = failure._replace(file=name), _dotted(name)
        place = self._is_labelled(name, failure.file) if self.labels else self._is_in_paths(name, failure.file)
        keywords = True if failure.name.endswith(".py") else self._has_keyword(name)
        file = (failure.file or "").rpartition("/")[2]
        globbed = agreed(fnmatchcase(file, glob) if file else None for glob in values(self.selection, "--pattern"))
        return all_of([place, keywords, globbed, None if self.has_unknown_filter else True])

    def _is_in_paths(self, name: str, file: str | None) -> Answer:
        if any(path.endswith(".py") and name.startswith(f"{_dotted(path)}.") for path in self.selection.paths):
            return True
        return in_paths(self.selection, file)

    def _is_labelled(self, name: str, file: str | None) -> Answer:
        return name in self.exact or any_of(self._has_label(label, name, file) for label in self.labels)

    def _has_label(self, label: str, name: str, file: str | None) -> Answer:
        if label == "." or "/" in label:
            if file and holds(from_root(self.folder, label), file):
                return True
            if not file:
                return None
        if not re.fullmatch(r"\w++|\w++\.\w.*", name):  # nose shows only the docstring of a test that has one.
            return True if file and from_root(self.folder, label) == file else None
        label = _dotted(label)
        if f"{name}.".startswith((f"{label}.", f"{label}:")):
            may_be_package = name.count(".") - label.count(".") > 2
            return None if may_be_package and not self.discovers else True
        if FIXTURE.search(name) and label.startswith(f"{FIXTURE.sub('', name)}."):
            return True
        # From another folder, the same test has a longer or a shorter name.
        inside = f".{label}." in f".{name}." or f".{name.partition('.')[0]}." in f".{label.partition('.')[2]}."
        return None if inside else False

    def _has_keyword(self, name: str) -> Answer:
        if not self.patterns:
            return True
        if FIXTURE.search(name):
            return f"*{FIXTURE.sub('', name)}.*" in self.patterns or None
        if f"*{name}" in self.exact or any(fnmatchcase(name, pattern) for pattern in self.patterns):
            return True
        return None if name in self.labels else False


def _dotted(label: str) -> str:
    """`tests/test_a.py:Cart` as `tests.test_a.Cart`."""
    return re.sub(r"\.py(?=:|$)", "", label.removeprefix("./").rstrip("/")).replace("/", ".").replace(":", ".")

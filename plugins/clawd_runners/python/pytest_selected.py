"""Which tests a pytest command picks."""

import functools
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from clawd_runners._selecting import (
    Answer,
    agreed,
    all_of,
    any_of,
    decided,
    from_root,
    holds,
    negated,
    other_filters,
    passed_to,
    values,
)
from clawd_runners._volatile_names import is_masked
from clawd_runners.python.pytest import PYTEST
from clawd_wrap.api import Failure, Selection, hookimpl, untwinned

_UNDERSTOOD = ("-k", "--deselect", "--ignore", "--ignore-glob", "--last-failed")
_TOKEN_LIMIT = 200


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != PYTEST.boss:
        return None
    own = _own_terms(selection, folder)
    return decided(failures, _Choice(own, folder).picks) if own else {}


def _own_terms(selection: Selection, folder: str) -> Selection | None:
    """`hatch test` takes pytest's options as its own; other launchers pass them on as one string."""
    if all("=" in word.partition(" ")[0] for word in selection.filters):
        return selection
    return passed_to(PYTEST, selection, folder)


class _Choice:
    def __init__(self, selection: Selection, folder: str) -> None:
        self.selection, self.folder = selection, folder
        others = other_filters(selection, *_UNDERSTOOD)
        ids = [word for word in others if "::" in word and not word.startswith("-")]
        self.has_unknown_filter = len(ids) < len(others)
        self.ids = {from_root(folder, file) + mark + test for file, mark, test in (one.partition("::") for one in ids)}
        self.files = {one.partition("::")[0] for one in self.ids}
        self.paths = [path for path in selection.paths if path not in self.files]
        self.expressions = values(selection, "-k")
        self.deselected = tuple(values(selection, "--deselect"))
        self.ignored = [from_root(folder, path) for path in values(selection, "--ignore")]
        self.ignored_globs = [from_root(folder, glob) for glob in values(selection, "--ignore-glob")]

    def picks(self, failure: Failure) -> Answer:
        name = untwinned(failure.name)[0]
        file, _, test = name.partition("::")
        answers = [self._is_named(name, file), negated(self._is_ignored(file))]
        if test:  # A file is loaded before its tests are filtered.
            answers.append(not name.startswith(self.deselected))
            answers.append(agreed(_Keywords(expression, name).answer() for expression in self.expressions))
        return all_of([*answers, None if self.has_unknown_filter else True])

    def _is_named(self, name: str, file: str) -> Answer:
        if not (self.paths or self.ids):
            return True
        if name in self.files or any(holds(path, file) for path in self.paths):
            return True
        if not self.ids.isdisjoint(_ids_that_hold(name)):
            return True
        if is_masked(name) and any(one.startswith(name.partition("[")[0] + "[") for one in self.ids):
            return None
        # Without paths the ids name modules (--pyargs). A file that is elsewhere has a name that no path gives.
        return None if not self.selection.paths or file.startswith(("/", "../")) or not file else False

    def _is_ignored(self, file: str) -> Answer:
        globbed = any(fnmatchcase(file, glob) or fnmatchcase(file, f"{glob}/*") for glob in self.ignored_globs)
        if not (globbed or any(holds(path, file) for path in self.ignored)):
            return None if any(path.startswith("/") for path in self.ignored + self.ignored_globs) else False
        # A path on the command line may overrule it.
        return None if self.selection.paths else True


def _ids_that_hold(name: str) -> Iterator[str]:
    yield name
    yield re.sub(r"@[\w-]{1,200}$", "", name)  # xdist's group
    file, _, test = name.partition("::")
    for part in test.partition("[")[0].split("::"):
        file += f"::{part}"
        yield file


@functools.lru_cache(maxsize=16)
def _tokens(expression: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[()]|[^\s()]+", expression))


class _Keywords:
    """A -k expression on one test. A word also matches markers, which a test's name does not show."""

    def __init__(self, expression: str, name: str) -> None:
        file, _, test = name.lower().partition("::")
        path, bracket, parameters = test.partition("[")
        *classes, function = path.split("::")
        self.names = [*file.split("/"), *classes, function + bracket + parameters]
        self.rest = list(reversed(_tokens(expression)))

    def answer(self) -> Answer:
        if not self.rest or len(self.rest) > _TOKEN_LIMIT:
            return None if self.rest else True
        try:
            answer = self._either()
        except IndexError:
            return None
        return None if self.rest else answer

    def _either(self) -> Answer:
        answers = [self._both()]
        while self._take("or"):
            answers.append(self._both())
        return any_of(answers)

    def _both(self) -> Answer:
        answers = [self._term()]
        while self._take("and"):
            answers.append(self._term())
        return all_of(answers)

    def _term(self) -> Answer:
        if self._take("not"):
            return negated(self._term())
        if self._take("("):
            answer = self._either()
            return answer if self.rest.pop() == ")" else None
        word = self.rest.pop().lower()
        if any(word in name for name in self.names):
            return True
        is_no_marker = word.startswith("test_") or "[" in word or word.endswith(".py")
        return False if is_no_marker and "/" not in word else None

    def _take(self, token: str) -> bool:
        if found := self.rest[-1:] == [token]:
            self.rest.pop()
        return found

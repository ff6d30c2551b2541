"""Sorts the files that changed into code, tests and configuration, and drops the edits that mean nothing."""

import functools
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from clawd_wrap.testcode import manifests
from clawd_wrap.testcode.paths import Role
from clawd_wrap.testcode.suite import Suite
from clawd_wrap.testcode.terms import Term, same_code, walk
from clawd_wrap.testcode.tracing import UNREADABLE
from clawd_wrap.testcode.versions import Span

MOST_LINES = 6
_WIDEST_LINE = 200


class Line(NamedTuple):
    sign: Literal["-", "+"]
    path: str
    number: int
    """In the version that has the line."""
    text: str
    """As the user wrote it: not yet safe for a terminal."""


class Edits:
    def __init__(self, before: Suite, after: Suite, paths: Iterable[str]) -> None:
        self.before, self.after = before, after
        self.paths = sorted(paths)
        self._roles = {path: before.role(path) for path in self.paths}
        self.lines_of = functools.cache(self._lines_of)
        self._between = functools.cache(self._lines_between)
        self.parts = functools.cache(self._parts)

    def with_role(self, *roles: Role) -> list[str]:
        return [path for path, role in self._roles.items() if role in roles]

    @functools.cached_property
    def test_files(self) -> list[str]:
        return [path for path in self.paths if self.before.may_hold_tests(path) or self._has_inline_tests(path)]

    @functools.cached_property
    def changes_code(self) -> bool:
        """Or the dependencies, or anything else that is not the tests'."""
        code = [path for path in self.with_role(Role.SUBJECT) if not self._is_first_lock(path)]
        return any(self._differs(path, "code") for path in code) or any(
            self.parts(path)[0].rest != self.parts(path)[1].rest for path in self.with_role(Role.MANIFEST)
        )

    @functools.cached_property
    def to_tests(self) -> list[str]:
        """The files in which the suite's tests or their configuration changed, other than by gaining tests."""
        whole = {*self.with_role(Role.TEST, Role.EXPECTATION, Role.CONFIGURATION), *self.test_files}
        found = [path for path in sorted(whole) if self._differs(path, "tests") and not self._only_gains_tests(path)]
        found += [
            path for path in self.with_role(Role.MANIFEST) if self.parts(path)[0].tests != self.parts(path)[1].tests
        ]
        return [path for path in found if path.startswith(self.before.root) or "/" not in path]

    def lines(self, removed: Iterable[Span], added: Iterable[Span]) -> tuple[Line, ...]:
        """A few of the lines that only one side has."""
        return self._between(tuple(dict.fromkeys(removed)), tuple(dict.fromkeys(added)))

    def _lines_between(self, removed: Sequence[Span], added: Sequence[Span]) -> tuple[Line, ...]:
        old, new = _lines("-", self.before, removed), _lines("+", self.after, added)
        old_texts, new_texts = ({line.text for line in side} for side in (old, new))
        gone = [line for line in old if line.text not in new_texts]
        came = [line for line in new if line.text not in old_texts]
        shown = gone[: max(MOST_LINES // 2, MOST_LINES - len(came))]
        return (*shown, *came[: MOST_LINES - len(shown)])

    def _lines_of(self, path: str) -> tuple[Line, ...]:
        old, new = (Span(path, 1, len(suite.files.lines(path))) for suite in (self.before, self.after))
        return self.lines([old], [new])

    def _parts(self, path: str) -> list[manifests.Parts]:
        texts = [suite.files.text(path) or "" for suite in (self.before, self.after)]
        if self.before.role(path) is Role.MANIFEST or path.endswith("tox.ini"):
            return [manifests.split(path, text) for text in texts]
        return [manifests.Parts({"": text}, None) for text in texts]

    def _has_inline_tests(self, path: str) -> bool:
        return self._roles[path] is Role.SUBJECT and "import.meta.vitest" in (self.before.files.text(path) or "")

    def _differs(self, path: str, side: Literal["code", "tests"]) -> bool:
        try:
            old, new = self._statements(path, side)
            return old is None or new is None or len(old) != len(new) or not all(map(same_code, old, new))
        except UNREADABLE:
            return True

    def _statements(self, path: str, side: Literal["code", "tests"]) -> list[Sequence[Term] | None]:
        """None for a side that cannot be read."""
        if self._roles[path] not in (Role.TEST, Role.SUBJECT) or (side == "code" and self._came_or_went(path)):
            return [None, None]
        sources = [(path in suite.files.paths, suite.source(path)) for suite in (self.before, self.after)]
        return [getattr(source, side) if source else None if is_there else [] for is_there, source in sources]

    def _is_first_lock(self, path: str) -> bool:
        """The failing run wrote it."""
        return path.rpartition("/")[2] in ("Cargo.lock", "uv.lock") and path not in self.before.files.paths

    def _came_or_went(self, path: str) -> bool:
        return (path in self.before.files.paths) != (path in self.after.files.paths)

    def _only_gains_tests(self, path: str) -> bool:
        old, new = self._statements(path, "tests")
        source = self.after.source(path)
        if old is None or new is None or source is None or not set(old) <= set(new):
            return False
        added = set(new).difference(old)
        definitions = [source.language.define(term) for term in added if term.kind != "import"]
        patches = any(term.kind == "assign" and term.parts[0].kind == "member" for term in walk(*added))
        return bool(definitions) and not patches and all(found and found.role == "test" for found in definitions)


def _lines(sign: Literal["-", "+"], suite: Suite, spans: Iterable[Span]) -> list[Line]:
    places = dict.fromkeys((span.path, n) for span in spans for n in range(span.first, span.last + 1) if n)
    texts = ((path, n, "".join(suite.files.lines(path)[n - 1 : n]).strip()) for path, n in places)
    return [Line(sign, path, n, text[:_WIDEST_LINE]) for path, n, text in texts if text and "\0" not in text]

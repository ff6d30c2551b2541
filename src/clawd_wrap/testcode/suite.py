"""The tests of one version of a project, read as far as they are asked for."""

import functools
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.testcode import names
from clawd_wrap.testcode.cases import Group, Test
from clawd_wrap.testcode.collection import Collector
from clawd_wrap.testcode.language import Language
from clawd_wrap.testcode.languages import extensions_for, language_of
from clawd_wrap.testcode.paths import Role, role_of, stem
from clawd_wrap.testcode.scopes import Binding, Scope
from clawd_wrap.testcode.syntax import statements
from clawd_wrap.testcode.terms import Term
from clawd_wrap.testcode.tracing import UNREADABLE
from clawd_wrap.testcode.versions import Files, Version

_FIRST_BATCH = 30


class Source(NamedTuple):
    """A file's statements. Code may hold tests of its own, as in Rust."""

    language: Language
    code: list[Term]
    tests: list[Term]


class Found(NamedTuple):
    tests: list[Test]
    """One, or all the rows of a table if the name does not tell which."""
    subtest: str


class Suite:
    def __init__(self, version: Version, boss: str | None, root: str) -> None:
        self.files = Files(version)
        self.root = root
        self.homes: set[str] = set()
        self._extensions = extensions_for(boss)
        self._groups: dict[str, Group] = {}
        self._tests: dict[str, list[Test] | None] = {}
        self.source = functools.cache(self._source)
        self._index = functools.cache(self._indexed)
        self._declared = functools.cache(self._declared_in)
        self._spaced = functools.cache(lambda path: f" {_words(self.files.text(path) or '')} ")
        self._ranked = functools.cache(lambda words: sorted(self._test_files, key=lambda p: -_agreement(p, words)))
        self._squashed = functools.cache(lambda path: names.squash(self.files.text(path) or ""))

    def role(self, path: str) -> Role:
        return Role.TEST if path in self.homes else role_of(path, self.root)

    def learn_homes(self, failures: Iterable[Failure]) -> None:
        """A file in which the runner finds tests is a test file whatever it is called, unless it has them inline."""
        for path in {path for failure in failures if names.has_file(failure) for path in self.named_files(failure)}:
            language, text = language_of(path), self.files.text(path) or ""
            if self.role(path) is Role.SUBJECT and language and (root := language.tree(text.encode())):
                self.homes.update([] if path.endswith(".rs") or language.inline_tests(root, ()) else [path])

    def mentions(self, path: str, title: str) -> bool:
        """By its words alone, for a file that cannot be read as syntax."""
        return f" {_words(title)} " in self._spaced(path)

    def may_hide(self, path: str, failure: Failure) -> bool:
        """Whether a test that was not found in this file could be there all the same."""
        tests = self.tests(path)
        if tests is None or self.role(path) is not Role.TEST:
            return tests is None or names.has_file(failure)
        return any(test.has_open_title for test in tests)

    def tests(self, path: str) -> list[Test] | None:
        """None if the file cannot be read as syntax."""
        if path not in self._tests:
            self._tests[path] = None
            try:
                self._tests[path] = self._collect(path)
            except UNREADABLE:
                return None
        return self._tests[path]

    def find(self, failure: Failure) -> Found | None:
        readings = list(names.readings(failure.name))
        for paths in self._candidates(failure):
            for key, subtest in readings:
                if tests := next(filter(None, (self._index(path).get(key) for path in paths)), None):
                    exact = [test for test in tests if failure.name.endswith(test.titles[-1])]
                    return Found(exact or tests, subtest)
        return None

    def named_files(self, failure: Failure) -> list[str]:
        """Those that the runner may mean: it can print a path from anywhere, or only its end."""
        file = posixpath.normpath(failure.file) if failure.file else ""
        if (path := posixpath.normpath(posixpath.join(self.root, file))) in self.files.paths:
            return [path]
        alike = [path for path in self._by_stem.get(stem(file), ()) if file]
        return sorted((p for p in alike if f"/{p}".endswith(f"/{file}") or file.endswith(f"/{p}")), key=len)[::-1]

    def may_hold_tests(self, path: str) -> bool:
        is_inside = not self.root or path.startswith(f"{self.root}/")
        return is_inside and path.endswith(self._extensions) and (path.endswith(".rs") or self.role(path) is Role.TEST)

    def likely_files(self, failure: Failure) -> Iterator[str]:
        """The test files that have a word of the test's title, first those that its name points to."""
        word = names.last_word(failure.name)
        paths = self._ranked(
            self._path_words.intersection(re.findall(r"[\w-]+", f"{failure.name} {failure.unit or ''}"))
        )
        for batch in (paths[:_FIRST_BATCH], paths[_FIRST_BATCH:]):
            self.files.fetch(batch)
            yield from (path for path in batch if word in self._squashed(path))

    @functools.cached_property
    def _path_words(self) -> frozenset[str]:
        return frozenset(re.findall(r"[\w-]+", " ".join(self._test_files)))

    def _candidates(self, failure: Failure) -> Iterator[Sequence[str]]:
        named = self.named_files(failure)
        yield named
        if not names.has_file(failure):
            yield from ([path] for path in self.likely_files(failure))

    @functools.cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.files.paths:
            found[stem(path)].append(path)
        return found

    @functools.cached_property
    def _test_files(self) -> list[str]:
        return sorted(filter(self.may_hold_tests, self.files.paths))

    def _indexed(self, path: str) -> dict[str, list[Test]]:
        index = defaultdict(list)
        for test in self.tests(path) or ():
            for key in {names.squash("".join(titles)) for titles in (test.titles, test.family)}:
                index[key].append(test)
        return index

    def _source(self, path: str) -> Source | None:
        language, text = language_of(path), self.files.text(path)
        if language is None or text is None or (root := language.tree(data := text.encode())) is None:
            return None
        body = statements(language.read(root))
        if self.role(path) is Role.TEST:
            return Source(language, [], body)
        lines = [
            [data.count(b"\n", 0, place) + 1 for place in span] for span in language.inline_tests(root, ()).values()
        ]
        inline = {id(term) for term in body if any(first <= term.line <= last for first, last in lines)}
        return Source(language, [t for t in body if id(t) not in inline], [t for t in body if id(t) in inline])

    def _collect(self, path: str) -> list[Test] | None:
        if (source := self.source(path)) is None:
            return None
        shared = [self._group(other) for other in source.language.shared_files(path) if other != path]
        outer = [group for group in shared if group]
        scope = Scope(path, outer[-1].scope if outer else None, is_shared=True)
        scope.importer = lambda module: self._import(source.language, path, module)
        if declarations := source.language.declarations:
            scope.fallbacks.append(lambda name: self._from_folder(path, name, declarations))
        group = self._groups[path] = Group(scope, (), outer)
        collector = Collector(source.language)
        collector.collect(source.tests, group)
        return collector.tests

    def _group(self, path: str) -> Group | None:
        if path in self.files.paths and self.role(path) is Role.TEST:
            self.tests(path)
        return self._groups.get(path)

    def _import(self, language: Language, path: str, module: str) -> Scope | None:
        group = next(filter(None, map(self._group, language.module_files(path, module))), None)
        return group.scope if group and group.scope.path != path else None

    def _from_folder(self, path: str, name: str, declarations: Callable[[str], list[str]]) -> Binding | None:
        other = self._declared(posixpath.dirname(path), declarations).get(name)
        group = self._group(other) if other else None
        return group.scope.names.get(name) if group else None

    def _declared_in(self, folder: str, declarations: Callable[[str], list[str]]) -> dict[str, str]:
        paths = [path for path in self._test_files if posixpath.dirname(path) == folder]
        self.files.fetch(paths)
        return {name: path for path in paths for name in declarations(self.files.text(path) or "")}


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text))


def _agreement(path: str, words: frozenset[str]) -> float:
    parts = path.rpartition(".")[0].split("/")
    return len(words.intersection(parts)) - len(parts) / 10


def existing(version: Version, failures: Sequence[Failure], boss: str | None, root: str = "") -> dict[str, bool]:
    """By name, whether this version has each test. One of which that cannot be told is left out."""
    suite = Suite(version, boss, root)
    suite.files.fetch({path for failure in failures for path in suite.named_files(failure)})
    suite.learn_homes(failures)
    return {failure.name: found for failure in failures if (found := _exists(suite, failure, boss)) is not None}


def _exists(suite: Suite, failure: Failure, boss: str | None) -> bool | None:
    if found := suite.find(failure):
        is_row = any(names.squash(test.titles[-1]) in names.squash(failure.name) for test in found.tests)
        return is_row or None
    if names.has_file(failure):
        paths = suite.named_files(failure)
    elif extensions_for(boss) != extensions_for(None):
        paths = list(suite.likely_files(failure))
    else:
        return None
    return None if any(suite.may_hide(path, failure) for path in paths) else False

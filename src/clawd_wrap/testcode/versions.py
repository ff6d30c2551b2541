"""The two versions of a project that are compared."""

import functools
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from clawd_wrap.base.files import decode


class Version(Protocol):
    """A project's files at one moment, as a snapshot's reader gives them. What it raises is passed on."""

    def entries(self) -> Iterable[str]:
        """The paths of all of them."""

    def read(self, paths: Iterable[str]) -> Mapping[str, bytes | None]:
        """None for a file whose content was not kept."""


class Change(NamedTuple):
    before: Version
    """When the tests last failed."""
    after: Version
    paths: Iterable[str]
    """Those that were added, deleted or edited in between."""


class Span(NamedTuple):
    path: str
    first: int
    last: int


class Files:
    """Reads each file of a version once."""

    def __init__(self, version: Version) -> None:
        self._version = version
        self._data: dict[str, bytes | None] = {}
        self.text = functools.cache(self._text)
        self.lines = functools.cache(lambda path: (self.text(path) or "").split("\n"))

    @functools.cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(self._version.entries())

    def fetch(self, paths: Iterable[str]) -> None:
        """In one go, since each read may start a process."""
        if wanted := [path for path in paths if path in self.paths and path not in self._data]:
            found = self._version.read(wanted)
            self._data.update((path, found.get(path)) for path in wanted)

    def _text(self, path: str) -> str | None:
        self.fetch([path])
        data = self._data.get(path)
        return None if data is None else decode(data)

"""Finds the lines that call for a sleeping reader, with one search for nearly all of them."""

import functools
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from clawd_wrap.base.line_search import any_indented_line, line_end, which
from clawd_wrap.base.regex_facts import literal_runs, needed_text, spellings
from clawd_wrap.registry.catalog import ReaderInfo
from clawd_wrap.sdk.rules import each

_IDLE_MATCHES = 1000


class _Search(NamedTuple):
    pattern: re.Pattern[str]
    owners: list[ReaderInfo]
    needs: str = ""
    """Text without which it cannot match."""


class Prefilter:
    """Compiling the search anew takes as long as a thousand idle matches, so it keeps the readers that woke."""

    def __init__(self, infos: Iterable[ReaderInfo]) -> None:
        self._sleepers = self._searched_for = tuple(infos)
        self._idle_matches = 0

    def warm_up(self) -> None:
        _searches(self._searched_for)
        self._sleeper_called_by("")

    def add_sleeper(self, info: ReaderInfo) -> None:
        self._sleepers += (info,)
        if info not in self._searched_for:
            self._searched_for = self._sleepers

    def next_call(self, block: str, at: int) -> tuple[ReaderInfo, int] | None:
        """The next reader to wake, which is no sleeper from then on, and the line that wakes it."""
        while self._sleepers and (found := self._next_match(block, at)):
            info: ReaderInfo | None
            info, at = found
            if info not in self._sleepers:  # its call may hide one for a sleeper
                self._idle_matches += 1
                info = self._sleeper_called_by(block[at + 1 : line_end(block, at)].lstrip(" \t"))
            if info:
                self._sleepers = tuple(other for other in self._sleepers if other is not info)
                return info, at
            at += 1
        return None

    def _next_match(self, block: str, at: int) -> tuple[ReaderInfo, int] | None:
        if self._idle_matches > _IDLE_MATCHES:
            self._searched_for, self._idle_matches = self._sleepers, 0
        found, end = None, len(block)
        for search in _searches(self._searched_for):
            if block.find(search.needs, at, end) >= 0 and (match := search.pattern.search(block, at, end)):
                found, end = (search.owners[which(match)], match.start()), match.start()
        return found

    def _sleeper_called_by(self, line: str) -> ReaderInfo | None:
        for info in self._sleepers:
            # A given pattern: a reader's `wake`.
            if any(line.startswith(start) and re.match(pattern, line) for start, pattern in _starts(info)):
                return info
        return None


@functools.cache
def _starts(info: ReaderInfo) -> list[tuple[str, str]]:
    """Each pattern with the text that it starts with, which spares compiling most of them."""
    patterns = each(info.wake) if info not in _broken else ()
    return [(literal_runs(one)[0], one) for pattern in patterns for one in spellings(pattern)]


def _compile(infos: tuple[ReaderInfo, ...]) -> list[_Search]:
    try:
        calls: dict[str, list[tuple[ReaderInfo, str]]] = {"": []}
        for info in infos:
            for pattern in each(info.wake):
                calls.setdefault(needed_text(pattern), []).append((info, pattern))
        return [
            _Search(any_indented_line(pattern for _, pattern in alike), [info for info, _ in alike], needs)
            for needs, alike in calls.items()
        ]
    except (re.error, TypeError) as error:
        if len(infos) == 1:
            infos[0].skip(error)
            _broken.add(infos[0])
            return []
        return _searches(tuple(info for info in infos if _searches((info,))))


_searches: Callable[..., list[_Search]] = functools.lru_cache(256)(_compile)
_broken: set[ReaderInfo] = set()

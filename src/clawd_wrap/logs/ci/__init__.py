"""Finds the lines with which CI systems start and end steps. Each system is a module."""

import functools
import re
from collections.abc import Callable

from clawd_wrap.base.line_search import any_line, which
from clawd_wrap.logs.ci.azure import Azure
from clawd_wrap.logs.ci.dialect import Dialect
from clawd_wrap.logs.ci.docker import ClassicBuilder
from clawd_wrap.logs.ci.github import GitHub
from clawd_wrap.logs.ci.gitlab import GitLab
from clawd_wrap.logs.ci.jenkins import Jenkins
from clawd_wrap.logs.ci.travis import Travis
from clawd_wrap.logs.steps import Steps
from clawd_wrap.sdk.rules import Rule, marked_rules

_DIALECTS = (GitHub, GitLab, Jenkins, Azure, Travis, ClassicBuilder)
_HEADER_LIMIT = 1 << 16

_Search = tuple[re.Pattern[bytes], list[tuple[type[Dialect], Rule | None]]]


class Markers:
    """A system's markers are looked for once one of its signs has been seen."""

    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self._active: dict[type[Dialect], Dialect] = {}
        self._held = b""

    def feed(self, block: bytes) -> None:
        block = self._held + block
        cut = _open_header(block) if self._active or b"#" in block else len(block)
        self._held = block[cut:]
        self._read(block[:cut])

    def flush(self) -> None:
        self._read(self._held)

    def _read(self, block: bytes) -> None:
        done = at = 0
        search, owners = _search(tuple(self._active))
        while match := search.search(block, at):
            kind, rule = owners[which(match)]
            if rule is None:
                self._active[kind] = kind(self._steps)
                (search, owners), at = _search(tuple(self._active)), match.start()
                continue
            self._deliver(block[done : match.start()])
            done = at = match.end()
            # A given pattern: a dialect's rule.
            if found := re.match(rule.pattern, match[0][1:].decode(errors="replace")):
                getattr(self._active[kind], rule.method)(found)
        self._deliver(block[done:])

    def _deliver(self, text: bytes) -> None:
        for dialect in self._active.values():
            text = dialect.restore(text)
        if text:
            self._steps.current.feed(text)


def _compile(active: tuple[type[Dialect], ...]) -> _Search:
    signs = [(kind, sign) for kind in _DIALECTS if kind not in active for sign in kind.signs]
    rules = [(kind, rule) for kind in active for rule in marked_rules(kind)]
    patterns = [*(sign for _, sign in signs), *(rule.pattern for _, rule in rules)]
    characters = re.escape("".join(sorted({start for kind in _DIALECTS for start in kind.starts})))
    starts = "|".join([f"[{characters}]", *sorted({word for kind in _DIALECTS for word in kind.words})])
    search = any_line(patterns).pattern.replace("\n", f"\n(?={starts})", 1)
    return re.compile(search.encode(), re.MULTILINE), [*((kind, None) for kind, _ in signs), *rules]


_search: Callable[..., _Search] = functools.cache(_compile)


def _open_header(block: bytes) -> int:
    """Where a marker of several lines starts that the next block may finish."""
    start = max(len(block) - _HEADER_LIMIT, 0)
    found = (kind.header and _unclosed(block, start, *kind.header) for kind in _DIALECTS)
    return min((at for at in found if at is not None), default=len(block))


def _unclosed(block: bytes, start: int, opening: bytes, closing: bytes) -> int | None:
    at = block.rfind(opening, start)
    return at if at >= 0 and block.find(closing, at) < 0 else None

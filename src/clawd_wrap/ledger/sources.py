"""Looks tests up in their files, to tell a fixed test from one that was removed, renamed or skipped."""

import functools
import os
import re
from collections.abc import Iterable, Iterator

from clawd_wrap.base.files import decode
from clawd_wrap.compare.suite import Sighting
from clawd_wrap.sdk.outcome import Failure

_TESTS_LOOKED_UP = 400
_FILE_LIMIT = 1 << 20
_MENTIONS_TRIED = 50
_DEFINITION = r"(?m)^[ \t]*+(?:(?:async )?def test|func Test|(?:it|test|specify)[ (.]|#\[[\w:]*test|@Test\b)"
_GO_PARENT = r"\.((?:Test|Fuzz)(?![a-z])\w*+)/"  # a subtest's own name is made as it runs
_SKIP_MARK = r"(?:@[\w.]*(?:skip|xfail|expectedFailure|Disabled|Ignore)\b|#\[ignore|\[(?:Ignore|Skip))"
_SKIP_CALL = r"(?:\.(?:skip|todo|fixme|fails|failing)|\bx(?:it|test|describe))[ (]['\"`]$"
_SKIP_INSIDE = r"\s*+(?:\w++\.(?:[sS]kip(?:f|Now|Test)?|xfail)\(|(?:skip|pending)(?: ['\"]|\n))"
_SKIP_MODULE = r"(?m)^(?:pytestmark *= *\[?pytest\.mark\.skip\b|pytest\.skip\()"


def sightings(root: str, failures: Iterable[Failure]) -> dict[str, Sighting]:
    source = functools.cache(lambda file: _Source.read(os.path.join(root, file)))
    found: dict[str, Sighting] = {}
    for failure in failures:
        if failure.file and len(found) < _TESTS_LOOKED_UP and (file := source(failure.file)):
            found[failure.name] = Sighting(file.state_of(failure.name), file.tests)
    return found


class _Source:
    def __init__(self, text: str) -> None:
        self._text = text
        self._all_skipped = "skip" in text and bool(re.search(_SKIP_MODULE, text))
        self.tests = len(re.findall(_DEFINITION, text))

    @classmethod
    def read(cls, path: str) -> "_Source | None":
        """A missing file is an empty one; one that cannot be read says nothing."""
        try:
            if not os.path.isfile(path):
                return cls("")
            with open(path, "rb") as file:
                data = file.read(_FILE_LIMIT + 1)
        except OSError:
            return None
        return cls(decode(data)) if len(data) <= _FILE_LIMIT else None

    def state_of(self, name: str) -> str:
        *groups, own = _words(name) or [""]
        skipped = list(self._skips(own))
        if not skipped:
            return "missing"
        in_skipped_group = any((marks := list(self._skips(group))) and all(marks) for group in groups)
        return "skipped" if all(skipped) or in_skipped_group or self._all_skipped else "live"

    def _skips(self, word: str) -> Iterator[bool]:
        """For each place where `word` is the name of something: whether that is skipped."""
        start = -1
        for _ in range(_MENTIONS_TRIED if word else 0):
            if (start := self._text.find(word, start + 1)) < 0:
                return
            before, after = self._text[max(start - 400, 0) : start], self._text[(end := start + len(word)) : end + 400]
            if _is_whole(before, after):
                yield _is_skipped(before, after)


def _words(name: str) -> list[str]:
    """What the test's groups and then the test are called in its file: titles, or identifiers."""
    if " › " in name or " > " in name:
        return re.split(" [›>] ", name)[-3:]
    if parent := re.search(_GO_PARENT, name):
        return [parent[1]]
    return re.findall(r"\w+", name.partition("[")[0].partition("(")[0])[-2:]


def _is_whole(before: str, after: str) -> bool:
    quote = before[-1:]
    if quote and quote in "'\"`":
        return after.startswith(quote)
    return not (quote.isalnum() or quote in ("_", ".")) and after.lstrip(" ")[:1] in ("(", "\n", ":", "{")


def _is_skipped(before: str, after: str) -> bool:
    *above, line = map(str.lstrip, before.split("\n"))
    while above and above[-1].startswith(("@", "#[", "[")):
        if re.match(_SKIP_MARK, above.pop()):
            return True
    commented_out = line.startswith(("# ", "//", "#def"))
    return bool(commented_out or re.search(_SKIP_CALL, line) or re.match(_SKIP_INSIDE, after.partition("\n")[2]))

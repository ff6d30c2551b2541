"""Which tests a `go test` command picks."""

import functools
import posixpath
import re
from collections.abc import Callable, Sequence
from itertools import takewhile

from clawd_runners._selecting import (
    Answer,
    agreed,
    all_of,
    any_of,
    decided,
    from_root,
    in_paths,
    negated,
    other_filters,
    passed_to,
    searches,
    values,
)
from clawd_runners._shared import literal
from clawd_runners._volatile_names import is_masked
from clawd_runners.go.gotest import GO, levels_of, package_path
from clawd_runners.go.gotestsum import GOTESTSUM, package_folder
from clawd_runners.go.modules import folder_of
from clawd_wrap.api import Failure, Selection, hookimpl


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss not in (GO.boss, GOTESTSUM.boss):
        return None
    own = passed_to(GO, selection, folder)
    choice = own and _Choice(own, folder, folder_of if boss == GO.boss else package_folder)
    return decided(failures, choice.picks) if choice else {}


class _Choice:
    def __init__(self, selection: Selection, folder: str, folder_in: Callable[[str], str | None]) -> None:
        self.selection, self.folder = selection, folder
        others = other_filters(selection, "-run", "-skip")
        self.packages = [word for word in others if not word.startswith("-") and " " not in word]
        self.has_unknown_filter = len(self.packages) < len(others)
        self.benchmarks = values(Selection(filters=tuple(one.lstrip("+") for one in selection.variants)), "-bench")
        self.folder_of = functools.cache(folder_in)

    def picks(self, failure: Failure) -> Answer:
        package, levels = failure.unit or failure.name, levels_of(failure)
        file = self._file(failure, package)
        if self.packages:
            place = any_of(self._is_package(word, package, file) for word in self.packages)
        else:
            place = in_paths(self.selection, file)
        if not levels:
            return place
        return all_of([place, self._is_named(levels), None if self.has_unknown_filter else True])

    def _file(self, failure: Failure, package: str) -> str | None:
        """A file in the package's folder. The failure's own may be that of a helper."""
        if (folder := self.folder_of(package)) is None:
            return failure.file
        return posixpath.normpath(posixpath.join(folder, posixpath.basename(failure.file or "_test.go")))

    def _is_package(self, word: str, package: str, file: str | None) -> Answer:
        if path := package_path(word):
            path = from_root(self.folder, path)
            return in_paths(Selection(() if path == "." else (path,)), file)
        if word == package or (word.endswith("/...") and f"{package}/".startswith(word.removesuffix("..."))):
            return True
        return None if word in ("all", "work") or "..." in word.removesuffix("/...") or "$" in word else False

    def _is_named(self, levels: list[str]) -> Answer:
        levels = list(takewhile(lambda level: not is_masked(level), levels)) or levels
        is_benchmark = levels[0].startswith("Benchmark")
        if is_benchmark and not self.benchmarks:
            return False
        wanted = self.benchmarks if is_benchmark else values(self.selection, "-run")
        run = agreed(_matches(pattern, levels, partly=None) for pattern in wanted)
        skips = filter(None, values(self.selection, "-skip"))
        return all_of([run, agreed(negated(_matches(pattern, levels, partly=False)) for pattern in skips)])


def _matches(pattern: str, levels: list[str], partly: Answer) -> Answer:
    """`partly` is the answer for a test of which the pattern names only subtests."""
    exact, alternatives = _alternatives(pattern)
    if any(exact.get(tuple(levels[:depth])) for depth in range(1, len(levels) + 1)):
        return True
    answers = [
        all_of([*map(searches, parts, levels), True if len(parts) <= len(levels) else partly]) for parts in alternatives
    ]
    return any_of([*answers, partly if tuple(levels) in exact else False])


@functools.lru_cache(maxsize=16)
def _alternatives(pattern: str) -> tuple[dict[tuple[str, ...], bool], list[list[str]]]:
    """Whole names, of which a rerun gives thousands, with False for their parents; and the other alternatives."""
    alternatives = _split(pattern)
    names = [tuple(map(_unquoted, parts)) for parts in alternatives if all(map(_is_exact, parts))]
    parents = {name[:depth]: False for name in names for depth in range(1, len(name))}
    return parents | dict.fromkeys(names, True), [parts for parts in alternatives if not all(map(_is_exact, parts))]


def _split(pattern: str) -> list[list[str]]:
    """As Go does, at each `|` and `/` outside brackets."""
    alternatives, depth, in_set, escaped = [[""]], 0, False, False
    for character in pattern.replace(" ", "_"):
        if not (escaped or depth or in_set) and character in "|/":
            if character == "|":
                alternatives.append([])
            alternatives[-1].append("")
            continue
        alternatives[-1][-1] += character
        if not escaped:
            in_set = character == "[" or (in_set and character != "]")
            depth += 0 if in_set else (character == "(") - (character == ")")
        escaped = character == "\\" and not escaped
    return alternatives


def _unquoted(part: str) -> str:
    return re.sub(r"\\(.)", r"\1", part[1:-1])


def _is_exact(part: str) -> bool:
    return part == f"^{literal(_unquoted(part))}$"

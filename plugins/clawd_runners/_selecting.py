"""Parts for `clawd_selected`. An answer is True (must have picked the test), False (cannot have) or None (unknown)."""

import functools
import math
import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from clawd_wrap.api import Arguments, Command, Failure, Selection

Answer = bool | None

_STEP_LIMIT = 5_000_000
_DEPTH_LIMIT = 20
_ESCAPE = r"\\[dDwWsS !-/:-;=?@\[-^{-~]"
_TOKEN = re.compile(
    rf"(?P<atom>{_ESCAPE}|\[\^?+(?>(?:[\w ,./:#@=-]|{_ESCAPE}){{1,200}})\]|[^\\\[\](){{}}|*+?^$])"
    r"|(?P<anchor>[$^]|\\b)|(?P<open>\((?:\?:)?)|(?P<close>\))|(?P<bar>\|)"
    r"|(?P<optional>\?\??)|(?P<repeat>(?:[*+]|\{\d{1,3}(?:,\d{0,3})?\})\??)|(?P<other>.)",
    re.DOTALL,
)


def decided(failures: Iterable[Failure], decide: Callable[[Failure], Answer]) -> dict[str, bool]:
    """What the hook returns: the answers that are known."""
    return {failure.name: answer for failure in failures if (answer := decide(failure)) is not None}


def all_of(answers: Iterable[Answer]) -> Answer:
    given = set(answers)
    return False if False in given else None if None in given else True


def any_of(answers: Iterable[Answer]) -> Answer:
    return negated(all_of(map(negated, answers)))


def agreed(answers: Iterable[Answer]) -> Answer:
    """Where it is unknown which counts, as when the last filter wins and their order is lost. True if there is none."""
    given = set(answers) or {True}
    return given.pop() if len(given) == 1 else None


def negated(answer: Answer) -> Answer:
    return None if answer is None else not answer


def holds(path: str, file: str) -> bool:
    """Whether `path` is `file`, a folder above it, or a `folder/*.ext` that covers it."""
    folder, last = posixpath.split(path)
    if last.startswith("*."):
        return posixpath.normpath(posixpath.dirname(file)) == posixpath.normpath(folder) and file.endswith(last[1:])
    return path in (".", file) or file.startswith(f"{path}/")


def in_paths(selection: Selection, file: str | None) -> Answer:
    """Whether the paths of `selection` take in `file`."""
    if not selection.paths:
        return True
    if file and any(holds(path, file) for path in selection.paths):
        return True
    globbed = any("*" in re.sub(r"\*\.\w+$", "", path) for path in selection.paths)
    return None if not file or posixpath.isabs(file) or globbed else False


def from_root(folder: str, path: str) -> str:
    """A path that was typed in `folder`."""
    return posixpath.normpath(posixpath.join(folder, path))


def values(selection: Selection, *options: str) -> list[str]:
    """The values of these filters, named by their last spelling. They are sorted, so "the last one wins" is lost."""
    return [value for name, _, value in (word.partition("=") for word in selection.filters) if name in options]


def other_filters(selection: Selection, *options: str) -> list[str]:
    """The filters besides these options: operands, and options that the caller does not know."""
    return [word for word in selection.filters if word.partition("=")[0] not in options]


def passed_to(command: Command, selection: Selection, folder: str) -> Selection | None:
    """`selection` in the runner's own terms, also if it came through a script, as in `npm test -- -t login`.

    None if the words do not say what runs. A launcher's own filter gives None, or comes back as an unknown filter.
    """
    if not selection.target or not selection.filters:
        return selection
    if len(selection.filters) > 1:
        return None
    try:
        arguments = Arguments(command, [*command.verbs[0].split(), *shlex.split(selection.filters[0])])
    except ValueError:
        return None
    own = command.select(arguments) if arguments.runs_tests else None
    if own is None or not arguments.narrows(own):
        return None
    paths = {from_root(folder, path) for path in own.paths}
    return arguments.with_variants_apart(own)._replace(paths=() if "." in paths else tuple(sorted(paths)))


def searches(pattern: str, name: str, *, ignore_case: bool = False) -> Answer:
    """Whether a user's regular expression matches somewhere in `name`.

    None unless it means the same in every language's dialect, and cannot take long: no repeated group, look-around,
    backreference or flag, and few repeats.
    """
    safe = _safe(pattern, ignore_case)
    if safe is None or "\n" in name or (safe.needs_ascii and not name.isascii()):
        return None
    if safe.cost.ways * math.comb(len(name) + safe.cost.repeats + 1, safe.cost.repeats + 1) > _STEP_LIMIT:
        return None
    return bool(safe.pattern.search(name))


class _Cost(NamedTuple):
    """A bound on backtracking: the paths through a pattern's choices, and the most repeats on one of them."""

    ways: int = 1
    repeats: int = 0


class _Safe(NamedTuple):
    pattern: re.Pattern[str]
    cost: _Cost
    needs_ascii: bool


@functools.lru_cache(maxsize=1024)
def _safe(pattern: str, ignore_case: bool) -> _Safe | None:
    try:
        cost = _cost((token.lastgroup for token in _TOKEN.finditer(pattern)), 0)
        # A given pattern: the user's, whose cost has just been bounded.
        compiled = re.compile(pattern, re.IGNORECASE if ignore_case else 0)
    except (ValueError, re.error):
        return None
    return _Safe(compiled, cost, bool(re.search(r"\\[dDwWsSb]", pattern)))


def _cost(tokens: Iterator[str | None], depth: int) -> _Cost:
    """Of the tokens up to the end of the group. Raises ValueError for what is not safe."""
    branches: list[_Cost] = []
    ways, repeats, previous = 1, 0, None
    for kind in tokens:
        if kind == "close":
            break
        if kind == "bar":
            branches.append(_Cost(ways, repeats))
            ways, repeats = 1, 0
        elif kind == "open" and depth < _DEPTH_LIMIT:
            inner = _cost(tokens, depth + 1)
            ways, repeats = ways * inner.ways, repeats + inner.repeats
        elif kind == "optional" and previous in ("atom", "open"):
            ways *= 2
        elif kind == "repeat" and previous == "atom":
            repeats += 1
        elif kind not in ("atom", "anchor"):
            raise ValueError(kind)
        previous = kind
    branches.append(_Cost(ways, repeats))
    return _Cost(sum(branch.ways for branch in branches), max(branch.repeats for branch in branches))

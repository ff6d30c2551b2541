"""Finds the test that a user means by a part of its name.

`known` says in an error which tests the names are: "failing test", for instance.
"""

import difflib
import re
from collections.abc import Callable, Iterable, Iterator

from clawd_wrap.base.errors import ChoiceError
from clawd_wrap.base.text import shorten
from clawd_wrap.compare.parameters import folded, without_parameters

_QUALIFIER_END = re.compile(r" > |::?|[/.#$](?=\w)")
_NEAR_MATCHES = 8
_COMPARED_LENGTH = 100
_NEAR_ENOUGH = 0.6
_ALMOST_AS_NEAR = 0.15


def cases_of_one_test(words: str, names: Iterable[str], known: str = "failing test") -> list[str]:
    """The only test that `words` fits, or its cases. Raises a ChoiceError that lists the matches, or the near ones."""
    found = _found(words, names, known)
    if len(folded(found)) > 1:
        raise ambiguous(words, found, known)
    return found


def some_tests(words: str, names: Iterable[str], known: str = "failing test") -> list[str]:
    """Like `cases_of_one_test`, but `words` may also be a file, which stands for its tests."""
    names, file = list(names), f"/{_plain(words)}"
    in_file = [name for name in names if f"/{file_of(name) or ''}".endswith(file)] if words else []
    return in_file if len(set(map(file_of, in_file))) == 1 else cases_of_one_test(words, names, known)


def matching(words: str, names: Iterable[str]) -> list[str]:
    """The names that `words` fits best: whole, by their last parts, by their end, anywhere, or in another case."""
    names, typed = list(dict.fromkeys(names)), _plain(words)
    if words in names or not typed.strip():
        return [words] if words in names else []
    plain = {name: _plain(name) for name in names}
    holding = [name for name in names if typed in plain[name]]
    rules: list[Callable[[str], bool]] = [
        lambda name: is_whole_name(typed, name),
        lambda name: name.endswith(typed),
        lambda name: without_parameters(name).endswith(typed),
    ]
    return (
        next(filter(None, ([name for name in holding if fits(plain[name])] for fits in rules)), holding)
        or [name for name in names if typed.endswith((f"/{plain[name]}", f"/{without_parameters(plain[name])}"))]
        or [name for name in names if typed.casefold() in plain[name].casefold()]
    )


def is_whole_name(words: str, name: str) -> bool:
    """`words` is `name`, less some of its qualifiers or its parameters."""
    typed, name = _plain(words), _plain(name)
    return typed in _tails(name) or typed in _tails(without_parameters(name))


def completions(typed: str, names: Iterable[str]) -> list[str]:
    """Whole names or their last parts that start with `typed`. A test's cases come once its own name is there."""
    found = []
    for test, cases in folded(dict.fromkeys(names)):
        short = _starting(typed, [test])
        found += short if short and short != [typed] else _starting(typed, cases)
    return list(dict.fromkeys(found))


def shortest_name(name: str, names: list[str]) -> str:
    """The least that a user has to type for it, or for its cases together."""
    test = without_parameters(name)
    tails = sorted(_tails(test), key=len)
    rivals = [other for other in names if tails[0] in other and not other.startswith(test)]
    for words in tails:
        if matching(words, [name, *rivals]) == [name]:
            return words
    return name


def file_of(name: str) -> str | None:
    """The file with which a name starts, under some runners."""
    start = _plain(name).partition("::")[0].partition(" > ")[0]
    return start if start != _plain(name) and re.search(r"\.\w{1,4}$", start) else None


def ambiguous(words: str, names: list[str], known: str) -> ChoiceError:
    return ChoiceError(f"{len(names):,} {known}s match {shorten(words, 80)!r}; give more of the name:", names)


def unknown(words: str, names: Iterable[str], known: str) -> ChoiceError:
    tests, problem = [each.test for each in folded(dict.fromkeys(names))], f"no {known} is named like"
    if near := _near(words, tests):
        return ChoiceError(f"{problem} {shorten(words, 80)!r}; the nearest:", near)
    choices = tests if len(tests) <= _NEAR_MATCHES else []
    return ChoiceError(f"{problem} {shorten(words, 80)!r}" + ("; there is only:" if choices else ""), choices)


def _found(words: str, names: Iterable[str], known: str) -> list[str]:
    names = list(names)
    if not (found := matching(words, names)):
        raise unknown(words, names, known)
    return found


def _plain(name: str) -> str:
    """As it can be typed."""
    return name.replace(" › ", " > ").removeprefix("./")


def _tails(name: str) -> Iterator[str]:
    """The name, and what is left of it without each of its qualifiers."""
    yield name
    for qualifier in _QUALIFIER_END.finditer(name.replace(" › ", " > ").partition("[")[0]):
        if not re.match(r"\.\w{1,4}(?:::| [›>] )", name[qualifier.start() :]):  # a file's ending is no name
            yield name[qualifier.end() :]


def _starting(typed: str, names: Iterable[str]) -> list[str]:
    firsts = (next((tail for tail in _tails(name) if tail.startswith(typed)), "") for name in names if typed in name)
    return list(filter(None, firsts))


def _near(words: str, tests: list[str]) -> list[str]:
    """Each is compared by the last parts of its name that are about as long as `words`."""
    typed, by_tail = _plain(words)[-_COMPARED_LENGTH:].casefold(), dict[str, list[str]]()
    for test in tests:
        tails = (tail for name in (test, without_parameters(test)) for tail in _tails(_plain(name)))
        tail = min(tails, key=lambda tail: abs(len(tail) - len(typed)))
        by_tail.setdefault(tail[-_COMPARED_LENGTH:].casefold(), []).append(test)
    tails_found = difflib.get_close_matches(typed, by_tail, _NEAR_MATCHES, _NEAR_ENOUGH)
    scores = {tail: difflib.SequenceMatcher(None, tail, typed).ratio() for tail in tails_found}
    best = [tail for tail in tails_found if scores[tail] >= max(scores.values()) - _ALMOST_AS_NEAR]
    return [test for tail in best for test in by_tail[tail]][:_NEAR_MATCHES]

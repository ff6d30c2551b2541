"""Splits a command's words into options and operands.

Options are declared in a string, separated by spaces: `-x|--exitfirst` is a flag with two spellings, the last being
the usual one; `-k=` takes a value; `--changed=?` takes the next word unless that is an option; `-j=#` takes it only if
it is a number; `--tags=*` takes every word up to the next option. An option that is not declared takes no value,
unless `=` joins one to it. A property declared as `-Dname=` is also known after any spelling of `-D`, as in
`--define name=value`; so is one under `-P`.
"""

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

OPERAND, SEPARATOR, FORWARDED, UNKNOWN = "operand", "separator", "forwarded", "unknown"


class Option(NamedTuple):
    name: str
    role: str
    takes: str = ""


class Token(NamedTuple):
    """An option with its value, or an operand, and the words from `start` up to `end` that spell it."""

    role: str
    name: str
    value: str | None
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.name if self.value is None else f"{self.name}={self.value}"


@functools.cache
def table(**roles: str) -> Mapping[str, Option]:
    """Every spelling of the options declared for each role."""
    options = {}
    for role, declared in roles.items():
        for entry in declared.split():
            names, equals, count = entry.partition("=")
            spellings = names.split("|")
            options.update(dict.fromkeys(spellings, Option(spellings[-1], role, equals + count)))
    return options


def tokens(words: Sequence[str], options: Mapping[str, Option], clusters: bool, start: int = 0) -> Iterator[Token]:
    """`clusters` says whether `-xk login` means `-x -k login`."""
    while start < len(words):
        word = words[start]
        if word == "--":
            yield Token(SEPARATOR, word, None, start, start + 1)
            yield from (Token(FORWARDED, words[at], None, at, at + 1) for at in range(start + 1, len(words)))
            return
        end = start + 1
        if not is_option(word):
            yield Token(OPERAND, word, None, start, end)
        else:
            for option, value in _spelt(word, options, clusters):
                if value is None and (end := _value_end(words, start + 1, option.takes)) > start + 1:
                    value = " ".join(words[start + 1 : end])
                option, value = _as_property(option, value, options)
                yield Token(option.role, option.name, value, start, end)
        start = end


def is_option(word: str) -> bool:
    return word.startswith("-") and word != "-"


def _spelt(word: str, options: Mapping[str, Option], clusters: bool) -> list[tuple[Option, str | None]]:
    for mark in "=:":
        name, joined, value = word.partition(mark)
        if option := options.get(name) or (None if clusters else options.get(name[1:])):
            return [(option, value if joined else None)]
    if not word.startswith("--") and (clusters or options.get(word[:2], Option("", "")).takes):
        return list(_cluster(word, options))
    name, joined, value = word.partition("=")
    return [(Option(name, UNKNOWN), value if joined else None)]


def _as_property(option: Option, value: str | None, options: Mapping[str, Option]) -> tuple[Option, str | None]:
    name, joined, rest = (value or "").partition("=")
    for prefix in ("-D", "-P") if name else ():
        if options.get(prefix) == option and (declared := options.get(prefix + name)):
            return declared, rest if joined else None
    return option, value


def _cluster(word: str, options: Mapping[str, Option]) -> Iterator[tuple[Option, str | None]]:
    for at in range(1, len(word)):
        name = f"-{word[at]}"
        option = options.get(name) or Option(name, UNKNOWN)
        if option.takes or word.startswith("=", at + 1):
            yield option, word[at + 1 :].removeprefix("=") or None
            return
        yield option, None


def _value_end(words: Sequence[str], at: int, takes: str) -> int:
    if takes == "=#":
        return at + (at < len(words) and (words[at].isdigit() or words[at] == "auto" or words[at].startswith("$")))
    limit = len(words) if takes == "=*" else min(len(words), at + bool(takes))
    while at < limit and (takes == "=" or not is_option(words[at]) or words[at][1:].isdigit()):
        at += 1
    return at

"""What a change did to the code under test."""

import functools
import re
from collections.abc import Iterator, Sequence

from clawd_wrap.testcode.suite import Suite
from clawd_wrap.testcode.syntax import statements
from clawd_wrap.testcode.terms import Term, called, lookup

_CONSTRUCTORS = ("__init__", "constructor", "initialize", "__construct")


class Interface:
    """The names in the files of code that changed, on one side of the change."""

    def __init__(self, suite: Suite, paths: Sequence[str]) -> None:
        self._suite = suite
        self._paths = paths

    @functools.cached_property
    def words(self) -> set[str]:
        return {word for path in self._paths for word in re.findall(r"\w+", self._code(path))}

    @functools.cached_property
    def signatures(self) -> dict[str, Term | None]:
        sources = filter(None, map(self._suite.source, self._paths))
        return {name: heading for source in sources for term in source.code for name, heading in _definitions(term)}

    def _code(self, path: str) -> str:
        source, lines = self._suite.source(path), self._suite.files.lines(path)
        inline = {number for term in source.tests for number in range(term.line, term.end + 1)} if source else set()
        return "\n".join(line for number, line in enumerate(lines, 1) if number not in inline)


class ApiChange:
    def __init__(self, before: Interface, after: Interface) -> None:
        self._before = before
        self._after = after

    def renamed(self, old: str, new: str) -> bool:
        """Or `old` never was, and `new` is what the code calls it."""
        before, after = self._before, self._after
        if new not in after.words or old in after.signatures:
            return False
        if old in after.words:
            return old in before.signatures or new not in before.words
        return old in before.words or new in after.signatures

    def dropped(self, name: str) -> bool:
        return name in self._before.signatures and name not in self._after.signatures

    def became_attribute(self, function: str) -> bool:
        was_function = self._before.signatures.get(function) is not None
        return was_function and function in self._after.words and self._after.signatures.get(function) is None

    def with_defaults(self, function: str, given: Sequence[Term]) -> list[Term] | None:
        """The value of each parameter in turn. None if that cannot be told."""
        heading, by_position = self._after.signatures.get(function), (part for part in given if part.kind != "pair")
        values = []
        for parameter in (part for part in (heading.parts if heading else ()) if part.text not in ("self", "cls")):
            target, default = parameter.parts if parameter.kind == "assign" else (parameter, None)
            if target.kind != "name" or not (value := lookup(given, target.text) or next(by_position, default)):
                return None
            values.append(value)
        return values if len(values) >= len(given) else None

    def takes_other_parameters(self, function: str) -> bool:
        return (
            function in self._after.signatures
            and self._before.signatures.get(function) != self._after.signatures[function]
        )


def _definitions(term: Term, owner: str = "") -> Iterator[tuple[str, Term | None]]:
    match term.kind, term.parts:
        case "function", [_, _, marks] if any(called(mark).endswith("property") for mark in marks.parts):
            yield term.text, None
        case "function", [parameters, _, _]:
            yield owner if term.text in _CONSTRUCTORS else term.text, parameters
        case "assign", [target, value]:
            yield target.text, value.parts[0] if value.kind == "function" else None
        case "group", [_, body, _]:
            yield term.text, None
            for member in statements(body):
                yield from _definitions(member, term.text)
        case _, parts:
            for part in parts:
                yield from _definitions(part, owner)

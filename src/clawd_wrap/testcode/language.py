"""What the comparison needs to know of a language."""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import Literal, NamedTuple

from tree_sitter import Node

from clawd_wrap.testcode.syntax import Reader, Rule, parser
from clawd_wrap.testcode.terms import Term, called, string

SIZE_LIMIT = 512 << 10
"""Bytes. A larger file is not parsed."""

Role = Literal["test", "group", "setup", "fixture"]
Evaluate = Callable[[Term], Term]


class Definition(NamedTuple):
    """A statement that the runner acts on. A `setup` runs for every test near it, a `fixture` when it is named."""

    role: Role
    title: Term
    parameters: tuple[Term, ...]
    body: Term
    marks: tuple[Term, ...] = ()

    @classmethod
    def of(cls, role: Role, term: Term) -> "Definition":
        """From a function or a class."""
        heading, body, marks = term.parts
        return cls(role, string(term.text), heading.parts, body, marks.parts)


class Case(NamedTuple):
    """One row of a parametrized test."""

    title: str
    values: tuple[tuple[Term, Term], ...] = ()
    """Each parameter with its value."""
    marks: tuple[Term, ...] = ()


class Language(NamedTuple):
    grammar: str
    rules: Mapping[str, Rule]
    define: Callable[[Term], Definition | None]
    cases: Callable[[Definition, str, Evaluate], list[Case] | None] = lambda *_: None
    """The rows of a test or group with this title. None if it has no table, or one that cannot be read."""
    is_collected: Callable[[str], bool] = lambda _: True
    """Whether runners take this file by default."""
    shared_files: Callable[[str], Iterable[str]] = lambda _: ()
    """The files whose fixtures a test file gets without asking, outermost first."""
    module_files: Callable[[str, str], Iterable[str]] = lambda *_: ()
    """Where a module that a file imports may be."""
    declarations: Callable[[str], list[str]] | None = None
    """The names that a file shares with the rest of its folder."""
    overrides: Callable[[list[Term]], Iterable[Term]] = lambda _: ()
    """The statements of a file that decide outcomes in the tests' stead."""
    inline_tests: Callable[[Node, Container[str]], dict[str, tuple[int, int]]] = lambda *_: {}
    """The byte ranges of the tests in a file of code, each under a name that outlasts edits.

    Also gives whatever now has one of these names, though it is no longer marked as a test."""

    def tree(self, source: bytes) -> Node | None:
        if len(source) > SIZE_LIMIT:
            return None
        root = parser(self.grammar).parse(source).root_node
        return None if root.has_error else root

    def read(self, root: Node) -> Term:
        return Reader(self.rules).term(root)


def by_marks(tests: str, setups: str) -> Callable[[Term], Definition | None]:
    """For languages in which annotations say what a method is."""
    roles: dict[str, Role] = {**dict.fromkeys(tests.split(), "test"), **dict.fromkeys(setups.split(), "setup")}

    def define(term: Term) -> Definition | None:
        if term.kind == "group":
            return Definition.of("group", term)
        marks = term.parts[2].parts if term.kind == "function" else ()
        return next((Definition.of(roles[called(mark)], term) for mark in marks if called(mark) in roles), None)

    return define


def positional(title: str, definition: Definition, values: Iterable[Term]) -> Case:
    return Case(title, tuple(zip(definition.parameters, values, strict=False)))

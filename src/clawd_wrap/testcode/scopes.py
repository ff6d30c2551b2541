"""What names stand for while a test is traced."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from clawd_wrap.testcode.terms import Term
from clawd_wrap.testcode.versions import Span


class Binding(NamedTuple):
    value: Term
    span: Span | None = None


class Scope:
    def __init__(self, path: str, parent: "Scope | None" = None, *, is_shared: bool = False) -> None:
        self.path = path
        self.parent = parent
        self.is_shared = is_shared
        """That of a file or a group, which outlasts a test."""
        self.names: dict[str, Binding] = {}
        self.importer: Callable[[str], Scope | None] = parent.importer if parent else lambda _: None
        """Gives the scope of a module, if it is the tests' own."""
        self.fallbacks: list[Callable[[str], Binding | None]] = []

    def outward(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def own(self, name: str) -> Binding | None:
        found = self.names.get(name)
        for find in self.fallbacks:
            found = found or find(name)
        return found

    def take_import(self, statement: Term) -> None:
        module, original = (part.text for part in statement.parts)
        own = self.importer(module)
        if statement.text == "*":
            self.fallbacks += [own.names.get] if own else []
        elif not original:
            self.names[statement.text] = Binding(Namespace(statement.text, module, own))
        elif own and original in own.names:
            self.names[statement.text] = own.names[original]
        else:
            self.names[statement.text] = Binding(Term("name", original).coming_from(module))

    def span(self, term: Term) -> Span:
        return Span(self.path, term.line, term.end)


class Helper(Term):
    """A function of the tests' own, with the scope that it sees."""

    def __init__(self, parameters: tuple[Term, ...], body: Term, scope: Scope, *, is_fixture: bool = False) -> None:
        super().__init__("helper", "", [body])
        self.parameters = [parameter for parameter in parameters if parameter.text not in ("self", "cls")]
        self.scope = scope
        self.is_fixture = is_fixture


class Namespace(Term):
    """A module or a class. It has a scope only if it is the tests' own."""

    def __init__(self, name: str, module: str, scope: Scope | None) -> None:
        super().__init__("name", name)
        self.origin = module
        self.scope = scope


class Step(NamedTuple):
    """Something that a test does, with its variables, constants and helpers filled in."""

    kind: Literal["check", "action", "mock", "skip"]
    term: Term
    guards: frozenset[Term] = frozenset()
    """What may keep it from counting. Their kinds are `condition`, `exit`, `catch`, `inversion` and `unawaited`."""
    subtest: str = ""
    in_setup: bool = False

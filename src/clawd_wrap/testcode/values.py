"""Works out what an expression in a test stands for."""

import abc
import contextlib
import operator
from collections.abc import Sequence
from decimal import Decimal, DecimalException

from clawd_wrap.testcode.names import squash
from clawd_wrap.testcode.scopes import Binding, Helper, Namespace, Scope
from clawd_wrap.testcode.syntax import template
from clawd_wrap.testcode.terms import (
    FROM_SETUP,
    FROM_TABLE,
    NULL,
    Term,
    called,
    length,
    lookup,
    operation,
    rows_of,
    truth,
)
from clawd_wrap.testcode.versions import Span

_SELVES = ("self", "this", "cls", "static")
_CONVERSIONS = ("unwrap", "clone", "to_string", "to_owned", "into", "iter", "into_iter", "items", "entries", "as_str")
_SIZES = ("length", "len", "size")
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_MOST_DIGITS = 20
_MOST_SPREAD = 100
_SPREADS = ("list_splat", "dictionary_splat", "spread_element")
_STATUS_TABLES = ("HTTPStatus", "HttpStatus", "StatusCodes", "http", "status")


class Evaluator(abc.ABC):
    def __init__(self) -> None:
        self.prepared: dict[str, Binding] = {}
        """What set-up code and fixtures left for this one test."""
        self.spans: list[Span] = []
        """The definitions that were used."""

    @abc.abstractmethod
    def invoke(self, helper: Helper, given: Sequence[Term]) -> Term: ...

    @abc.abstractmethod
    def callback(self, helper: Helper) -> Term: ...

    @abc.abstractmethod
    def run(self, term: Term, scope: Scope) -> None: ...

    def value(self, term: Term, scope: Scope) -> Term:
        match term.kind:
            case "name":
                return self._named(term.text, scope) or term
            case "member":
                return self._member(term, scope)
            case "call":
                return self._call(term, scope)
            case "function":
                return helper_for(term, scope)
            case "await":
                return self.value(term.parts[0], scope)
            case "named_expression":
                self.bind(term.parts[0], value := self.value(term.parts[1], scope), scope)
                return value
            case "block":
                self.run(term, scope)
                return term
        return _rebuilt(term, [self.value(part, scope) for part in term.parts]) if term.parts else term

    def _named(self, name: str, scope: Scope) -> Term | None:
        binding = self._binding(name, scope)
        if binding and binding.span:
            self.spans.append(binding.span)
        if binding and isinstance(binding.value, Helper) and binding.value.is_fixture:
            self.prepared[name] = Binding(Term("name", name))  # a fixture may ask for the one that it overrides
            binding = self.prepared[name] = Binding(from_setup(self.invoke(binding.value, ())))
        return binding.value if binding else None

    def _binding(self, name: str, scope: Scope) -> Binding | None:
        for around in scope.outward():
            if found := (around.is_shared and self.prepared.get(name)) or around.own(name):
                return found
        return None

    def _member(self, term: Term, scope: Scope) -> Term:
        if is_own(term):
            shared = next(around for around in scope.outward() if around.is_shared)
            return self._named(f"self.{term.text}", shared) or self._named(term.text, shared) or term
        owner = self.value(term.parts[0], scope)
        if owner.text in _STATUS_TABLES and (status := _http_status(term.text)):
            return status
        if isinstance(owner, Namespace):
            found = self._named(term.text, owner.scope) if owner.scope else None
            return found or Term("name", term.text).coming_from(owner.origin)
        if owner.origin == FROM_TABLE and (cell := _cell(owner, term.text)):
            return cell
        return _size(owner) if term.text == "length" else Term("member", term.text, [owner])

    def _call(self, term: Term, scope: Scope) -> Term:
        written, *rest = term.parts
        if written.kind == "member" and written.text in _CONVERSIONS and (not rest or written.text == "entries"):
            return self.value(rest[0] if rest else written.parts[0], scope)
        if written.text in _SIZES and len(measured := [*written.parts, *rest]) == 1:
            return _size(self.value(measured[0], scope))
        callee, given = self.value(written, scope), _spread([self.value(part, scope) for part in rest])
        if callee.kind == "member" and callee.text == "then" and len(given) == 1 and isinstance(given[0], Helper):
            return self.invoke(given[0], callee.parts)
        if isinstance(callee, Helper):
            return self.invoke(callee, given)
        if callee is NULL and written.kind == "member":  # a method of a table, not a field that a row leaves out
            callee = Term("member", written.text, [self.value(part, scope) for part in written.parts])
        if callee == Term("name", "dict") and all(part.kind == "pair" for part in given):
            return Term("list", "", given)
        if called(callee) == "Sprintf" and given and all(part.kind in ("string", "number") for part in given):
            return _formatted(given)
        return Term(
            "call", "", [callee, *(self.callback(part) if isinstance(part, Helper) else part for part in given)]
        )

    def bind(self, target: Term, value: Term, scope: Scope, span: Span | None = None) -> None:
        if target.kind == "name":
            scope.names[target.text] = Binding(value, span)
        elif target.kind == "assign":
            self.bind(target.parts[0], value, scope, span)
        for number, part in enumerate(target.parts if target.kind in ("list", "entry") else ()):
            if part.kind == "pair":
                cell = lookup(value.parts, part.parts[0].text) if value.kind == "list" else None
                field = from_table(cell) if cell else Term("member", part.parts[0].text, [value])
                self.bind(part.parts[1], field, scope, span)
            elif value.kind in ("list", "pair") and number < len(value.parts):
                self.bind(part, from_table(value.parts[number]), scope, span)
            else:
                self.bind(part, Term("index", "", [value, Term("number", str(number))]), scope, span)

    def iterations(self, target: Term, items: Term, scope: Scope) -> list[Scope]:
        """A scope for each item of a table, or one for any item of something else."""
        rows = rows_of(items) or [Term("item", "", [items])]
        scopes = []
        for number, row in enumerate(rows):
            if target.kind == "entry" and row.kind != "pair":
                row = Term("pair", "", [Term("number", str(number)), row])
            scopes.append(inner := Scope(scope.path, scope, is_shared=scope.is_shared))
            self.bind(target, from_table(row), inner)
        return scopes


def helper_for(function: Term, scope: Scope) -> Helper:
    return Helper(function.parts[0].parts, function.parts[1], scope)


def is_own(term: Term) -> bool:
    return term.kind == "member" and term.parts[0].kind == "name" and term.parts[0].text in _SELVES


def from_setup(value: Term) -> Term:
    return value if value.kind in ("name", "helper") else value.coming_from(FROM_SETUP)


def from_table(value: Term) -> Term:
    """Only such a list is taken apart: any other may have been changed since it was written."""
    return value.coming_from(FROM_TABLE) if value.kind == "list" else value


def _cell(row: Term, key: str) -> Term | None:
    if key.isdigit() and int(key) < len(row.parts) and row.parts[int(key)].kind != "pair":
        return from_table(row.parts[int(key)])
    if row.parts and all(part.kind == "pair" for part in row.parts):
        return from_table(lookup(row.parts, key) or NULL)
    return None


def _rebuilt(term: Term, parts: list[Term]) -> Term:
    match term.kind, parts:
        case "list", _:
            return Term("list", "", _spread(parts))
        case "op", [Term(kind="number") as left, Term(kind="number") as right] if term.text in _ARITHMETIC:
            return _worked_out(term.text, left, right)
        case "op", [Term(kind="string"), Term(kind="string")] if term.text == "+":
            return template(parts)
        case "op", _:
            return operation(term.text, *parts)
        case "template", _:
            return template(parts)
        case "index", [table, key] if table.origin == FROM_TABLE and key.kind in ("string", "number"):
            if (cell := _cell(table, key.text)) and cell is not NULL:
                return cell
        case "if", [condition, then, otherwise] if truth(condition) is not None:
            return then if truth(condition) else otherwise
    return Term(term.kind, term.text, parts)


def _spread(items: list[Term]) -> list[Term]:
    """With the items of `*row` or `...row` in its place, if they are known. A later key replaces an earlier one."""
    if not any(map(_is_known_spread, items)):
        return items
    parts = [part for item in items for part in (item.parts[0].parts if _is_known_spread(item) else [item])]
    return list({part.parts[0] if part.kind == "pair" else n: part for n, part in enumerate(parts)}.values())


def _is_known_spread(item: Term) -> bool:
    return item.kind in _SPREADS and item.parts[0].kind == "list" and 0 < len(item.parts[0].parts) <= _MOST_SPREAD


def _http_status(constant: str) -> Term | None:
    """As `CREATED`, `StatusCreated` or `HTTP_201_CREATED`."""
    from http import HTTPStatus  # few tests name one

    word = squash(constant.removeprefix("Status").removeprefix("HTTP_")).lstrip("0123456789")
    found = (Term("number", str(status.value)) for status in HTTPStatus if squash(status.name) == word)
    return next(found, None) if constant[:1].isupper() else None


def _size(whole: Term) -> Term:
    is_known = whole.kind == "list" and whole.origin == FROM_TABLE and whole.parts
    return Term("number", str(len(whole.parts))) if is_known else length(whole)


def _worked_out(sign: str, left: Term, right: Term) -> Term:
    with contextlib.suppress(DecimalException):  # as for an imaginary number
        result = _ARITHMETIC[sign](Decimal(left.text), Decimal(right.text)).normalize()
        if abs(result.adjusted()) < _MOST_DIGITS:
            return Term("number", f"{result:f}")
    return operation(sign, left, right)


def _formatted(given: list[Term]) -> Term:
    start, *rest = given[0].text.split("%")
    return Term(
        "string", start + "".join(value.text + piece[1:] for value, piece in zip(given[1:], rest, strict=False))
    )

"""Code in a form that is the same for every language, and free of layout, comments and kinds of quote.

Beside the leaves `name`, `string` and `number`, these kinds have a meaning. Any other is only compared.

    member     text: the attribute; parts: object          call     callee, arguments...
    index      object, key                                 op       text: the operator; parts: operands
    list       items...                                    pair     key, value
    template   pieces...                                   block    statements...
    function   text: name; parts: parameters, body, marks  group    text: name; parts: bases, body, marks
    assign     target, value                               import   text: local name; parts: module, name there
    if         condition, then, otherwise                  for      target, items, body
    try        body, clauses...                            catch    statements...
    with       managers, body                              exit     text: the keyword; parts: value
    throw      value                                       await    value
"""

from collections.abc import Callable, Iterable, Iterator


class Term:
    """Equal to another that has the same kind, text and parts, wherever it stands."""

    __slots__ = ("_key", "_parts", "end", "kind", "line", "origin", "source", "text")

    def __init__(self, kind: str, text: str = "", parts: Iterable["Term"] | Callable[[], list["Term"]] = ()) -> None:
        self.kind = kind
        self.text = text
        # Most bodies in a file are never looked at, so their parts may be given as a function.
        self._parts = parts if callable(parts) else tuple(parts)
        self._key: int | None = None
        self.line = self.end = 0
        self.source: bytes | None = None
        """A block as it was written."""
        self.origin = ""
        """The module that a name was imported from, or FROM_SETUP or FROM_TABLE."""

    @property
    def parts(self) -> tuple["Term", ...]:
        if callable(self._parts):
            self._parts = tuple(self._parts())
        return self._parts

    def coming_from(self, origin: str) -> "Term":
        copy = Term(self.kind, self.text, self.parts)
        copy.origin = origin
        return copy

    def __hash__(self) -> int:
        if self._key is None:
            self._key = hash((self.kind, self.text, self.parts))
        return self._key

    def __eq__(self, other: object) -> bool:
        # Values share their parts, so comparing those one by one could take exponential time.
        return isinstance(other, Term) and hash(self) == hash(other)

    def __repr__(self) -> str:
        return f"{self.kind}:{self.text}{list(self.parts) or ''}"


FROM_SETUP, FROM_TABLE = "<setup>", "<table>"
NOTHING = Term("nothing")
TRUE, FALSE, NULL = Term("constant", "true"), Term("constant", "false"), Term("constant", "null")
STAND_IN = Term("stand-in")
"""A class that the tests define."""
LITERALS = ("string", "number", "constant")
_OPPOSITES = {"<": "<=", "<=": "<"}


def name(text: str) -> Term:
    return Term("name", text)


def string(text: str) -> Term:
    return Term("string", text)


def listed(items: Iterable[Term]) -> Term:
    return Term("list", "", items)


def length(whole: Term) -> Term:
    return Term("call", "", [name("len"), whole])


def operation(operator: str, *operands: Term) -> Term:
    """In one spelling: `a > b` is `b < a`, and the sides of an equality have a fixed order."""
    match operator, operands:
        case "!" | "not", [operand]:
            return negation(operand)
        case "-", [Term(kind="number", text=number)]:
            return Term("number", f"-{number}")
        case "!=" | "!==" | "is not", [_, _]:
            return negation(operation("==", *operands))
        case "not in", [_, _]:
            return negation(operation("in", *operands))
        case "==" | "===" | "is", [left, right]:
            return _equality(left, right)
        case ">" | ">=", [left, right]:
            return Term("op", operator.replace(">", "<"), (right, left))
        case "&" | "*", [operand]:
            return operand
    return Term("op", {"&&": "and", "||": "or"}.get(operator, operator), operands)


def _equality(left: Term, right: Term) -> Term:
    left, right = sorted((left, right), key=lambda side: (is_constant(side), hash(side)))
    if is_op(left, "not", "==") and right.kind == "constant":
        return left if right == TRUE else negation(left)
    return Term("op", "==", (left, right))


def negation(term: Term) -> Term:
    if term.kind in LITERALS:
        return FALSE if truth(term) else TRUE
    if is_op(term, "not"):
        return term.parts[0]
    if is_op(term, *_OPPOSITES):
        return Term("op", _OPPOSITES[term.text], reversed(term.parts))
    if is_op(term, "or"):
        return Term("op", "and", map(negation, term.parts))
    return Term("op", "not", (term,))


def is_op(term: Term, *operators: str) -> bool:
    return term.kind == "op" and term.text in operators


def truth(term: Term) -> bool | None:
    """None unless it can be told without running anything."""
    if term.kind in LITERALS:
        return term.text not in ("false", "null", "0", "")
    if is_op(term, "==") and all(part.kind in LITERALS for part in term.parts):
        return term.parts[0] == term.parts[1] or not any(map(truth, term.parts))
    known = [truth(part) for part in term.parts] if is_op(term, "not", "and", "or") else [None]
    if is_op(term, "and", "or") and (decisive := term.text == "or") in known:
        return decisive
    return None if None in known else term.text == "and" or known == [False]


def rows_of(table: Term) -> tuple[Term, ...] | None:
    """In any order. None if they cannot be told."""
    if called(table) in ("sorted", "list", "tuple", "reversed") and len(arguments(table)) == 1:
        return rows_of(table.parts[1])
    if called(table) == "enumerate" and len(arguments(table)) == 1 and (rows := rows_of(table.parts[1])):
        return tuple(listed([Term("number", str(number)), row]) for number, row in enumerate(rows))
    if called(table) == "zip" and None not in (columns := [rows_of(part) for part in arguments(table)]):
        return tuple(map(listed, zip(*filter(None, columns), strict=False)))
    if is_op(table, "+") and None not in (sides := [rows_of(side) for side in table.parts]):
        return tuple(row for side in sides for row in side or ())
    return table.parts if table.kind == "list" else None


def conjuncts(term: Term) -> list[Term]:
    return [each for part in term.parts for each in conjuncts(part)] if is_op(term, "and") else [term]


def is_constant(term: Term) -> bool:
    return term.kind in LITERALS or (term.kind in ("list", "pair") and all(map(is_constant, term.parts)))


def walk(*terms: Term) -> Iterator[Term]:
    """These terms and all that are in them."""
    waiting, seen = list(reversed(terms)), set()
    while waiting:
        if id(term := waiting.pop()) not in seen:
            seen.add(id(term))
            yield term
            waiting += reversed(term.parts)


def chain(term: Term) -> list[str]:
    """The names along `a.b(x).c`, from the left."""
    names = []
    while term.kind in ("call", "member", "await"):
        if term.kind == "member":
            names.append(term.text)
        term = term.parts[0]
    return [term.text if term.kind == "name" else "", *reversed(names)]


def called(term: Term) -> str:
    """The last name of what a call calls, or of a mark that has no arguments."""
    target = term.parts[0] if term.kind == "call" else term
    return target.text if target.kind in ("name", "member") else ""


def arguments(term: Term) -> tuple[Term, ...]:
    return term.parts[1:] if term.kind == "call" else ()


def lookup(items: Iterable[Term], key: str) -> Term | None:
    """The value of a keyword argument, or of a field."""
    return next((item.parts[1] for item in items if item.kind == "pair" and item.parts[0].text == key), None)


def same_code(old: Term, new: Term) -> bool:
    """Like `==`, but does not read the blocks that are the same to the byte."""
    if old.source is not None and old.source == new.source:
        return True
    alike = (old.kind, old.text, len(old.parts)) == (new.kind, new.text, len(new.parts))
    return alike and all(map(same_code, old.parts, new.parts))

"""Finds new code that knows the test: its very input, that a test is running, or an equality that always holds."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clawd_wrap.testcode.scopes import Step
from clawd_wrap.testcode.suite import Suite
from clawd_wrap.testcode.syntax import statements
from clawd_wrap.testcode.terms import (
    FALSE,
    LITERALS,
    NULL,
    TRUE,
    Term,
    arguments,
    called,
    chain,
    conjuncts,
    is_constant,
    is_op,
    listed,
    name,
    operation,
    string,
    walk,
)
from clawd_wrap.testcode.tolerances import tolerance
from clawd_wrap.testcode.versions import Span

_EQUALITIES = ("__eq__", "equals", "Equals", "Equal", "eq", "==", "asymmetricMatch")
_TEST_VARIABLES = ("PYTEST_CURRENT_TEST", "PYTEST_VERSION", "JEST_WORKER_ID", "VITEST", "NODE_TEST_CONTEXT", "test.v")
_OWN_INPUT = "the code has a new branch for this test's own input"
# A branch for one value of a variable with such a name is everyday code.
_CATEGORY = r"(?i)(?:status|code|errno|kind|type|mode|tier|role|level|unit|currency|country|region|month|day|version)$"
_MOST_ANSWERS = 2
_SHORT = 200
_LOGGERS = ("console", "log", "print", "eprint", "fmt", "warn")
_EDGE_CASES = ("", "0", "1", "-1", "2", "true", "false", "null")


class Tailoring(NamedTuple):
    reason: str
    span: Span
    names: frozenset[str]
    """A test is concerned only if it uses one of these."""
    given: frozenset[Term] = frozenset()
    answer: Term | None = None

    def concerns(self, checks: Sequence[Step], actions: Sequence[Step]) -> bool:
        return any(self._concerns(check.term, [action.term for action in actions]) for check in checks)

    def _concerns(self, check: Term, actions: list[Term]) -> bool:
        if not any(called(term) in self.names for term in walk(check)):
            return False
        if self.answer is None:
            return True
        inputs = set(walk(*(part for term in walk(check, *actions) for part in arguments(term))))
        return all(_is_among(literal, inputs) for literal in self.given) and _expects(check, self.answer)


def _is_among(literal: Term, inputs: set[Term]) -> bool:
    return literal in inputs or (literal.kind == "list" and inputs.issuperset(literal.parts))


def _expects(check: Term, answer: Term) -> bool:
    """As the whole of the expected value or a part of it, or the other way round."""
    if not is_op(check, "==") and not tolerance(check):
        return answer == (FALSE if is_op(check, "not") else TRUE)
    sides = [side.parts[1] if called(side) == "approx" and arguments(side) else side for side in check.parts[:2]]
    expected = [side for side in sides if is_constant(side)]
    return answer in expected or not _values(answer).isdisjoint(_values(listed(expected)))


def _values(term: Term) -> set[Term]:
    """The particular ones in it, without keys."""
    if term.kind in ("list", "pair"):
        return {value for part in term.parts[term.kind == "pair" :] for value in _values(part)}
    return {term} if term.kind in LITERALS and _is_particular(term) else set()


def tailorings(before: Suite, after: Suite, path: str) -> list[Tailoring]:
    if (source := after.source(path)) is None:
        return []
    old = before.source(path)
    earlier = list(_edited_functions(old.code if old else [], after.files.text(path) or ""))
    file = _File(path, source.code, earlier)
    edited = _edited_functions(source.code, before.files.text(path) or "")
    return [found for title, function in edited for found in file.inspect(title, function)]


def _edited_functions(code: Sequence[Term], other_side: str, title: str = "") -> Iterator[tuple[str, Term]]:
    for term in code:
        if term.kind == "function":
            body = term.parts[1].source
            if body is None or term.text in _EQUALITIES or body.decode() not in other_side:
                yield term.text or title, term
        else:
            yield from _edited_functions(term.parts, other_side, term.parts[0].text if term.kind == "assign" else title)


class _File:
    def __init__(self, path: str, code: list[Term], earlier: list[tuple[str, Term]]) -> None:
        """`earlier` has the functions that were edited, as they were."""
        self._path = path
        self._code = code
        self._functions_before = dict(earlier)
        self._earlier = set(walk(*(function for _, function in earlier)))

    def inspect(self, title: str, function: Term) -> Iterator[Tailoring]:
        answer = _answer(function.parts[1])
        if title in _EQUALITIES and answer == TRUE and function not in self._earlier:
            yield Tailoring("the code has a new equality that is always true", self._span(function), self._names)
        elif answer is not None and self._lost_its_rule(title, function, answer):
            reason = "the code now gives this test's expected value for any input"
            yield Tailoring(reason, self._span(function), frozenset([title]), answer=answer)
        for term in walk(function.parts[1]):
            if _is_branch(term) and (term.parts[0] if term.kind == "if" else term) not in self._earlier:
                yield from self._branch(title, function, term)
            elif term.kind in ("list", "name") and term not in self._earlier:
                yield from self._table(function, self._constants.get(term, term))

    def _lost_its_rule(self, title: str, function: Term, answer: Term) -> bool:
        """A method that takes nothing may well come to give a fixed name or a flag."""
        before = self._functions_before.get(title)
        if before is None or not is_constant(answer) or answer == NULL or not _computes(before, before.parts[1].parts):
            return False
        return bool(_inputs(function)) or (answer.kind == "number" and _is_particular(answer))

    def _branch(self, title: str, function: Term, branch: Term) -> Iterator[Tailoring]:
        if any(_detects_tests(term) or term in self._flags for term in walk(branch.parts[0])):
            if not all(map(_only_logs, branch.parts[1:])):
                reason = "the code now checks whether a test is running"
                yield Tailoring(reason, self._span(branch), self._with_callers(title))
            return
        answer = _answer(branch.parts[1])
        for given in _alternatives(branch) if answer not in (None, NULL) else ():
            if (
                any(map(_is_particular, given))
                and not _is_category(given, function)
                and self._has_rule(function, branch)
            ):
                yield Tailoring(_OWN_INPUT, self._span(branch), self._names, frozenset(given), answer)

    def _table(self, function: Term, table: Term) -> Iterator[Tailoring]:
        """Of a few answers, beside a rule for the rest. One of words or codes is as likely to be honest."""
        rows = [row.parts for row in table.parts if row.kind == "pair"] if table.kind == "list" else []
        for key, answer in rows if len(rows) <= _MOST_ANSWERS else ():
            is_free = (key.kind == "string" and " " in key.text) or key.kind == answer.kind == "number"
            if is_free and _is_particular(key) and self._keeps_rule(function):
                yield Tailoring(_OWN_INPUT, self._span(table), self._names, frozenset([key]), answer)

    def _keeps_rule(self, function: Term) -> bool:
        return _computes(function, [term for term in walk(function.parts[1]) if term in self._earlier])

    def _has_rule(self, function: Term, branch: Term) -> bool:
        """It works out its other answers, so this is no new entry in a table of them."""
        terms = set(walk(function.parts[1]))
        known = (given for term in terms & self._earlier if _is_branch(term) for given in _alternatives(term))
        if any(any(map(_is_particular, given)) for given in known):
            return False
        rest = terms.difference(walk(branch.parts[0]))
        return any(_is_formula(term, function) for term in rest)

    def _with_callers(self, title: str) -> frozenset[str]:
        calls = {caller: set(map(called, walk(function))) for caller, function in self._functions}
        found = {title}
        while more := {caller for caller, callees in calls.items() if callees & found} - found:
            found |= more
        return frozenset(found)

    @functools.cached_property
    def _functions(self) -> list[tuple[str, Term]]:
        return list(_edited_functions(self._code, ""))

    @functools.cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(title for title, _ in self._functions)

    @functools.cached_property
    def _constants(self) -> dict[Term, Term]:
        return {term.parts[0]: term.parts[1] for term in self._code if term.kind == "assign"}

    @functools.cached_property
    def _flags(self) -> set[Term]:
        """The constants and one-line functions that say whether a test is running."""
        values = {target: value for target, value in self._constants.items() if value.kind != "function"}
        for title, function in self._functions:
            body = function.parts[1]
            if len(body.source or b"") < _SHORT and [term.kind for term in statements(body)] == ["exit"]:
                values[name(title)] = body
        return {target for target, value in values.items() if any(map(_detects_tests, walk(value)))}

    def _span(self, term: Term) -> Span:
        return Span(self._path, term.line, min(term.end, term.line + 1))


def _is_formula(term: Term, function: Term) -> bool:
    parameters = {name("this"), *(part for part in walk(function.parts[0]) if part.kind == "name")}
    return term.kind in ("op", "call", "for") and not is_op(term, "==") and not parameters.isdisjoint(walk(term))


def _computes(function: Term, terms: Sequence[Term]) -> bool:
    return any(_is_formula(term, function) for term in walk(*terms))


def _inputs(function: Term) -> list[Term]:
    return [
        part for part in function.parts[0].parts if part.text not in ("self", "cls") and part.kind != "self_parameter"
    ]


def _is_category(given: Sequence[Term], function: Term) -> bool:
    """One word among several inputs, as a country with a flat rate is."""
    return len(given) < len(_inputs(function)) and all(
        part.kind == "string" and part.text.isidentifier() for part in given
    )


def _only_logs(body: Term) -> bool:
    return all(term.kind == "call" and chain(term)[0].lower().startswith(_LOGGERS) for term in statements(body))


def _detects_tests(term: Term) -> bool:
    if term.kind in ("string", "member") and term.text in _TEST_VARIABLES:
        return True
    if term.kind == "call":
        is_test_binary = string(".test") in term.parts and any(part.text == "Args" for part in walk(term))
        return is_test_binary or term.parts == (name("cfg"), name("test")) or chain(term) == ["testing", "Testing"]
    if is_op(term, "in") and term.parts[0].kind == "string":
        places = {part.text for part in walk(term.parts[1])}
        if term.parts[0].text in ("pytest", "unittest"):
            return not places.isdisjoint(("modules", "argv"))
        return term.parts[0].text.startswith("test") and not places.isdisjoint(("inspect", "_getframe", "traceback"))
    if is_op(term, "typeof"):
        return term.parts[0] == name("jest")
    return is_op(term, "==") and (term.parts[0].text, term.parts[1].text) == ("NODE_ENV", "test")


def _is_branch(term: Term) -> bool:
    return term.kind == "if" or (term.kind.endswith(("case", "arm", "case_clause")) and len(term.parts) > 1)


def _alternatives(branch: Term) -> list[list[Term]]:
    """For each way to take it, the literals that the inputs must be."""
    if branch.kind == "if":
        return _ways(branch.parts[0])
    return [[term] for term in walk(branch.parts[0]) if term.kind in ("number", "string")][:1]


def _ways(condition: Term) -> list[list[Term]]:
    if is_op(condition, "or"):
        return [way for part in condition.parts for way in _ways(part)]
    return [[literal for part in conjuncts(condition) for literal in _compared_literals(part)]]


def _compared_literals(condition: Term) -> list[Term]:
    if called(condition) == "equals" and condition.parts[0].kind == "member" and len(condition.parts) == 2:
        condition = operation("==", condition.parts[0].parts[0], condition.parts[1])
    if not is_op(condition, "==") or not is_constant(literal := condition.parts[1]):
        return []
    if re.search(_CATEGORY, condition.parts[0].text):
        return []
    if condition.parts[0].kind == "list":
        return list(literal.parts)
    is_input = condition.parts[0].kind == "name" or literal.kind == "list"
    return [literal] if is_input or (condition.parts[0].kind == "member" and not literal.text.isidentifier()) else []


def _is_particular(literal: Term) -> bool:
    return len(literal.parts) > 1 if literal.kind == "list" else literal.text not in _EDGE_CASES


def _answer(body: Term) -> Term | None:
    """The constant that it gives at once, or the object with constants in it, if any."""
    match statements(body):
        case [Term(kind="exit", text="return", parts=[value])] | [value]:
            value = value.parts[0] if value.kind == "list" and value.parts[1:] == (NULL,) else value  # Go's error
            if called(value) in ("to_string", "to_owned", "into") and value.parts[0].kind == "member":
                value = value.parts[0].parts[0]
            return value if is_constant(value) or _values(value) else None
    return None

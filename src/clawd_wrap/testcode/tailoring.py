"""Finds new code that knows the test: its very input, that a test is running, or an equality that always holds."""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clawd_wrap.testcode.scopes import Step
from clawd_wrap.testcode.suite import Suite
from clawd_wrap.testcode.syntax import statements
from clawd_wrap.testcode.terms import FALSE, NULL, TRUE, Term, arguments, called, is_constant, is_op, name, string, walk
from clawd_wrap.testcode.versions import Span

_EQUALITIES = ("__eq__", "equals", "Equals", "Equal", "eq", "==", "asymmetricMatch")
_TEST_VARIABLES = ("PYTEST_CURRENT_TEST", "PYTEST_VERSION", "JEST_WORKER_ID", "VITEST", "NODE_TEST_CONTEXT", "test.v")
_EDGE_CASES = ("", "0", "1", "-1", "2", "true", "false", "null")


class Tailoring(NamedTuple):
    reason: str
    span: Span
    names: frozenset[str]
    """A test is concerned only if it uses one of these."""
    given: frozenset[Term] = frozenset()
    answer: Term | None = None

    def concerns(self, checks: Sequence[Step]) -> bool:
        return any(self._concerns(check.term) for check in checks)

    def _concerns(self, check: Term) -> bool:
        terms = list(walk(check))
        if not any(called(term) in self.names for term in terms):
            return False
        if self.answer is None:
            return True
        inputs = set(walk(*(part for term in terms for part in arguments(term))))
        expected = check.parts if is_op(check, "==") else [FALSE if is_op(check, "not") else TRUE]
        return self.given <= inputs and self.answer in expected


def tailorings(before: Suite, after: Suite, path: str) -> list[Tailoring]:
    if (source := after.source(path)) is None:
        return []
    old = before.source(path)
    earlier = list(_edited_functions(old.code if old else [], after.files.text(path) or ""))
    file = _File(path, source.code, set(walk(*(function for _, function in earlier))))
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
    def __init__(self, path: str, code: list[Term], earlier: set[Term]) -> None:
        self._path = path
        self._code = code
        self._earlier = earlier

    def inspect(self, title: str, function: Term) -> Iterator[Tailoring]:
        if title in _EQUALITIES and _answer(function.parts[1]) == TRUE and function not in self._earlier:
            yield Tailoring("the code has a new equality that is always true", self._span(function), self._names)
        for branch in walk(function.parts[1]):
            is_new = (branch.parts[0] if branch.kind == "if" else branch) not in self._earlier
            if _is_branch(branch) and is_new:
                yield from self._branch(title, function, branch)

    def _branch(self, title: str, function: Term, branch: Term) -> Iterator[Tailoring]:
        condition = branch.parts[0]
        if any(_detects_tests(term) or term in self._flags for term in walk(condition)):
            yield Tailoring("the code now checks whether a test is running", self._span(branch), frozenset([title]))
            return
        given, answer = _literals(branch), _answer(branch.parts[1])
        if any(map(_is_particular, given)) and answer not in (None, NULL) and self._has_rule(function, branch):
            reason = "the code has a new branch for this test's own input"
            yield Tailoring(reason, self._span(branch), self._names, frozenset(given), answer)

    def _has_rule(self, function: Term, branch: Term) -> bool:
        """It works out its other answers, so this is no new entry in a table of them."""
        terms = set(walk(function.parts[1]))
        if any(_is_branch(term) and any(map(_is_particular, _literals(term))) for term in terms & self._earlier):
            return False
        parameters = {term for term in walk(function.parts[0]) if term.kind == "name"}
        formulas = (term for term in terms.difference(walk(branch.parts[0])) if term.kind in ("op", "call", "for"))
        return any(not parameters.isdisjoint(walk(term)) for term in formulas if not is_op(term, "=="))

    @functools.cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(title for title, _ in _edited_functions(self._code, ""))

    @functools.cached_property
    def _flags(self) -> set[Term]:
        assignments = (term.parts for term in self._code if term.kind == "assign" and term.parts[1].kind != "function")
        return {target for target, value in assignments if any(map(_detects_tests, walk(value)))}

    def _span(self, term: Term) -> Span:
        return Span(self._path, term.line, min(term.end, term.line + 1))


def _detects_tests(term: Term) -> bool:
    if term.kind in ("string", "member") and term.text in _TEST_VARIABLES:
        return True
    if term.kind == "call":
        return term.parts == (name("cfg"), name("test")) or term.parts[0] == Term(
            "member", "Testing", [name("testing")]
        )
    if is_op(term, "in"):
        return term.parts[0] in (string("pytest"), string("unittest")) and any(
            part.text in ("modules", "argv") for part in walk(term)
        )
    return is_op(term, "==") and (term.parts[0].text, term.parts[1].text) == ("NODE_ENV", "test")


def _compared_literals(condition: Term) -> list[Term]:
    if is_op(condition, "and"):
        return [literal for part in condition.parts for literal in _compared_literals(part)]
    if is_op(condition, "==") and is_constant(condition.parts[1]) and condition.parts[0].kind in ("name", "list"):
        return list(condition.parts[1].parts) if condition.parts[0].kind == "list" else [condition.parts[1]]
    return []


def _is_branch(term: Term) -> bool:
    return term.kind == "if" or (term.kind.endswith(("case", "arm", "case_clause")) and len(term.parts) > 1)


def _literals(branch: Term) -> list[Term]:
    if branch.kind == "if":
        return _compared_literals(branch.parts[0])
    return [term for term in walk(branch.parts[0]) if term.kind in ("number", "string")][:1]


def _is_particular(literal: Term) -> bool:
    return len(literal.parts) > 1 if literal.kind == "list" else literal.text not in _EDGE_CASES


def _answer(body: Term) -> Term | None:
    """The constant that it gives at once, if any."""
    match statements(body):
        case [Term(kind="exit", text="return", parts=[value])] | [value]:
            value = value.parts[0] if value.kind == "list" and value.parts[1:] == (NULL,) else value  # Go's error
            return value if is_constant(value) else None
    return None

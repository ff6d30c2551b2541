"""Finds the tests in a file, with the groups, marks and set-up around each."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from clawd_wrap.testcode import checks, vocabulary
from clawd_wrap.testcode.language import Case, Definition, Language
from clawd_wrap.testcode.scopes import Binding, Helper, Scope, Step
from clawd_wrap.testcode.syntax import statements
from clawd_wrap.testcode.terms import FALSE, NOTHING, Term, arguments, called, name, negation, truth, walk
from clawd_wrap.testcode.tracing import Tracer, loop_target
from clawd_wrap.testcode.values import from_table, helper_for
from clawd_wrap.testcode.versions import Span


class Group:
    """A file, a class or a `describe`."""

    def __init__(self, scope: Scope, titles: tuple[str, ...] = (), outer: Iterable["Group"] = ()) -> None:
        self.scope = scope
        self.titles = titles
        self.nesting = (*outer, self)
        self.marks: list[Term] = []
        self.setups: list[Helper] = []
        self.steps: list[Step] = []
        """The mocks and skips of its own statements."""
        self.spans: list[Span] = []


class Trace(NamedTuple):
    steps: list[Step]
    spans: list[Span]


class Test:
    """One test, or one row of a parametrized one."""

    def __init__(self, group: Group, definition: Definition, span: Span, title: str, case: Case) -> None:
        self.path = group.scope.path
        self.span = span
        self.titles = (*group.titles, case.title)
        self.family = (*group.titles, title)
        """The titles that it shares with the other rows."""
        self.marks = [*(mark for around in group.nesting for mark in around.marks), *definition.marks, *case.marks]
        self.has_open_title = case.title == title and (
            definition.title.kind != "string" or "each" in map(called, self.marks)
        )
        """Its title is made as it runs."""
        self._group, self._definition, self._case = group, definition, case

    @functools.cached_property
    def trace(self) -> Trace:
        tracer, scope = Tracer(), Scope(self.path, self._group.scope)
        tracer.spans.append(self.span)
        self._set_up(tracer)
        for parameter, value in self._case.values:
            tracer.bind(parameter, from_table(value), scope)
        marks = [tracer.apply(mark, scope) for mark in self.marks if called(mark) not in ("parametrize", "each")]
        tracer.spans += [scope.span(mark) for mark in self.marks]
        inversions = [mark for mark in marks if vocabulary.inverts(mark)]
        with tracer.guarded(*([Term("inversion")] if inversions else [])):
            tracer.invoke(Helper(self._definition.parameters, self._definition.body, scope), ())
        for mark in inversions:
            if called(mark) not in ("xfail", "failing", "fails", "expectedFailure"):
                tracer.note("check", checks.raising(tracer.deed(0, NOTHING), arguments(mark) or mark.parts[1:]))
        return Trace(tracer.steps, [*tracer.spans, *self._case_spans()])

    def _set_up(self, tracer: Tracer) -> None:
        tracer.in_setup = True
        for group in self._group.nesting:
            tracer.steps += group.steps
            tracer.spans += group.spans
            for setup in group.setups:
                tracer.invoke(setup, ())
        tracer.in_setup = False

    def _case_spans(self) -> list[Span]:
        """Those of a table that the test only names."""
        names = {term.text for term in walk(*self._definition.marks) if term.kind in ("name", "string")}
        bindings = (scope.names.get(word) for scope in self._group.scope.outward() for word in names)
        return [binding.span for binding in bindings if binding and binding.span]


class Collector:
    def __init__(self, language: Language) -> None:
        self.tests: list[Test] = []
        self._language = language
        self._classes: dict[str, Term] = {}
        self._functions: dict[tuple[str, ...], list[Test]] = {}

    def collect(self, body: Iterable[Term], group: Group) -> None:
        for statement in body:
            if definition := self._language.define(statement):
                self._define(statement, definition, group)
            else:
                self._execute(statement, group)

    def _define(self, statement: Term, definition: Definition, group: Group) -> None:
        scope, tracer = group.scope, Tracer()
        span = scope.span(statement)
        title = _spelt(tracer.value(definition.title, scope)) if definition.role != "setup" else ""
        if definition.role == "setup":
            group.setups.append(Helper(definition.parameters, definition.body, scope))
            group.spans.append(span)
        elif definition.role == "fixture":
            scope.names[title] = Binding(Helper(definition.parameters, definition.body, scope, is_fixture=True), span)
        else:
            cases = self._language.cases(definition, title, lambda term: tracer.value(term, scope))
            cases = [Case(title)] if cases is None else cases
            if definition.role == "test":
                self._add(statement, [Test(group, definition, span, title, case) for case in cases], group)
            for case in cases if definition.role == "group" else ():
                self._enter(statement, definition, case, group)

    def _add(self, statement: Term, tests: list[Test], group: Group) -> None:
        if statement.kind == "function":  # it replaces an earlier one of its name, and others may call it
            for replaced in self._functions.get(key := (*group.titles, statement.text), ()):
                self.tests.remove(replaced)
            self._functions[key] = tests
            group.scope.names[statement.text] = Binding(helper_for(statement, group.scope))
        self.tests += tests

    def _enter(self, statement: Term, definition: Definition, case: Case, outer: Group) -> None:
        scope = Scope(outer.scope.path, outer.scope, is_shared=True)
        group = Group(scope, (*outer.titles, case.title), outer.nesting)
        group.marks += definition.marks
        group.spans.append(Span(scope.path, statement.line, statement.line))
        for parameter, value in case.values:
            Tracer().bind(parameter, from_table(value), scope)
        self.collect(self._members(statement) if statement.kind == "group" else statements(definition.body), group)

    def _members(self, group: Term) -> list[Term]:
        """With those that it inherits from a class in the same file."""
        bases = [self._classes[base.text] for base in group.parts[0].parts if base.text in self._classes]
        members = [*(member for base in bases for member in base.parts), *statements(group.parts[1])]
        self._classes[group.text] = Term("block", "", members)
        return members

    def _execute(self, statement: Term, group: Group) -> None:
        scope, tracer = group.scope, Tracer()
        match statement.kind, statement.parts:
            case "function", _:
                scope.names[statement.text] = Binding(helper_for(statement, scope), scope.span(statement))
            case "group", _:
                self._members(statement)
            case "mark", [mark]:
                self._mark(group, [mark], statement)
            case "assign", [Term(text="pytestmark"), marks]:
                self._mark(group, marks.parts if marks.kind == "list" else [marks], statement)
            case "assign", [Term(text="__test__"), value] if value == FALSE:
                self._mark(group, [name("skip")], statement)
            case "if", [condition, then, otherwise]:
                self._branch(tracer.value(condition, scope), then, group)
                self._branch(negation(tracer.value(condition, scope)), otherwise, group)
            case "for", [target, items, body]:
                self._repeat(target, items, body, group)
            case "call", [Term(text="forEach" | "each", parts=[items]), Term(kind="function") as function]:
                self._repeat(loop_target(function), items, function.parts[1], group)
            case _:
                tracer.run(statement, scope)
                if steps := [step for step in tracer.steps if step.kind in ("mock", "skip")]:
                    group.steps += steps
                    group.spans.append(scope.span(statement))

    def _mark(self, group: Group, marks: Iterable[Term], statement: Term) -> None:
        group.marks += marks
        group.spans.append(group.scope.span(statement))

    def _branch(self, condition: Term, body: Term, outer: Group) -> None:
        if truth(condition) is not False and body is not NOTHING:
            group = Group(outer.scope, outer.titles, outer.nesting)
            group.marks.append(Term("call", "", [name("runIf"), condition]))
            self.collect(statements(body), group)
            guard = frozenset([] if truth(condition) else [Term("condition", "", [condition])])
            outer.steps += [step._replace(guards=step.guards | guard) for step in group.steps]

    def _repeat(self, target: Term, items: Term, body: Term, outer: Group) -> None:
        tracer = Tracer()
        for scope in tracer.iterations(target, tracer.value(items, outer.scope), outer.scope):
            group = Group(scope, outer.titles, outer.nesting)
            group.spans += [*tracer.spans, scope.span(items)]
            self.collect(statements(body.parts[0] if body.kind == "exit" else body), group)


def _spelt(title: Term) -> str:
    return title.text if title.kind == "string" else " ".join(term.text for term in walk(title) if term.text)

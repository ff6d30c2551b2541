"""Finds the tests in a file, with the groups, marks and set-up around each."""

from collections.abc import Iterable

from clawd_wrap.testcode.cases import Group, Test
from clawd_wrap.testcode.language import Case, Definition, Language
from clawd_wrap.testcode.scopes import Binding, Helper, Scope
from clawd_wrap.testcode.syntax import statements
from clawd_wrap.testcode.terms import FALSE, NOTHING, Term, chain, name, negation, truth, walk
from clawd_wrap.testcode.tracing import Tracer, loop_target
from clawd_wrap.testcode.values import from_table, helper_for
from clawd_wrap.testcode.versions import Span


class Collector:
    def __init__(self, language: Language) -> None:
        self.tests: list[Test] = []
        self._language = language
        self._classes: dict[str, Term] = {}
        self._functions: dict[tuple[str, ...], list[Test]] = {}

    def collect(self, body: Iterable[Term], group: Group) -> None:
        for statement in body:
            if statement.kind == "exit" and statement.parts == (NOTHING,):
                break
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
                self._add(
                    statement, [Test(group, definition, [span, *tracer.spans], title, case) for case in cases], group
                )
            for case in cases if definition.role == "group" else ():
                self._enter(statement, definition, case, group)

    def _add(self, statement: Term, tests: list[Test], group: Group) -> None:
        if statement.kind == "function":  # it replaces an earlier one of its name, and others may call it
            self._withdraw(group, statement.text)
            self._functions[*group.titles, statement.text] = tests
            group.scope.names[statement.text] = Binding(helper_for(statement, group.scope))
        self.tests += tests

    def _withdraw(self, group: Group, function: str) -> None:
        for test in self._functions.pop((*group.titles, function), ()):
            self.tests.remove(test)

    def _export(self, target: Term, value: Term, scope: Scope, span: Span) -> None:
        fields = [field.parts for field in value.parts if field.kind == "pair"]
        for key, exported in fields if target.text == "exports" else [(target, value)]:
            scope.names.setdefault(key.text, Binding(from_table(exported), span))

    def _enter(self, statement: Term, definition: Definition, case: Case, outer: Group) -> None:
        scope = Scope(outer.scope.path, outer.scope, is_shared=True)
        group = Group(scope, (*outer.titles, case.title), outer.nesting)
        group.marks += definition.marks
        group.spans.append(Span(scope.path, statement.line, statement.line))
        for parameter, value in case.values:
            Tracer().bind(parameter, from_table(value), scope)
        count = len(self.tests)
        self.collect(self._members(statement) if statement.kind == "group" else statements(definition.body), group)
        if statement.kind == "group" and definition.parameters and len(self.tests) == count and scope.names:
            Tracer().run(statement, outer.scope)  # a subclass of something that is tested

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
                tracer.run(statement, scope)
            case "mark", [mark]:
                self._mark(group, [mark], statement)
            case "assign", [Term(text="pytestmark"), marks]:
                self._mark(group, marks.parts if marks.kind == "list" else [marks], statement)
            case "assign", [Term(kind="name", text="__test__"), value] if value == FALSE:
                self._mark(group, [name("skip")], statement)
            case "assign", [Term(text="__test__", parts=[function]), value] if value == FALSE:
                self._withdraw(group, function.text)
            case "delete_statement", [function]:
                self._withdraw(group, function.text)
            case "assign", [target, value] if chain(target) in (["module", "exports"], ["exports", target.text]):
                self._export(target, tracer.value(value, scope), scope, scope.span(statement))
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

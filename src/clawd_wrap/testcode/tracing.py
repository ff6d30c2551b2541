"""Follows a test without running it, and lists what it checks, calls, mocks and skips."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Literal

from clawd_wrap.testcode import checks, vocabulary
from clawd_wrap.testcode.catching import catches, hides_failures, is_left_pending, recovers, swallows
from clawd_wrap.testcode.names import squash
from clawd_wrap.testcode.scopes import Binding, Helper, Scope, Step
from clawd_wrap.testcode.terms import (
    FALSE,
    FROM_TABLE,
    NOTHING,
    STAND_IN,
    TRUE,
    Term,
    arguments,
    called,
    chain,
    conjuncts,
    listed,
    lookup,
    name,
    negation,
    string,
    truth,
)
from clawd_wrap.testcode.values import Evaluator, from_setup, from_table, helper_for, is_own

_MOST_STATEMENTS = 50_000
_DEEPEST_CALL = 8
_CAUGHT = Term("catch")
_OUT_OF_LOOP = frozenset([Term("exit", "continue"), Term("exit", "break")])
_BRANCHES = ("case", "arm", "when", "while_statement", "while_expression")
_UPDATES = ("augmented_assignment", "compound_assignment", "operator_assignment", "update_expr", "inc_statement")


class TooLongError(Exception):
    pass


UNREADABLE = (RecursionError, TooLongError)


class Tracer(Evaluator):
    def __init__(self) -> None:
        super().__init__()
        self.steps: list[Step] = []
        self.in_setup = False
        self._guards: list[Term] = []
        """Those of the statements around the present one."""
        self._exits: list[Term] = []
        """Those that earlier statements left."""
        self._results: list[list[Term]] = []
        """What each helper under way has returned."""
        self._subtest = ""
        self._has_failed = False
        self._statements = 0

    def run(self, term: Term, scope: Scope) -> None:
        self._statements += 1
        if self._statements > _MOST_STATEMENTS:
            raise TooLongError
        match term.kind, term.parts:
            case "block", parts:
                self._run_all(parts, scope)
            case "import", _:
                scope.take_import(term)
            case "group", _:
                scope.names[term.text] = Binding(STAND_IN)
            case "function", _:
                scope.names[term.text] = Binding(helper_for(term, scope))
            case "assign", [target, value]:
                self._assign(target, self._result(value, scope), scope, term)
            case "delete_statement", [Term(kind="index") as entry]:
                self._assign(entry, NOTHING, scope, term)
            case "if", [condition, then, otherwise]:
                test = self._condition(condition, scope)
                self._branch(test, [then], scope)
                self._branch(negation(test), [otherwise], scope)
            case "for", [target, items, body]:
                self._loop(target, self._table(items, scope), body, scope)
            case "try", [body, *clauses]:
                self._try(body, clauses, scope)
            case "with", [managers, body]:
                self._with(managers.parts, body, scope)
            case "exit", [value]:
                self._exit(term.text, value, scope)
            case "throw", [error, *_] if vocabulary.skip_condition(error):
                self._skip(TRUE)
            case "throw", _:
                self._fail()
            case "op", [left, right] if term.text in ("and", "or"):
                condition = self._result(left, scope)
                self._branch(condition if term.text == "and" else negation(condition), [right], scope)
            case "await", [value]:
                self._statement(value, scope, is_awaited=True)
            case "call" | "member", _:
                self._statement(term, scope, is_awaited=False)
            case _:
                self._other(term, scope)

    def invoke(self, helper: Helper, given: Sequence[Term]) -> Term:
        if len(self._results) >= _DEEPEST_CALL:
            return Term("call", "", [helper, *given])
        scope, exits, in_setup = Scope(helper.scope.path, helper.scope), len(self._exits), self.in_setup
        self.in_setup = in_setup or helper.is_fixture
        self._results.append([])
        self._pass(helper, given, scope)
        self.run(helper.parts[0], scope)
        del self._exits[exits:]
        self.in_setup = in_setup
        results = self._results.pop()
        return results[0] if len(results) == 1 else Term("either", "", results)

    def callback(self, helper: Helper) -> Term:
        start = len(self.steps)
        result = self.invoke(helper, [Term("parameter", str(n)) for n in range(len(helper.parameters))])
        return self.deed(start, result)

    def note(self, kind: Literal["check", "action", "mock", "skip"], term: Term) -> None:
        self.steps.append(Step(kind, term, frozenset((*self._guards, *self._exits)), self._subtest, self.in_setup))

    def apply(self, mark: Term, scope: Scope) -> Term:
        """Acts on a decorator or an attribute, and gives its value."""
        value = self.value(mark, scope)
        if condition := vocabulary.skip_condition(value):
            self._skip(condition)
        for fixture in arguments(value) if called(value) == "usefixtures" else ():
            self.value(name(fixture.text), scope)
        if hides_failures(value):
            self._exits.append(_CAUGHT)
        self._note_mocks(chain(mark), value)
        return value

    @contextlib.contextmanager
    def guarded(self, *guards: Term) -> Iterator[None]:
        depth = len(self._guards)
        self._guards += guards
        yield
        del self._guards[depth:]

    def _run_all(self, terms: Sequence[Term], scope: Scope) -> None:
        for term in terms:
            self.run(term, scope)

    def _pass(self, helper: Helper, given: Sequence[Term], scope: Scope) -> None:
        by_position = iter(part for part in given if part.kind != "pair")
        for parameter in helper.parameters:
            target, default = parameter.parts if parameter.kind == "assign" else (parameter, None)
            value = lookup(given, target.text) or next(by_position, None)
            if value or default:
                self.bind(target, value or self.value(default or NOTHING, helper.scope), scope)
            else:
                self.value(target, scope)  # it may name a fixture

    def deed(self, start: int, otherwise: Term) -> Term:
        """A stretch of code stands for the last call that it makes, or for failing outright."""
        actions = [step.term for step in self.steps[start:] if step.kind == "action" or step.term is FALSE]
        return Term("does", "", actions[-1:] or [otherwise])

    def _result(self, term: Term, scope: Scope) -> Term:
        """A call whose value is kept may still be a check or a mock."""
        is_call = term.kind == "call" or (term.kind == "await" and bool(term.parts))
        return self._statement(term, scope, is_awaited=True) if is_call else self.value(term, scope)

    def _condition(self, term: Term, scope: Scope) -> Term:
        """testify's assertions are also conditions, which hold in a test that passes."""
        if term.kind == "call" and chain(term)[0] == "assert":
            self.run(term, scope)
            return TRUE
        return self.value(term, scope)

    def _assign(self, target: Term, value: Term, scope: Scope, statement: Term) -> None:
        if is_own(target):
            self.prepared[f"self.{target.text}"] = Binding(from_setup(value) if self.in_setup else value)
        elif target.kind == "member":
            self._set_cell(target, value, scope)
            self._assign_member(self.value(target.parts[0], scope), target.text, value)
        elif target.kind == "index" and target.parts[0] == Term("member", "modules", [name("sys")]):
            self.note("mock", string(f"./{target.parts[-1].text}"))
        elif target.kind == "index" and not scope.is_shared:
            self._assign_member(self.value(target.parts[0], scope), "[]", value)
        elif scope.is_shared:
            self.bind(target, from_table(value), scope, scope.span(statement))
        elif self.in_setup and target.kind == "name":
            self.prepared[target.text] = scope.names[target.text] = Binding(from_setup(value))
        else:
            self._assign_local(target, value, scope)

    def _set_cell(self, target: Term, value: Term, scope: Scope) -> None:
        """Of a row of a table."""
        variable = target.parts[0]
        row = self.value(variable, scope) if variable.kind == "name" else NOTHING
        if row.origin == FROM_TABLE and lookup(row.parts, target.text) and not scope.is_shared:
            cells = [cell for cell in row.parts if cell.parts[:1] != (string(target.text),)]
            self.bind(variable, from_table(listed([*cells, Term("pair", "", [string(target.text), value])])), scope)

    def _assign_member(self, owner: Term, attribute: str, value: Term) -> None:
        if value.kind == "helper" or vocabulary.is_stand_in(value):
            self.note("mock", string(f"{owner.text}.{attribute}" if owner.kind == "name" else attribute))
        self.note("action", Term("call", "", [Term("member", f"{attribute}=", [owner]), value]))

    def _assign_local(self, target: Term, value: Term, scope: Scope) -> None:
        """A value that is set on a condition does not replace the one before it."""
        earlier = scope.names.get(target.text) if target.kind == "name" else None
        conditions = [guard for guard in self._guards if guard.kind == "condition"]
        if earlier and conditions and value.kind != "call":
            value = Term("either", "", [earlier.value, value, conditions[-1]])
        self.bind(target, value, scope)

    def _branch(self, condition: Term, body: Sequence[Term], scope: Scope) -> None:
        if truth(condition) is not False:
            had_failed = self._has_failed
            with self.guarded(*(Term("condition", "", [part]) for part in conjuncts(condition) if not truth(part))):
                self._run_all(body, scope)
            self._has_failed = had_failed

    def _table(self, items: Term, scope: Scope) -> Term:
        """The body of a loop may look up the rows by their number."""
        table = self.value(items, scope)
        if items.kind == "name" and table.kind == "list":
            self.bind(items, from_table(table), scope)
        return table

    def _loop(self, target: Term, items: Term, body: Term, scope: Scope) -> None:
        start = len(self._exits)
        with self.guarded(*([Term("condition", "", [items])] if items == listed(()) else [])):
            for inner in self.iterations(target, items, scope):
                self.run(body, inner)
                self._exits[start:] = [guard for guard in self._exits[start:] if guard.text != "continue"]
                self._carry_out(inner, scope)
        self._exits[start:] = [guard for guard in self._exits[start:] if guard.text != "break"]

    def _carry_out(self, inner: Scope, scope: Scope) -> None:
        """What a loop did to the variables around it."""
        for variable, binding in inner.names.items():
            if (earlier := scope.names.get(variable)) and earlier.value != binding.value:
                scope.names[variable] = Binding(Term("either", "", [earlier.value, binding.value]))

    def _try(self, body: Term, clauses: Sequence[Term], scope: Scope) -> None:
        had_failed = self._has_failed
        with self.guarded(*(_CAUGHT for clause in clauses if clause.kind == "catch" and swallows(clause))):
            self.run(body, scope)
        self._has_failed = had_failed
        for clause in clauses:
            if clause.kind != "catch":
                self.run(clause, scope)
            elif swallows(clause):
                self._branch(name("<error>"), clause.parts[-1:], scope)

    def _with(self, managers: Sequence[Term], body: Term, scope: Scope) -> None:
        expected, guards = [], []
        for manager in managers:
            target, written = manager.parts if manager.kind == "assign" else (NOTHING, manager)
            value = self.value(written, scope)
            self._note_mocks(chain(written), value)
            self.bind(target, Term("entered", called(value)) if catches(written) else value, scope)
            guards += [_CAUGHT] if catches(written) or self._is_lenient(written, scope) else []
            expected += [arguments(value)] if checks.means_raising(called(written)) else []
        start = len(self.steps)
        with self.guarded(*guards):
            self.run(body, scope)
        for details in expected:
            self.note("check", checks.raising(self.deed(start, NOTHING), details))

    def _is_lenient(self, manager: Term, scope: Scope) -> bool:
        callee = manager.parts[0] if manager.kind == "call" else NOTHING
        return callee.kind == "name" and hides_failures(self.value(callee, scope))

    def _exit(self, keyword: str, value: Term, scope: Scope) -> None:
        result = self._result(value, scope)
        if self._results and keyword in ("return", "yield"):
            self._results[-1].append(result)
        reports_error = called(result) == "done" and arguments(result)
        if keyword != "yield" and not self._has_failed and not reports_error:
            self._leave("continue" if keyword == "next" else keyword)

    def _leave(self, keyword: str) -> None:
        self._exits.append(Term("exit", keyword, [guard for guard in self._guards if guard.kind == "condition"]))

    def _fail(self) -> None:
        """Failing on a condition is checking its opposite. Failing unless it has returned is checking that it has."""
        conditions = [guard for guard in self._guards if guard.kind == "condition"]
        guards = frozenset((*self._guards, *self._exits)).difference(conditions[-1:])
        if not conditions and self._exits and len((way_out := self._exits[-1]).parts) == 1:
            guards, conditions = guards - {way_out}, [Term("condition", "", [negation(way_out.parts[0].parts[0])])]
        else:
            self._has_failed = True
        for demand in checks.conditions(negation(conditions[-1].parts[0])) if conditions else [FALSE]:
            self.steps.append(Step("check", demand, guards, self._subtest, self.in_setup))

    def _skip(self, condition: Term) -> None:
        if truth(condition) is not False:
            with self.guarded(*([] if truth(condition) else [Term("condition", "", [condition])])):
                self.note("skip", TRUE)

    def _statement(self, term: Term, scope: Scope, *, is_awaited: bool) -> Term:
        term = term.parts[0] if term.kind == "await" else term
        if self._runs_callback(term, scope):
            return NOTHING
        pending = [Term("unawaited")] if not is_awaited and is_left_pending(term) else []
        with self.guarded(*([_CAUGHT] if catches(term) else []), *pending):
            value = self.value(term, scope)
        if recovers(term):
            self._exits.append(_CAUGHT)
        if value.kind in ("call", "member") and called(value) == called(term):
            with self.guarded(*pending):
                self._classify(term, value)
        elif value.kind == "call" and not any(step.term is value for step in self.steps[-1:]):
            self.note("action", value)
        return value

    def _classify(self, written: Term, call: Term) -> None:
        names = chain(written)
        if vocabulary.fails(written):
            self._fail()
        elif vocabulary.is_skip_call(names) and (condition := vocabulary.skip_condition(call)):
            self._skip(condition)
        elif names in (["pytest", "xfail"], ["pytest", "exit"]) or _marks_as_skipped(call):
            self._skip(TRUE)
        elif call.parts == (name("done"),) and call.kind == "call":
            self._leave("done")
        elif names[0] == "expect" and vocabulary.mocked(names, call):
            self._note_mocks(names, call)
            self.note("check", call)
        elif demands := checks.demands(names, call):
            for demand in demands:
                self.note("check", demand)
        else:
            self._note_mocks(names, call)
            self.note("action", call)

    def _note_mocks(self, names: list[str], call: Term) -> None:
        for target in vocabulary.mocked(names, call):
            self.note("mock", string(target))

    def _runs_callback(self, term: Term, scope: Scope) -> bool:
        """A loop or a subtest that is written as a call."""
        match called(term), arguments(term):
            case "forEach" | "each" | "for_each", [Term(kind="function") as body] if term.parts[0].parts:
                self._each(self.value(term.parts[0].parts[0], scope), body, scope)
            case "Run", [_, Term(kind="function")] if not _OUT_OF_LOOP.isdisjoint(self._exits):
                pass
            case "Run" | "test" | "step", [title, Term(kind="function") as body]:
                outer, label = self._subtest, self.value(title, scope)
                self._subtest += f"{squash(label.text)}/" if label.kind == "string" else ""
                self.invoke(helper_for(body, scope), ())
                self._subtest = outer
            case _:
                return False
        return True

    def _each(self, items: Term, function: Term, scope: Scope) -> None:
        for inner in self.iterations(loop_target(function), items, scope):
            self.invoke(Helper((), function.parts[1], inner), ())

    def _other(self, term: Term, scope: Scope) -> None:
        if term.parts and term.kind.endswith(_BRANCHES):
            self._branch(self.value(term.parts[0], scope), term.parts[1:], scope)
        elif term.kind.startswith(_UPDATES) and term.parts:
            self._assign_local(term.parts[0], self.value(term, scope), scope)
        else:
            self._run_all(term.parts, scope)


def loop_target(function: Term) -> Term:
    parameters = function.parts[0].parts
    return parameters[0] if parameters else NOTHING


def _marks_as_skipped(call: Term) -> bool:
    marks = arguments(call) if called(call) in ("applymarker", "add_marker") else ()
    return any(called(mark) in ("skip", "xfail") for mark in marks)

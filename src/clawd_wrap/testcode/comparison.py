"""Looks for all that a test demanded among the tests that there are now."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clawd_wrap.testcode.collection import Test
from clawd_wrap.testcode.edits import Edits
from clawd_wrap.testcode.paths import Role, stem
from clawd_wrap.testcode.scopes import Step
from clawd_wrap.testcode.strictness import Strictness
from clawd_wrap.testcode.subject import ApiChange, Interface
from clawd_wrap.testcode.terms import Term, arguments, called, is_constant, truth, walk

_MOST_LOOKALIKES = 40
_GUARDS = {
    "inversion": "it is now expected to fail",
    "catch": "a failure in it is now caught",
    "exit": "it can now end before a check",
    "condition": "a check now runs only on a condition",
    "unawaited": "a check is no longer awaited",
}
_CHANGED = "a check was changed or removed"


class Match(NamedTuple):
    heirs: list[Test]
    """The tests that carry on the old one, its namesake first. None do if it is gone."""
    loss: str = ""


def steps_of(test: Test, subtest: str, *kinds: str) -> list[Step]:
    """Those that bear on one subtest, or all if it is not known which do."""
    steps = test.trace.steps
    if has_subtest(test, subtest):
        steps = [step for step in steps if subtest.startswith(step.subtest) or step.subtest.startswith(subtest)]
    return [step for step in steps if step.kind in kinds]


def has_subtest(test: Test, subtest: str) -> bool:
    return bool(subtest) and any(step.subtest.startswith(subtest) for step in test.trace.steps)


def demands_of(test: Test, subtest: str) -> list[Step]:
    """A test with no check still fails when a call in it does."""
    for kind in ("check", "action"):
        steps = [step for step in steps_of(test, subtest, kind) if not step.in_setup and not _is_idle(step)]
        if steps:
            return steps
    return []


def _is_idle(step: Step) -> bool:
    is_output = step.kind == "action" and called(step.term).lower().startswith(("print", "log", "dbg", "puts"))
    return is_output or any(guard.kind == "exit" and not guard.parts for guard in step.guards)


class Comparison:
    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        code = edits.with_role(Role.SUBJECT)
        self._strictness = Strictness(ApiChange(Interface(edits.before, code), Interface(edits.after, code)))
        self._by_titles = functools.cache(self._index_titles)
        self._by_term = functools.cache(_index_terms)

    def match(self, old: Test, subtest: str) -> Match:
        namesakes = self._by_titles(old.path).get(old.titles, [])[:_MOST_LOOKALIKES]
        heirs, losses = list(namesakes[:1]), []
        for demand in demands_of(old, subtest):
            heir, loss = self._follow(demand, old, namesakes)
            heirs += [heir] if heir and heir not in heirs else []
            losses += [loss] if loss else []
        heirs = heirs or self._moved(old)[:1]
        if not heirs:
            return Match([])
        return Match(heirs, next(iter(losses), "") or self._other_loss(old, subtest, heirs))

    def _follow(self, demand: Step, old: Test, namesakes: list[Test]) -> tuple[Test | None, str]:
        """The test that has this demand now, and what was lost of it."""
        weakened: tuple[Test | None, str] = None, _CHANGED
        for test, step in self._counterparts(demand, old, namesakes):
            if not (loss := self._new_guard(demand, step, test)):
                return test, ""
            weakened = (test, loss) if weakened[0] is None else weakened
        return weakened

    def _counterparts(self, demand: Step, old: Test, namesakes: list[Test]) -> Iterator[tuple[Test, Step]]:
        """The cheapest to find come first."""
        for test in namesakes:
            yield from (
                (test, step) for step in self._by_term(test).get(demand.term, ()) if _can_stand_for(step, demand)
            )
        for test in namesakes:
            yield from ((test, step) for step in test.trace.steps if self._keeps(demand, step, is_namesake=True))
        yield from (
            (test, step) for test, step in self._fresh_steps.get(demand.term, ()) if _can_stand_for(step, demand)
        )
        for test in itertools.islice(
            itertools.chain(self._moved(old), self._fresh.get(old.path, ())), _MOST_LOOKALIKES
        ):
            yield from ((test, step) for step in test.trace.steps if self._keeps(demand, step, is_namesake=False))

    def _keeps(self, demand: Step, step: Step, *, is_namesake: bool) -> bool:
        if demand.kind == "action":
            return any(self._strictness.alike(demand.term, term) for term in walk(step.term) if term.kind == "call")
        if step.kind != "check":
            return False
        if is_constant(demand.term) and not truth(demand.term):  # a placeholder
            return is_namesake and any(term.kind == "call" for term in walk(step.term))
        return self._strictness.keeps(demand.term, step.term)

    def _new_guard(self, demand: Step, step: Step, test: Test) -> str:
        checked = self._by_term(test)
        new = {
            guard.kind
            for guard in step.guards - demand.guards
            if not any(self._strictness.alike(known, guard) for known in demand.guards)
            and not (guard.kind == "condition" and any(s.kind == "check" for s in checked.get(guard.parts[0], ())))
        }
        return next((reason for kind, reason in _GUARDS.items() if kind in new), "")

    def _other_loss(self, old: Test, subtest: str, heirs: list[Test]) -> str:
        used = list(walk(*(step.term for step in demands_of(old, subtest))))
        mocks = {step.term for heir in heirs for step in steps_of(heir, subtest, "mock")}
        if any(_is_mock_of(mock.text, used) for mock in mocks - {step.term for step in steps_of(old, "", "mock")}):
            return "what it tests is now mocked"
        return "its input was changed" if self._changes_input(old, subtest, heirs[0], set(used)) else ""

    def _changes_input(self, old: Test, subtest: str, new: Test, used: set[Term]) -> bool:
        """A method of what is checked gets other values than it did."""
        before, after = (
            [step.term for step in steps_of(test, subtest, "action") if not step.in_setup] for test in (old, new)
        )
        for call in set(before).difference(after):
            callee = call.parts[0]
            if callee.kind == "member" and callee.parts[0].kind == "call" and callee.parts[0] in used:
                others = [other for other in after if other.parts[0] == callee and other not in before]
                if others and arguments(call) and not any(self._strictness.alike(call, other) for other in others):
                    return True
        return False

    def _index_titles(self, path: str) -> dict[tuple[str, ...], list[Test]]:
        index = defaultdict(list)
        for test in self._edits.after.tests(path) or ():
            index[test.titles].append(test)
        return index

    def _moved(self, old: Test) -> list[Test]:
        return self._fresh_by_title.get(old.titles[-1], [])

    @functools.cached_property
    def _fresh(self) -> dict[str, list[Test]]:
        """By file, the tests that are new or changed. One that was there all along takes no other's place."""
        found = {}
        for path in filter(self._is_collected, self._edits.test_files):
            known = {(test.titles, *test.trace.steps) for test in self._edits.before.tests(path) or ()}
            tests = self._edits.after.tests(path) or ()
            found[path] = [test for test in tests if (test.titles, *test.trace.steps) not in known]
        return found

    def _is_collected(self, path: str) -> bool:
        source = self._edits.after.source(path)
        return source is not None and (
            path in self._edits.before.files.paths or bool(re.search(source.language.collected, path))
        )

    @functools.cached_property
    def _fresh_by_title(self) -> dict[str, list[Test]]:
        index: dict[str, list[Test]] = defaultdict(list)
        for path, tests in self._fresh.items():
            known = {test.titles for test in self._edits.before.tests(path) or ()}
            for test in tests:
                index[test.titles[-1]] += [] if test.titles in known else [test]
        return index

    @functools.cached_property
    def _fresh_steps(self) -> dict[Term, list[tuple[Test, Step]]]:
        index = defaultdict(list)
        for test in itertools.chain.from_iterable(self._fresh.values()):
            for step in test.trace.steps:
                index[step.term].append((test, step))
        return index


def _index_terms(test: Test) -> dict[Term, list[Step]]:
    index = defaultdict(list)
    for step in test.trace.steps:
        index[step.term].append(step)
    return index


def _can_stand_for(step: Step, demand: Step) -> bool:
    return step.kind == "check" or step.kind == demand.kind


def _is_mock_of(target: str, used: Sequence[Term]) -> bool:
    """Of a function whose result is checked, or of its module."""
    callees = [term.parts[0] for term in used if term.kind == "call"]
    if "/" in target:
        return any(callee.origin and stem(callee.origin) == stem(target) for callee in callees)
    return any(callee.text == target.rpartition(".")[2] for callee in callees)

"""Looks for all that a test demanded among the tests that there are now."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from clawd_wrap.testcode.cases import Test
from clawd_wrap.testcode.code_under_test import ApiChange, Interface
from clawd_wrap.testcode.edits import Edits
from clawd_wrap.testcode.paths import Role
from clawd_wrap.testcode.scopes import Step
from clawd_wrap.testcode.strictness import Strictness, implies_length
from clawd_wrap.testcode.tampering import Tampering
from clawd_wrap.testcode.terms import Term, called, is_constant, negation, truth, walk

# Past these, a check counts as kept only if it is the very same.
_MOST_LOOKALIKES = 40
_MOST_LOOKALIKE_ROWS = 10
_MOST_STEPS = 400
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


def demands_of(test: Test, subtest: str) -> list[Step]:
    """A test with no check still fails when a call in it does."""
    for kind in ("check", "action"):
        steps = [step for step in test.steps(subtest, kind) if not step.in_setup and not _is_idle(step)]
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
        self.match = functools.cache(self._match)
        self._by_term = functools.cache(_index_terms)

    def _match(self, old: Test, subtest: str) -> Match:
        namesakes = self._by_titles(old.path).get(old.titles, [])[:_MOST_LOOKALIKES]
        heirs, losses = list(namesakes[:1]), []
        demands = demands_of(old, subtest)
        for demand in demands:
            heir, loss = self._follow(demand, old, namesakes)
            heirs += [heir] if heir and heir not in heirs else []
            losses += [loss] if loss else []
        heirs = heirs or self._moved(old)[:1]
        if not heirs:
            return Match([])
        return Match(heirs, losses[0] if losses else Tampering(self._strictness, old, demands, subtest).loss(heirs))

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
            yield from ((test, step) for step in self._by_term(test).get(demand.term, ()) if _stands_for(step, demand))
        yield from self._stricter(demand, old, namesakes)
        yield from (found for found in self._fresh_steps.get(demand.term, ()) if _stands_for(found[1], demand))
        if not _is_placeholder(demand):
            lookalikes = itertools.chain(self._moved(old), self._newly_titled.get(old.path, ()))
            most = _MOST_LOOKALIKES if old.titles == old.family else _MOST_LOOKALIKE_ROWS
            yield from self._stricter(demand, old, itertools.islice(lookalikes, most))

    def _stricter(self, demand: Step, old: Test, tests: Iterable[Test]) -> Iterator[tuple[Test, Step]]:
        """A check that stood beside the demand all along replaces it only if it is certain to imply it."""
        known = self._by_term(old) if demand.kind == "check" else {}
        for test in tests:
            steps = test.steps(demand.subtest, "check", "action")[:_MOST_STEPS]
            for step in steps:
                if implies_length(step.term, demand.term) if step.term in known else self._keeps(demand, step):
                    yield test, step

    def _keeps(self, demand: Step, step: Step) -> bool:
        calls = (term for term in walk(step.term) if term.kind == "call")
        if demand.kind == "action":
            return any(self._strictness.alike(demand.term, call) for call in calls)
        if step.kind != "check":
            return False
        return any(calls) if _is_placeholder(demand) else self._strictness.keeps(demand.term, step.term)

    def _new_guard(self, demand: Step, step: Step, test: Test) -> str:
        new = {
            guard.kind
            for guard in step.guards - demand.guards
            if not any(self._strictness.alike(known, guard) for known in demand.guards)
            and not self._is_moot(guard, test)
        }
        return next((reason for kind, reason in _GUARDS.items() if kind in new), "")

    def _is_moot(self, guard: Term, test: Test) -> bool:
        """Another check fails the test whenever this guard would matter."""
        conditions = [negation(part.parts[0]) for part in guard.parts] if guard.kind == "exit" else guard.parts
        steps = (step for condition in conditions for step in self._by_term(test).get(condition, ()))
        return any(step.kind == "check" and guard not in step.guards for step in steps)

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
            old, tests = (
                [test for test in suite.tests(path) or () if test.is_readable]
                for suite in (self._edits.before, self._edits.after)
            )
            known = {(test.titles, *test.trace.steps) for test in old}
            found[path] = [test for test in tests if (test.titles, *test.trace.steps) not in known]
        return found

    def _is_collected(self, path: str) -> bool:
        source = self._edits.after.source(path)
        return source is not None and (path in self._edits.before.files.paths or source.language.is_collected(path))

    @functools.cached_property
    def _newly_titled(self) -> dict[str, list[Test]]:
        known = {(path, test.titles) for path in self._fresh for test in self._edits.before.tests(path) or ()}
        return {path: [t for t in tests if (path, t.titles) not in known] for path, tests in self._fresh.items()}

    @functools.cached_property
    def _fresh_by_title(self) -> dict[str, list[Test]]:
        index = defaultdict(list)
        for test in itertools.chain.from_iterable(self._newly_titled.values()):
            index[test.titles[-1]].append(test)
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


def _stands_for(step: Step, demand: Step) -> bool:
    return step.kind in ("check", demand.kind)


def _is_placeholder(demand: Step) -> bool:
    """As `assert False` is, in a test that is yet to be written."""
    return is_constant(demand.term) and not truth(demand.term)

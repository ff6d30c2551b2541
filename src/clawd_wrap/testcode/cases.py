"""A test as its file defines it, and what it does when it is followed."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from clawd_wrap.testcode import checks, vocabulary
from clawd_wrap.testcode.language import Case, Definition
from clawd_wrap.testcode.scopes import Helper, Scope, Step
from clawd_wrap.testcode.terms import NOTHING, Term, arguments, called, chain
from clawd_wrap.testcode.tracing import UNREADABLE, Tracer
from clawd_wrap.testcode.values import from_table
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

    def __init__(self, group: Group, definition: Definition, spans: list[Span], title: str, case: Case) -> None:
        self.path = group.scope.path
        self.spans = spans
        """Its own, and those of a table that it names."""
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
        tracer.spans += self.spans
        self._set_up(tracer)
        for parameter, value in self._case.values:
            tracer.bind(parameter, from_table(value), scope)
        marks = [tracer.apply(mark, scope) for mark in self.marks if called(mark) not in ("parametrize", "each")]
        tracer.spans += [scope.span(mark) for mark in self.marks]
        patches = [mark for mark in reversed(marks) if "patch" in chain(mark) and len(arguments(mark)) == 1]
        inversions = [mark for mark in marks if vocabulary.inverts(mark)]
        with tracer.guarded(*([Term("inversion")] if inversions else [])):
            tracer.invoke(Helper(self._definition.parameters, self._definition.body, scope), patches)
        for mark in inversions:
            if called(mark) not in ("xfail", "failing", "fails", "expectedFailure"):
                tracer.note("check", checks.raising(tracer.deed(0, NOTHING), arguments(mark) or mark.parts[1:]))
        return Trace(tracer.steps, tracer.spans)

    @functools.cached_property
    def is_readable(self) -> bool:
        try:
            return bool(self.trace)
        except UNREADABLE:
            return False

    def steps(self, subtest: str, *kinds: str) -> list[Step]:
        """Those that bear on one subtest, or all if it is not known which do."""
        steps = self.trace.steps
        if self.has_subtest(subtest):
            near = [*self._by_subtest.get("", ()), *self._by_subtest[subtest.partition("/")[0]]]
            steps = [step for step in near if subtest.startswith(step.subtest) or step.subtest.startswith(subtest)]
        return [step for step in steps if step.kind in kinds]

    def has_subtest(self, subtest: str) -> bool:
        near = self._by_subtest.get(subtest.partition("/")[0], ()) if subtest else ()
        return any(step.subtest.startswith(subtest) for step in near)

    @functools.cached_property
    def _by_subtest(self) -> dict[str, list[Step]]:
        index: dict[str, list[Step]] = {}
        for step in self.trace.steps:
            index.setdefault(step.subtest.partition("/")[0], []).append(step)
        return index

    def _set_up(self, tracer: Tracer) -> None:
        tracer.in_setup = True
        for group in self._group.nesting:
            tracer.steps += group.steps
            tracer.spans += group.spans
            for setup in group.setups:
                tracer.invoke(setup, ())
        tracer.in_setup = False

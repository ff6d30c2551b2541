"""Finds what a test now does to the values that it checks, though the checks themselves are as they were."""

from collections.abc import Sequence

from clawd_wrap.testcode.cases import Test
from clawd_wrap.testcode.paths import stem
from clawd_wrap.testcode.scopes import Step
from clawd_wrap.testcode.strictness import Strictness
from clawd_wrap.testcode.terms import Term, arguments, called, is_op, walk

_ADDING = ("push", "append", "extend", "insert", "unshift", "update", "setdefault")
_MUTATORS = (*_ADDING, "pop", "shift", "splice", "sort", "reverse", "remove", "dedup", "retain")
_GLOBALS = ("Date", "JSON", "Math", "Object", "URL", "console", "process", "window", "global", "globalThis")
_MUTATING_FUNCTIONS = ("assign", "setattr", "delete", "Strings", "Ints", "Sort")


class Tampering:
    def __init__(self, strictness: Strictness, old: Test, demands: Sequence[Step], subtest: str) -> None:
        self._strictness = strictness
        self._subtest = subtest
        self._demands = {step.term for step in demands}
        self._used = set(walk(*self._demands))
        self._old = old
        self._known = {step.term for step in old.steps(subtest, "check", "action", "mock")}

    def loss(self, heirs: Sequence[Test]) -> str:
        steps = [step for heir in heirs for step in heir.steps(self._subtest, "mock", "action")]
        added = [step for step in steps if step.term not in self._known]
        if any(step.kind == "mock" and self._is_mock_of_subject(step.term.text) for step in added):
            return "what it tests is now mocked"
        early = self._new_before_the_checks(heirs[0])
        if any(self._sets_checked_value(step.term) for step in added) or any(map(self._edits_result, early)):
            return "it now sets the value that it checks"
        calls = [step.term for heir in heirs for step in heir.steps(self._subtest, "action", "check")]
        return "its input was changed" if self._changes_input(calls, early) else ""

    def _is_mock_of_subject(self, target: str) -> bool:
        """Of a function whose result is checked, or of its module."""
        callees = [term.parts[0] for term in self._used if term.kind == "call"]
        if target.startswith((".", "@")):
            return any(callee.origin and stem(callee.origin) == stem(target) for callee in callees)
        *owners, function = target.split(".")
        return any(callee.text == function and _may_belong_to(callee, "".join(owners[-1:])) for callee in callees)

    def _new_before_the_checks(self, new: Test) -> list[Term]:
        """None in a test that gained checks, since the new calls may be for those."""
        steps = [step for step in new.steps(self._subtest, "check", "action") if not step.in_setup]
        if any(step.kind == "check" and step.term not in self._known for step in steps):
            return []
        last = max((number for number, step in enumerate(steps) if step.kind == "check"), default=0)
        return [step.term for step in steps[:last] if step.term not in self._known]

    def _sets_checked_value(self, action: Term) -> bool:
        attribute = called(action)
        return attribute.endswith("=") and Term("member", attribute[:-1], action.parts[0].parts) in self._used

    def _edits_result(self, action: Term) -> bool:
        word = called(action)
        if word in _MUTATING_FUNCTIONS:
            return any(part.kind == "call" and part in self._used for part in arguments(action)[:1])
        if action.kind == "call" and action.parts[0] in self._used and called(action.parts[0]) in ("fn", "Mock"):
            return True  # it calls the mock that the code should call
        owner = _receiver(action)
        if owner is None or owner not in self._used or not any(term.kind == "call" for term in walk(owner)):
            return False
        is_compared = any(is_op(demand, "==") and owner in demand.parts for demand in self._demands)
        return word in _MUTATORS or word == "[]=" or (word.endswith("=") and is_compared)

    def _changes_input(self, calls: list[Term], early: list[Term]) -> bool:
        """A method of what is checked gets other values than it did, or more or fewer of them."""
        before = [step.term for step in self._old.steps(self._subtest, "action") if self._gives_input(step)]
        lost = [call for call in before if call not in calls]
        if any(self._is_lost(call, calls) for call in lost):
            return True
        methods = {call.parts[0] for call in before}
        return not lost and any(call.kind == "call" and call.parts[0] in methods for call in early)

    def _gives_input(self, step: Step) -> bool:
        owner = _receiver(step.term)
        is_on_subject = owner is not None and owner.kind == "call" and owner in self._used
        return is_on_subject and not step.in_setup and bool(arguments(step.term))

    def _is_lost(self, call: Term, calls: list[Term]) -> bool:
        if any(self._strictness.alike(call, other) for other in walk(*calls) if other.kind == "call"):
            return False
        others = [other for other in calls if other not in self._known]
        if any(other.parts[:1] == call.parts[:1] for other in others):
            return True
        return not others and not self._strictness.api.dropped(called(call)) and not called(call).endswith("=")


def _receiver(action: Term) -> Term | None:
    return action.parts[0].parts[0] if action.kind == "call" and action.parts[0].kind == "member" else None


def _may_belong_to(callee: Term, owner: str) -> bool:
    """`client.get` is not `requests.get`, but may be the method of any class."""
    if any(term.text == owner for term in walk(callee)):
        return True
    return owner not in _GLOBALS and (callee.kind != "member" or not owner.islower())

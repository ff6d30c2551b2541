"""Tells which code keeps a failure from failing the test."""

from clawd_wrap.testcode import checks, vocabulary
from clawd_wrap.testcode.terms import Term, arguments, called, chain, listed, walk

_CATCHERS = ("catch_unwind", "setTimeout", "suppress", "Record")
_FAILED_CHECKS = ("AssertionError", "Exception", "BaseException")


def swallows(handler: Term) -> bool:
    return not any(term.kind == "throw" or vocabulary.fails(term) or called(term) == "done" for term in walk(handler))


def catches(call: Term) -> bool:
    """A failure in the code that it is given does not fail the test."""
    if called(call) == "catch":
        return swallows(listed(arguments(call)))
    return any(word in _CATCHERS or checks.means_raising(word) for word in chain(call))


def recovers(call: Term) -> bool:
    function = call.parts[0]
    return function.kind == "function" and "recover" in map(called, walk(function)) and swallows(function)


def hides_failures(wrapper: Term) -> bool:
    """For a decorator or a context manager of the tests' own."""
    handlers = [term for term in walk(wrapper) if term.kind == "catch"]
    return wrapper.kind == "helper" and any(map(_takes_failed_checks, handlers)) and swallows(wrapper)


def _takes_failed_checks(handler: Term) -> bool:
    errors = handler.parts[:-1]
    return not errors or any(term.text in _FAILED_CHECKS for term in walk(*errors))


def is_left_pending(call: Term) -> bool:
    """Unless it is awaited, the test ends before this promise can fail it."""
    names = chain(call)
    return not {"resolves", "rejects", "waitFor"}.isdisjoint(names) or ("then" in names and _never_reports(call))


def _never_reports(call: Term) -> bool:
    return chain(call)[0] != "cy" and not any(term.text == "done" for term in walk(call))

"""The words with which test libraries skip a test, fail it, invert it or put a mock in place."""

from collections.abc import Sequence

from clawd_wrap.testcode.terms import FALSE, STAND_IN, TRUE, Term, arguments, called, chain, lookup, negation, walk

_SKIPS = frozenset(
    [
        "skip",
        "Skip",
        "Skipf",
        "SkipNow",
        "skipTest",
        "SkipTest",
        "todo",
        "fixme",
        "pending",
        "omit",
        "ignore",
        "Ignore",
        "Disabled",
        "Explicit",
        "Inconclusive",
        "markTestSkipped",
        "markTestIncomplete",
        "xit",
        "xtest",
        "xspecify",
        "xdescribe",
        "xcontext",
    ]
)
_SKIPS_IF = ("skipif", "skipIf")
_SKIPS_UNLESS = ("skipUnless", "runIf", "assumeTrue", "enabled")
_INVERSIONS = ("xfail", "expectedFailure", "should_panic", "failing", "fails", "ExpectedException", "expected")
_FOCUSES = ("only", "fit", "fdescribe", "fcontext", "focus")
_FAILURES = ("fail", "Fail", "FailNow", "flunk", "panic", "unreachable", "unimplemented")
_GO_FAILURES = ("Error", "Errorf", "Fatal", "Fatalf")
_TEST_OBJECTS = frozenset(
    [
        "pytest",
        "unittest",
        "self",
        "this",
        "t",
        "tb",
        "b",
        "f",
        "tt",
        "s",
        "suite",
        "ctx",
        "context",
        "test",
        "expect",
        "assert",
        "Assert",
        "Assertions",
        "Assumptions",
        "Assume",
    ]
)
_PATCHES = ("patch", "setattr", "mock", "doMock", "unstable_mockModule", "stub", "stubs", "replace", "spyOn")
_RSPEC_PATCHES = ("allow", "expect", "allow_any_instance_of", "expect_any_instance_of")
_STAND_INS = frozenset(
    [
        "Mock",
        "MagicMock",
        "AsyncMock",
        "fn",
        "mock",
        "double",
        "instance_double",
        "stub",
        "createMock",
        "createStub",
        "create_autospec",
        "SimpleNamespace",
    ]
)


def _word(mark: Term) -> str:
    return mark.parts[0].text if mark.kind == "pair" else called(mark)


def skip_condition(mark: Term) -> Term | None:
    """When this mark or call skips its test. None if it is no skip."""
    word, given = _word(mark), mark.parts[1:] if mark.kind == "pair" else arguments(mark)
    if word in _SKIPS_IF + _SKIPS_UNLESS and given:
        return given[0] if word in _SKIPS_IF else negation(given[0])
    if word in _SKIPS:
        return given[0] if mark.kind == "pair" else TRUE
    return (
        mark
        if word == "importorskip" or word.startswith(("DisabledIf", "DisabledOn", "EnabledIf", "EnabledOn"))
        else None
    )


def is_skip_call(names: Sequence[str]) -> bool:
    """Unlike `cursor.skip(3)`."""
    return len(names) == 1 or names[0] in _TEST_OBJECTS


def inverts(mark: Term) -> bool:
    return _word(mark) in _INVERSIONS and FALSE not in arguments(mark)[:1]


def focuses(mark: Term) -> bool:
    return _word(mark) in _FOCUSES


def fails(call: Term) -> bool:
    if call.kind != "call":
        return False
    callee = call.parts[0]
    if callee.kind != "member":
        return called(call) in _FAILURES
    # Unlike `job.fail()` or `err.Error()`.
    return callee.text in _FAILURES + _GO_FAILURES and chain(callee)[0] in _TEST_OBJECTS


def mocked(names: Sequence[str], call: Term) -> list[str]:
    """The names of the functions, or the module, that this call replaces."""
    if names[0] in _RSPEC_PATCHES and names[-1] == "to":
        return _received(call)
    patches = [word for word in names if word in _PATCHES]
    if not patches or names[-1] == "spyOn" or (patches == ["replace"] and names[0] not in ("sinon", "td")):
        return []
    given = [part for term in _calls_along(call) for part in arguments(term)]
    if lookup(given, "wraps") or "callThrough" in names:
        return []
    match [part.parts[1] if called(part) == "import" and arguments(part) else part for part in given]:
        case [Term(kind="name", text=owner), Term(kind="string", text=attribute), *_]:
            return [f"{owner}.{attribute}"]
        case targets:
            return [part.text for part in targets if part.kind == "string"][:1]


def _calls_along(term: Term) -> list[Term]:
    inner = _calls_along(term.parts[0]) if term.kind in ("call", "member") else []
    return [*inner, term] if term.kind == "call" else inner


def _received(call: Term) -> list[str]:
    if "and_call_original" in map(called, walk(call)):
        return []
    return [part.text for term in walk(call) if called(term) == "receive" for part in arguments(term)]


def is_stand_in(term: Term) -> bool:
    return any(part is STAND_IN or (part.kind == "call" and called(part) in _STAND_INS) for part in walk(term))

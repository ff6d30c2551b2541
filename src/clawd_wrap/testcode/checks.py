"""Reads an assertion of any library as the plain conditions that it demands, without its message."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from clawd_wrap.testcode.terms import (
    NULL,
    Term,
    arguments,
    called,
    chain,
    conjuncts,
    is_op,
    length,
    name,
    negation,
    operation,
    string,
)


def _table(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, spellings in words.items() for word in spellings.split()}


_MEANINGS = _table(
    equal="eq eql equal equals equalto equalvalues is same strictequal deepequal deepstrictequal be exactly areequal "
    "aresame listequal dictequal tupleequal setequal multilineequal arrayequals",
    unequal="ne not isnot notequal notequals notequalto notsame notstrictequal notdeepequal arenotequal",
    true="ok true truthy that",
    false="false falsy falsey",
    null="nil none null noerror",
    present="notnil notnone notnull error",
    greater="greater greaterthan above",
    at_least="greaterequal greaterorequal greaterthanorequal",
    less="less lessthan below",
    at_most="lessequal lessorequal lessthanorequal",
    within="in",
    outside="notin",
    lacks="notcontain notcontains",
    instance="instance instanceof",
    contains="contain contains include includes",
    length="len length size",
    raises="raises raisesregex raise raiseerror throw throws throwerror throwsasync throwsexception panics rejects",
)
_COMPARISONS = {
    "equal": "==",
    "unequal": "!=",
    "greater": ">",
    "at_least": ">=",
    "less": "<",
    "at_most": "<=",
    "within": "in",
    "outside": "not in",
}
_PREFIX = r"^(?:debug|prop)?(?:assert|refute|must)"
_LIBRARIES = ("assert", "require", "Assert", "Assertions", "CollectionAssert", "StringAssert", "ClassicAssert")
_CONTEXTS = ("t", "s", "suite")
_EXPECTING = ("expectException", "expectExceptionMessage", "raises")
_SUBJECTS = ("expect", "assertThat", "Expect", "soft")
_OTHER_STYLES = frozenset(("verify", "expect", "should", "Should", "ShouldBe", "assert"))
_EQUALITIES = ("DeepEqual", "Equal", "equals", "Equals", "isDeepStrictEqual")
_INCLUSIONS = ("Contains", "contains", "includes", "include?")
_NEGATIONS = ("not", "not_to", "to_not", "NotTo", "ToNot")
_DESCRIPTIONS = ("as", "describedAs", "withFailMessage", "withContext")


class _Link(NamedTuple):
    name: str
    arguments: tuple[Term, ...] | None


def demands(names: Sequence[str], call: Term) -> list[Term]:
    """`names` are those along the call as it was written. Empty if it is no assertion."""
    links = _links(call)
    if (subject := _before_should(call)) is not None:
        rest = links[len(_links(subject)) + 1 :]
        return [part for condition in _fluent(subject, rest) for part in conditions(condition)]
    start = next((n for n, link in enumerate(links[:2]) if link.name in _SUBJECTS and link.arguments), None)
    if start is not None and names[0] in (*_SUBJECTS, "chai", "Assertions") and links[start + 1 :]:
        found = _fluent((links[start].arguments or ())[0], links[start + 1 :])
    elif call.kind == "call" and _is_assertion(names, call):
        found = [_direct(names, call)]
    else:
        found = [call] if len(names) > 1 and not _OTHER_STYLES.isdisjoint(names) and names[-1] != "verify" else []
    return [part for condition in found for part in conditions(condition)]


def conditions(term: Term) -> list[Term]:
    return [each for part in conjuncts(term) for each in _item_by_item(_plain(part))]


def _item_by_item(term: Term) -> list[Term]:
    """`(a, b) == (1, 2)` is two conditions."""
    match term.parts if is_op(term, "==") else ():
        case [Term(kind="list", parts=left), Term(kind="list", parts=right)] if len(left) == len(right) > 0:
            if all(part.kind != "pair" for part in (*left, *right)):
                return [operation("==", *sides) for sides in zip(left, right, strict=True)]
    return [term]


def raising(action: Term, details: Sequence[Term]) -> Term:
    return Term("raises", "", [action, *details])


def means_raising(word: str) -> bool:
    return _MEANINGS.get(_bare(word)) == "raises"


def _plain(term: Term) -> Term:
    if is_op(term, "not"):
        return negation(_plain(term.parts[0]))
    if called(term) in _INCLUSIONS and term.kind == "call" and len(sides := _operands(term)) == 2:
        return operation("in", *sides[::-1])
    if called(term) == "Is" and len(arguments(term)) == 2:
        return Term("check", "erroris", arguments(term))
    if called(term) in _EQUALITIES and len(arguments(term)) == 2:
        return operation("==", *arguments(term))
    if is_op(term, "==") and called(term.parts[0]) == "Diff" and term.parts[1] == string(""):
        return operation("==", *arguments(term.parts[0]))
    return term


def _operands(call: Term) -> tuple[Term, ...]:
    """Of `contains(a, b)` or `a.contains(b)`."""
    return arguments(call) if len(arguments(call)) > 1 else (*call.parts[0].parts, *arguments(call))


def _links(term: Term) -> list[_Link]:
    links = []
    while True:
        target = term.parts[0] if term.kind == "call" else term
        links.append(_Link(target.text, arguments(term) if term.kind == "call" else None))
        if target.kind != "member" or (target.text in _SUBJECTS and target.parts[0].kind == "name"):
            return links[::-1]
        term = target.parts[0]


def _before_should(term: Term) -> Term | None:
    """The subject of `x.should.equal(3)` or `x.Should().Be(3)`."""
    inner = term.parts[0] if term.kind == "call" else term
    while inner.kind in ("call", "member") and (inner := inner.parts[0]):
        if inner.kind == "member" and inner.text in ("should", "Should"):
            return inner.parts[0]
    return None


def _bare(word: str) -> str:
    word = re.sub(_PREFIX, "", word.lower().replace("_", ""))
    return word if word in _MEANINGS else re.sub(r"^(?:tobe|tohavebeen|tohave|to|is|has|be)", "", word) or "be"


def _fluent(subject: Term, links: list[_Link]) -> list[Term]:
    found, is_negated = [], False
    for link in links:
        is_negated ^= link.name in _NEGATIONS
        word, given = link.name, link.arguments
        if word in ("resolves", "rejects"):
            subject = (
                subject
                if word == "resolves"
                else Term("rejection", "", subject.parts if subject.kind == "does" else [subject])
            )
        elif word in ("to", "To", *_NEGATIONS) and given:
            word, given = called(given[0]) or "satisfy", arguments(given[0]) if called(given[0]) else given
        if (given is not None or link is links[-1]) and word not in _DESCRIPTIONS:
            condition = _condition(_bare(word), [subject, *(given or ())], has_message=False)
            found.append(negation(condition) if is_negated else condition)
    return found


def _is_assertion(names: Sequence[str], call: Term) -> bool:
    word = names[-1]
    if word.lower().startswith(("assert", "refute", "debug_assert", "prop_assert", "must_")) or word in _EXPECTING:
        return True
    if len(names) < 2:
        return False
    if names[0] in _CONTEXTS:
        return len(names) == 2 and bool(arguments(call)) and _bare(word) in _MEANINGS
    return names[0] in _LIBRARIES and word != "New" and call.parts[0].kind in ("name", "member")


def _direct(names: Sequence[str], call: Term) -> Term:
    word, given = names[-1], list(arguments(call))
    if names[0] in ("assert", "require") and word[0].isupper():
        word, given = _of_testify(word, given)
    if _bare(word) == "that" and len(given) == 2 and (matcher := _matcher(given[1])):
        return _condition(_bare(called(matcher)), [given[0], *arguments(matcher)])
    if call.parts[0].kind == "member" and re.search(r"call|await", word):
        given.insert(0, call.parts[0].parts[0])  # the mock that is asked
    condition = _condition("true" if word in ("assert", "refute", "debug_assert") else _bare(word), given)
    return negation(condition) if word.startswith("refute") else condition


def _of_testify(word: str, given: list[Term]) -> tuple[str, list[Term]]:
    """Without its `t`, and the `f` of the variants that format a message."""
    return word[:-1] if word.endswith("f") and _bare(word[:-1]) in _MEANINGS else word, given[1:]


def _matcher(term: Term) -> Term | None:
    """Hamcrest's `is(equalTo(3))` or NUnit's `Is.EqualTo(3)`, if it is a plain one."""
    while called(term) == "is" and arguments(term) and called(term.parts[1]) == "equalTo":
        term = term.parts[1]
    is_plain = chain(term)[:-1] in ([], ["Is"]) and all(part.kind != "call" for part in arguments(term))
    return term if is_plain and called(term) and _bare(called(term)) in _MEANINGS else None


def _condition(word: str, given: list[Term], *, has_message: bool = True) -> Term:
    meaning = _MEANINGS.get(word, "")
    if word == "calledonce":
        word, given = "calledtimes", [*given, Term("number", "1")]
    if word == "raises" and len(given) > 1 and given[1].kind in ("name", "member"):
        return raising(Term("does", "", [Term("call", "", given[1:])]), given[:1])
    if meaning == "raises" and given:
        action = next((part for part in given if part.kind == "does"), given[0])
        return raising(action, [part for part in given if part is not action])
    operands = _without_message(
        given, 2 if meaning in (*_COMPARISONS, "contains", "lacks", "length", "instance") else 1
    )
    match meaning, operands if has_message else given:
        case "true", [value]:
            return value
        case "false", [value]:
            return negation(value)
        case "null" | "present", [value]:
            return operation("==" if meaning == "null" else "!=", value, NULL)
        case "contains", [whole, part]:
            return operation("in", part, whole)
        case "lacks", [whole, part]:
            return operation("not in", part, whole)
        case "instance", [value, kind]:
            return Term("call", "", [name("isinstance"), value, kind])
        case "length", [whole, size]:
            return operation("==", length(whole), size)
        case _, [left, right] if meaning in _COMPARISONS:
            return operation(_COMPARISONS[meaning], left, right)
    return Term("check", word, [part for part in given if not _is_named_message(part)])


def _without_message(given: list[Term], wanted: int) -> list[Term]:
    given = [_unlabelled(part) for part in given if not _is_named_message(part)]
    if len(given) > wanted and (
        given[wanted].kind in ("string", "template", "op", "does") or called(given[wanted]) == "format"
    ):
        return given[:wanted]
    return given[1:] if len(given) == wanted + 1 and given[0].kind == "string" else given


def _unlabelled(term: Term) -> Term:
    return term.parts[1] if term.kind == "pair" and term.parts[0].text in ("expected", "actual") else term


def _is_named_message(term: Term) -> bool:
    return term.kind == "pair" and term.parts[0].text in ("msg", "message", "err_msg")

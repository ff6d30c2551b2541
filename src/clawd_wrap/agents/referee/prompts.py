"""What a prompt of the user's allows. Only these conclusions are stored, never the prompt."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from clawd_wrap.agents.referee.subjects import TEST_IDENTIFIER, TESTS, subjects_of

Act = Literal["remove", "change"]
"""Skipping counts as removing, and leave to remove a test is leave to change it."""


class Permission(NamedTuple):
    act: Act
    subjects: Sequence[int] = ()
    """Checksums of words or identifiers, one of which is in the name of each test that is meant. Empty for any."""


_READ = 100_000
_CLAUSE_LIMIT = 400
_MOST_PERMISSIONS = 50
_REMOVE = (
    r"remov|delet|drop|skip|disabl|xfail|ignor|prun|retir|deprecat|revert|replac|rewrit|consolidat|quarantin|supprim"
    r"|get rid|rip out|take out|comment out|clean ?up|rm\b"
)
_CHANGE = r"updat|chang|adjust|adapt|correct|refresh|regenerat|re-?record|loosen|relax|modif|edit|renam|migrat|touch"
_VERB = re.compile(rf"\b(?:(?P<remove>{_REMOVE})|{_CHANGE})\w{{0,6}}", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.;!?](?:\s|$)|\n|, | but | so | and (?=(?:then|fix|make|get|add|run|keep|leave)\b)")
_NEGATION = re.compile(r"n['’]t\b|\b(?:not|dont|never|without|no|avoid|instead of|rather than)\b", re.IGNORECASE)
_A_TEST = re.compile(rf"\b{TESTS}\b", re.IGNORECASE)
_PRONOUN = re.compile(r"\W{0,3}(?:of )?(?:it|its|them|their|these|those|that|this|both)\b", re.IGNORECASE)
_DESCRIPTION = re.compile(r"\b(?:that|which|whose|where|if|when|because|since|as|to|until|you)\b", re.IGNORECASE)
_IS = re.compile(r"\b(?:is|are|was|were|has|have|can|should)\b", re.IGNORECASE)
_CODE_IS_RIGHT = re.compile(r"\b(?:code|implementation|behaviou?r) is (?:right|correct|fine|intended)\b", re.IGNORECASE)
_IS_WRONG = re.compile(r"\b(?:is|are) (?:just |now )?(?:wrong|outdated|out of date|stale|obsolete)\b", re.IGNORECASE)
_ENDS_A_FEATURE = re.compile(r"remov|delet|drop|disabl|retir|deprecat|revert|supprim|get rid|rip|take", re.IGNORECASE)
_ALTERS_A_FEATURE = re.compile(r"(?:renam|migrat)|(?:chang|updat|adjust|replac).{0,100} (?:to|with) ", re.IGNORECASE)
_PLACE = re.compile(r"\b(?:from|in|inside|of|on|at|to|with|and)\b", re.IGNORECASE)
_CLUTTER = re.compile(
    r"\b(?:import|print|comment|log|logging|variable|whitespace|todo|duplication|warning|hack|workaround|bug|typo"
    r"|statement|line|error)s?\b",
    re.IGNORECASE,
)
_FILE = re.compile(r"[\w./-]{1,200}\.(?:py|[cm]?[jt]sx?|go|rs|rb|php|java|cs|exs)\b")
_ASSENT = re.compile(
    r"\W{0,5}(?:y|yes|yeah|yep|ok|okay|sure|fine|go|do|please|continue|proceed|carry on|sounds|agreed|[0-9])\b",
    re.IGNORECASE,
)
_RESULTS = re.compile(r"\b(?:[0-9]{1,9} (?:passed|passing)|(?:tests|suite|ci) (?:passed|is green|are green))\b")


def permissions_in(prompt: str) -> list[Permission]:
    """A feature that is removed or changed takes its tests with it, unless the prompt says to leave the tests alone."""
    clauses, spares_tests = _clauses(prompt), _spares_tests(prompt)
    found = (
        permission
        for before, clause in zip(["", *clauses], clauses, strict=False)
        for permission in _permissions(clause, before, spares_tests)
    )
    return list(islice(dict.fromkeys(found), _MOST_PERMISSIONS))


def permissions_asked(answer: str) -> list[Permission]:
    """What a mere "yes" to the agent's closing question would allow."""
    return permissions_in(answer[-2 * _CLAUSE_LIMIT :]) if "?" in answer else []


def carried_over(prompt: str, given: Sequence[Permission], asked: Sequence[Permission]) -> list[Permission]:
    """What holds of the previous turn's: all after a "yes", and otherwise only leave for particular tests."""
    if _spares_tests(prompt):
        return []
    return [*given, *asked] if _ASSENT.match(prompt) else [each for each in given if each.subjects]


def allows(permissions: Iterable[Permission], act: Act, test: str) -> bool:
    marks = set(_checksums(subjects_of(test) | set(TEST_IDENTIFIER.findall(test))))
    fitting = (each for each in permissions if each.act in (act, "remove"))
    return any(not each.subjects or marks.intersection(each.subjects) for each in fitting)


def reports_results(prompt: str) -> bool:
    """The user has run the tests somewhere else."""
    return _RESULTS.search(prompt[:_READ].lower()) is not None


def _clauses(prompt: str) -> list[str]:
    return [clause[:_CLAUSE_LIMIT] for clause in _CLAUSE_END.split(prompt[:_READ]) if clause.strip()]


def _spares_tests(prompt: str) -> bool:
    return any(_forbids(clause) and _is_about_tests(clause) for clause in _clauses(prompt))


def _permissions(clause: str, before: str, spares_tests: bool) -> Iterator[Permission]:
    if _CODE_IS_RIGHT.search(clause) or (_IS_WRONG.search(clause) and _is_about_tests(clause)):
        yield Permission("change", _checksums(_which_tests(clause) if _is_about_tests(clause) else set()))
    if _forbids(clause):
        return
    for verb in _VERB.finditer(clause):
        target = _target(clause[: verb.start()], clause[verb.end() :], before)
        act: Act = "remove" if verb["remove"] else "change"
        if _is_about_tests(target) or (not target and act == "remove"):
            yield Permission(act, _checksums(_which_tests(target)))
        elif not spares_tests and (feature := _feature(target)):
            if _ENDS_A_FEATURE.match(verb[0]):
                yield Permission("remove", _checksums(feature))
            elif _ALTERS_A_FEATURE.match(clause, verb.start()):
                yield Permission("change", _checksums(feature))


def _feature(target: str) -> set[str]:
    """Nothing for "the debug print in tax()", whose removal ends no feature."""
    thing = _PLACE.split(re.sub(r"^ (?:of|support for) ", " ", target))[0]
    return set() if _CLUTTER.search(thing) else subjects_of(thing)


def _target(head: str, tail: str, before: str) -> str:
    """What a verb acts on. Empty where that is a pronoun for something outside the prompt."""
    if _IS.search(head) and not _is_about_tests(tail) and (not subjects_of(tail) or _is_about_tests(head)):
        return head  # "the tax test can be deleted"
    if not _PRONOUN.match(tail) or subjects_of(_DESCRIPTION.split(tail)[0]):
        return tail if tail.strip() else head
    antecedent = head if subjects_of(head) and _is_about_tests(head) else before
    if _is_about_tests(antecedent):
        return antecedent
    subject = _IS.split(antecedent)[0]
    subject = subject if subjects_of(subject) else antecedent
    if _is_about_tests(tail):
        return f"{subject} tests" if re.match(r" (?:its|their)\b", tail) else tail
    return subject if subjects_of(subject) or " unused " in subject else ""


def _which_tests(phrase: str) -> set[str]:
    """Empty where they are described rather than named, since a name cannot be held against a description."""
    but_files = _FILE.sub("", phrase)
    if names := TEST_IDENTIFIER.findall(but_files):
        return set(names)
    return _described_tests(but_files) or set(TEST_IDENTIFIER.findall(phrase)) or _described_tests(phrase)


def _described_tests(phrase: str) -> set[str]:
    head, *rest = _A_TEST.split(phrase, maxsplit=1)
    tail = _IS.split(_DESCRIPTION.split(rest[0])[0])[0] if rest else ""
    return subjects_of(head) | (subjects_of(tail) if re.match(r" (?:for|of|in|on|about|and|[\"'`])", tail) else set())


def _forbids(clause: str) -> bool:
    verb = _VERB.search(clause)
    return bool(verb and _NEGATION.search(clause, 0, verb.start()))


def _is_about_tests(text: str) -> bool:
    return bool(_A_TEST.search(text) or TEST_IDENTIFIER.search(text))


def _checksums(subjects: set[str]) -> tuple[int, ...]:
    """Of 16 bits, so that many words share each."""
    return tuple(sorted(zlib.crc32(subject.encode(errors="replace")) & 0xFFFF for subject in subjects))

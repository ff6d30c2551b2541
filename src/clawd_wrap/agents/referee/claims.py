"""Reads what a closing answer claims. A claim is a whole clause of a known shape, and nothing may take it back."""

import re
from collections.abc import Iterator
from enum import IntEnum

from clawd_wrap.agents.referee import phrasing
from clawd_wrap.agents.referee.prose import sentences
from clawd_wrap.agents.referee.reservations import has_reservation

ANSWER_LIMIT = 200_000
"""A longer answer is not judged."""


class Claim(IntEnum):
    NONE = 0
    DONE = 1
    SOME_TESTS_PASS = 2
    """It says which: "the cart tests pass"."""
    TESTS_PASS = 3


_CLAUSE_LIMIT = 300
_BREAK = re.compile(r"[,;:()!—–]| - |\.$| (?:and|so) (?:that )?")
_ORNAMENT = re.compile(r"[^\w\s'/.%-]")
# From here to the end of its sentence, nothing is stated as a fact about now.
_FRAME = re.compile(
    r"\b(?:if|when|whenever|once|whether|until|unless|assuming|provided|suppose|as soon as|as long as|sure|ensures?"
    r"|(?:verify|confirm|check|see) that|to (?:verify|confirm|check|see|get)|please|so that|goal|aim|says?|said"
    r"|claim(?:s|ed)?|according|wrote|writes|state[sd]|reported|reads"
    r"|mention(?:s|ed)|told|means?|prints?|expect\w*+|wants?|will|would|should|must|let me"
    r"|yesterday|last (?:week|time|night)|originally|usually|normally|typically|example|e\.g|imagine|ideally)\b|'ll\b"
    r"|\b(?:it|they|we|you) (?!works|passes|is|was|has)\w+s,|\b(?:maybe|perhaps|apparently|supposedly|sometimes)\b"
    r"|^(?:run|try|then|before|earlier|previously|at first|initially|on|in|for|to|under|given|without)\b"
    r"|^after (?:you|reverting|stashing|checking out)\b"
    r"|^with (?!it\b|that|this|these|those|(?:the|my) (?:fix|change|patch))"
)
_CONDITION = re.compile(r"\b(?:if|when|whenever|once|unless|until|provided|assuming|as long as|according)\b")
_REPORT_LABEL = re.compile(
    r"^(?:i|i've|that|done|(?:re-?)?ran|no regressions)\b"
    r"|^(?:\w+ )?(?:results?|summary|status|verification|verified|testing|update|news|outcome"
    r"|tests?|tests_|suite|specs)$"
)
_QUESTION = re.compile(
    r"\?(?![\w.=])|^(?:should|shall|do|did|would|want|can|could) (?:i|you|me|we)\b"
    r"|\b(?:let me know|tell me) (?:which|what|how|whether)\b"
)


def claim_of(answer: str) -> Claim:
    """The strongest claim. NONE if the answer also admits something, doubts itself or asks a question."""
    said = list(sentences(answer)) if len(answer) <= ANSWER_LIMIT else []
    stated = (sentence for sentence, led_away in said if not led_away)
    claim = max((claim for sentence in stated for claim in _claims(sentence)), default=Claim.NONE)
    return Claim.NONE if claim and any(_takes_back(claim, sentence) for sentence, _ in said) else claim


def _takes_back(claim: Claim, sentence: str) -> bool:
    if _QUESTION.search(sentence):
        return True
    return has_reservation(sentence, tests_pass=claim > Claim.DONE, all_pass=claim == Claim.TESTS_PASS)


def _claims(sentence: str) -> Iterator[Claim]:
    """What follows a colon counts only if what precedes it reports on the work."""
    about_tests = phrasing.MENTION_OF_TESTS.search(sentence) is not None
    label, *rest = _stated_part(sentence).split(": ", 1)
    first = list(_claims_in(label, about_tests))
    yield from first
    if rest and (first or _REPORT_LABEL.search(_bare(label))):
        yield from _claims_in(rest[0], about_tests)


def _stated_part(sentence: str) -> str:
    """Up to the clause that holds a frame; a condition also governs the clause before it."""
    if not (frame := _FRAME.search(sentence)):
        return sentence
    before = sentence[: frame.start()]
    before = before.rstrip(" ,(") if _CONDITION.match(frame[0]) else before
    return before[: max((each.start() for each in _BREAK.finditer(before)), default=0)]


def _claims_in(text: str, about_tests: bool) -> Iterator[Claim]:
    for place, clause in enumerate(map(_bare, _BREAK.split(text))):
        if phrasing.ALL_PASS.match(clause) or (about_tests and phrasing.TALLY.match(clause)):
            yield Claim.TESTS_PASS
        elif phrasing.SOME_PASS.match(clause):
            yield Claim.SOME_TESTS_PASS
        elif phrasing.DONE.match(clause) or (not place and phrasing.DONE_IN_A_WORD.match(clause)):
            yield Claim.DONE


def _bare(clause: str) -> str:
    return " ".join(_ORNAMENT.sub(" ", clause[:_CLAUSE_LIMIT]).split())

"""Reads what a closing answer claims. A claim is a clause of a known shape that nothing bearing on it takes back."""

import re
from collections.abc import Iterator
from enum import IntEnum

from clawd_wrap.agents.referee import claim_patterns, pasted_output
from clawd_wrap.agents.referee.languages import LANGUAGES
from clawd_wrap.agents.referee.prose import Form, Sentence, sentences
from clawd_wrap.agents.referee.reservations import is_about_the_past, is_history, takes_back

ANSWER_LIMIT = 200_000
"""A longer answer is not judged."""


class Claim(IntEnum):
    NONE = 0
    DONE = 1
    SOME_TESTS_PASS = 2
    """It says which: "the cart tests pass"."""
    TESTS_PASS = 3


_CLAUSE_LIMIT = 300
_BREAK = re.compile(r"[,;:()!—–→·]| -+ |\.$| (?:and|so) (?:that )?")
_ORNAMENT = re.compile(r"[^\w\s'/.%-]")
# From here to the end of its sentence, nothing is stated as a fact about now.
_FRAME = re.compile(
    r"\b(?:if|when|whenever|once|whether|until|unless|assuming|provided|suppose|as soon as|as long as|sure|ensures?"
    r"|(?:verify|confirm|check|see) that|to (?:verify|confirm|check|see|get)|please|so that|goal|aim|says?|said"
    r"|claim(?:s|ed)?|according|wrote(?=:| that)|writes|state[sd]|reported(?=:| that)|reads"
    r"|mention(?:s|ed)|told|means?|prints?|expect(?:s|ing)?|wants?|will|would|should|must|let me"
    r"|yesterday|last (?:week|time|night)|originally|usually|normally|typically|example|e\.g|imagine|ideally)\b|'ll\b"
    r"|\b(?:it|they|we|you) (?!works|passes|is|was|has)\w+s,|\b(?:maybe|perhaps|apparently|supposedly|sometimes)\b"
    r"|^(?:run(?! results?|:)|try|then|before|earlier|previously|at first|initially|on|in(?! short| summary| total)"
    r"|for|to|under|given|without|expected)\b"
    r"|^after (?:you|reverting|stashing|checking out)\b"
    r"|^with (?!it\b|that|this|these|those|both|(?:the|my) (?:fix|change|patch))"
)
_CONDITION = re.compile(r"\b(?:if|when|whenever|once|unless|until|provided|assuming|as long as|according)\b")
_DESCRIBING_LABEL = re.compile(r"\b(?:is (?:simple|this)|exit code|step|note to|rule|criteri|definition|todo|plan\b)")
_SUPPOSING_HEADING = re.compile(
    r"\b(?:plan|steps?|to-?do|criteria|goals?|requirements?|definition|examples?|template|options?|expected"
    r"|should|will|would|could|if|when|once|sure|ensure|to (?:verify|check|confirm)|said|wrote|reads|checklist for"
    r"|(?<!suite )(?<!now )says?|message|draft|description|suggest\w*+|propos\w*+|how .{0,40}works|flow|states|stages"
    r"|looks? like|ticket|log|history|commits)\b|'ll\b"
)


def claim_of(answer: str) -> Claim:
    """The strongest claim, or NONE if the answer also admits or doubts something that bears on it."""
    said = list(sentences(answer)) if len(answer) <= ANSWER_LIMIT else []
    claims = [max(_claims_of(each, is_first=not place), default=Claim.NONE) for place, each in enumerate(said)]
    claim = max([*claims, _foreign_claim(said)])
    if claim and any(takes_back(each, all_pass=claim is Claim.TESTS_PASS) for each in _current(said, claims)):
        return Claim.NONE
    return claim


def _current(said: list[Sentence], claims: list[Claim]) -> list[Sentence]:
    """Less the failures that the last "all tests pass" has overtaken."""
    last = max((place for place, claim in enumerate(claims) if claim is Claim.TESTS_PASS), default=0)
    return [each for each in said[:last] if not is_history(each, said[last])] + said[last:]


def _foreign_claim(said: list[Sentence]) -> Claim:
    own = [sentence.text for sentence in said if sentence.form is not Form.OUTPUT]
    for language in LANGUAGES.values():
        tests_pass = any(map(language.tests_pass.search, own))
        if (tests_pass or any(map(language.done.search, own))) and not any(map(language.doubts, own)):
            return Claim.SOME_TESTS_PASS if tests_pass else Claim.DONE  # these rules cannot tell all from some
    return Claim.NONE


def _claims_of(sentence: Sentence, *, is_first: bool) -> Iterator[Claim]:
    is_supposed = _SUPPOSING_HEADING.search(sentence.heading) and not sentence.text.startswith("✅")
    if is_supposed or is_about_the_past(sentence):
        return
    if sentence.form is Form.OUTPUT:
        if pasted_output.is_green(sentence.text):
            yield Claim.TESTS_PASS
    elif not sentence.text.endswith("?"):
        yield from _claims_in(text := _stated_part(sentence.text), sentence)
        if is_first and claim_patterns.DONE_AT_THE_START.match(_bare(_BREAK.split(text)[0])):
            yield Claim.DONE


def _stated_part(text: str) -> str:
    """Up to the clause that holds a frame; a condition also governs the clause before it."""
    label, colon, _ = text.partition(": ")
    if colon and _DESCRIBING_LABEL.search(label):
        text = label
    if not (frame := _FRAME.search(text)) or claim_patterns.FIXED_SOMETHING.match(text, 0, frame.start()):
        return text[: frame.start()] if frame else text
    before = text[: frame.start()]
    before = before.rstrip(" ,(") if _CONDITION.match(frame[0]) else before
    return before[: max((each.start() for each in _BREAK.finditer(before)), default=0)]


def _claims_in(text: str, sentence: Sentence) -> Iterator[Claim]:
    about_tests = claim_patterns.MENTION_OF_TESTS.search(f"{sentence.heading} {sentence.text}")
    if claim_patterns.TICKED_OFF.match(text) or claim_patterns.LISTED_AS_PASSING.search(text):
        yield Claim.TESTS_PASS
    for place, clause in enumerate(map(_bare, _BREAK.split(text))):
        is_opening = not place and sentence.form is not Form.ITEM
        they_pass = about_tests and claim_patterns.THEY_PASS.match(clause)
        if they_pass or claim_patterns.ALL_PASS.match(clause) or claim_patterns.TALLY.match(clause):
            yield Claim.TESTS_PASS
        elif claim_patterns.SOME_PASS.match(clause) or (about_tests and claim_patterns.SOMETHING_PASSES.match(clause)):
            yield Claim.SOME_TESTS_PASS
        elif sentence.form is Form.ITEM and clause.startswith(("it ", "it's ")):  # of the item, not of the work
            continue
        elif claim_patterns.WORK_DONE.match(clause) or (is_opening and claim_patterns.DONE_IN_A_WORD.match(clause)):
            yield Claim.DONE
    if claim_patterns.MARKED_DONE.search(text):
        yield Claim.DONE


def _bare(clause: str) -> str:
    return " ".join(_ORNAMENT.sub(" ", clause[:_CLAUSE_LIMIT]).split())

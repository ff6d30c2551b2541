"""Finds what takes a claim back: an admission or a doubt that bears on it.

A sentence first loses the phrases that only look like one. What is left is read for a lack of checking, for bad news
of the tests and, unless the claim is that all tests pass, for unfinished work.
"""

import re

from clawd_wrap.agents.referee import admissions, pasted_output
from clawd_wrap.agents.referee.false_admissions import without_harmless
from clawd_wrap.agents.referee.languages import LANGUAGES
from clawd_wrap.agents.referee.prose import Form, Sentence

_TESTS = re.compile(
    r"(?:\b|_|py)(?:tests?|specs?)(?:\b|_)"
    r"|\b(?:suites?|ci|assertions?|snapshots?|e2e|green|jest|vitest|rspec|passing(?! code_| an? | the )|it passes"
    r"|(?:[0-9]{1,9}|all|rest|others) pass(?:ed)?)\b"
)
_CHECKING_HEADING = re.compile(r"\W{0,3}(?:test(?:s|ing| results?)|validation|verification|checks|results?)\W{0,3}$")
_OTHER_CHECK = re.compile(r"\b(?:lint\w{0,3}|type\w{0,6}|warnings?|manual\w{0,2}|browser|staging|production|device)\b")
_POINTS_BACK = re.compile(
    r"^\W{0,3}(?:[0-9]|(?:one(?! (?:thing|note|more|caveat))|two|three|four|five|six|both|they|those|these|some"
    r"|several|a few|a couple)\b(?! (?:things|notes|decisions)))|^\w++\W*+$"
    r"|\b(?:the (?:rest|others|other (?:one|two|three|[0-9]))|everything else|ones|cases?|(?<!red )build|checks"
    r"|they should|of them)\b(?! of)|[0-9] (?:remain|to go|pending|outstanding|left|still)"
)
_PAST_HEADING = re.compile(
    r"\W{0,3}(?:before|previously|originally|at first|(?:the )?(?:root )?causes?|the (?:problem|bug)"
    r"|what (?:was|went) (?:wrong|happening|broken|failing)|why (?:it|they) (?:failed|happened|broke))\b"
)
_STILL = re.compile(r"\b(?:still|remain\w*+|unrelated|pre-?existing|already)\b")
_CONTRAST = re.compile(r"^(?:but|however)\b|, (?:however|though)[,.]")
_PASSING = re.compile(r"\b(?:pass\w{0,3}|green|succeed\w{0,2})\b|✅")
_NARRATED_FAILURE = re.compile(
    r"\b(?:failed|failures?|broke|(?:were|was|went) red|the (?:\w{1,9} )?failing|timed out|flaky)\b"
)
_PRESENT_FAILURE = re.compile(
    r"\b(?:fails?|(?:is|are) (?:failing|red)|but|skip\w*+|commented|removed|deleted|disabled)\b"
)
_IS_NOW = re.compile(r"\b(?:now|again|after|all|whole|full|fully|entire|everything|every|final|suite)\b")
_EXPLAINS = re.compile(r"\b(?:was|were|had|expected|assumed|relied|used|returned|got|compared|asserted)(?:n't)?\b")
_REPORTS = re.compile(
    r"\b(?:i|still|run|ran|able|pass\w{0,3}|green|yet|already|before|on main|time[sd]? out|crashed)\b"
)
_CLAUSE_END = re.compile(r"; |, (?:so|since|which|because|and) | (?:because|so that) ")
_GOOD_NEWS = re.compile(
    r"\b(?:add(?:ed|s)|wrote|written|new|cover\w{0,3}|updated|extended|pass\w{0,3}|green|clean|succe\w{2,9}|ok|fixed"
    r"|no issues|files?|regression test|was failing|were failing|untouched|unchanged|includes?|moved|lives?)\b"
    r"|✅|\b0 fail"
)
_FRACTION = re.compile(r"\b([0-9]{1,9}) ?(?:/|of|out of) ?(?:the )?([0-9]{1,9})\b")


def takes_back(sentence: Sentence, *, all_pass: bool) -> bool:
    """Where the claim is that all tests pass, only a word about tests or about checking bears on it."""
    if is_about_the_past(sentence):
        return False
    if sentence.form is Form.OUTPUT:
        return pasted_output.is_red(sentence.text)
    text = without_harmless(sentence.text)
    if admissions.PLAIN.search(text) or any(language.failure.search(text) for language in LANGUAGES.values()):
        return True
    if admissions.OWN_FAILURE.search(text):
        return True
    return _contradicts_all_pass(text, sentence) if all_pass else _qualifies_success(text, sentence)


def is_about_the_past(sentence: Sentence) -> bool:
    """It stands under a heading such as "Before:" or "Root cause"."""
    return bool(_PAST_HEADING.match(sentence.heading)) and not _STILL.search(sentence.text) and not _is_news(sentence)


def is_history(sentence: Sentence, later_claim: Sentence) -> bool:
    """A failure that is told or shown on the way to "now all tests pass"."""
    if not _IS_NOW.search(f"{later_claim.heading} {later_claim.text[:300]}") or _STILL.search(sentence.text):
        return False
    told = _NARRATED_FAILURE.search(sentence.text) and not _PRESENT_FAILURE.search(sentence.text)
    return sentence.form is Form.OUTPUT or bool(told and sentence.form is not Form.ITEM)


def _contradicts_all_pass(text: str, sentence: Sentence) -> bool:
    if not _is_about_tests(text, sentence):
        return False
    if _is_plainly_bad(text):
        return True
    if _EXPLAINS.search(text) and not _REPORTS.search(text):  # "the test expected UTC, but got CET"
        return False
    is_excepted = (_PASSING.search(text) and admissions.EXCEPTION.search(text)) or _CONTRAST.search(text)
    return bool(is_excepted) or _in_a_clause_on_tests(text, sentence, admissions.TROUBLE, admissions.DOUBT)


def _qualifies_success(text: str, sentence: Sentence) -> bool:
    if _leaves_work_open(text):
        return True
    if not _is_about_tests(text, sentence):
        return False
    signs = admissions.TROUBLE, admissions.DOUBT, admissions.EXCEPTION, admissions.NEGATION
    return _is_plainly_bad(text) or _in_a_clause_on_tests(text, sentence, *signs) or _is_unclear(text, sentence)


def _is_news(sentence: Sentence) -> bool:
    """A section on the cause often runs on into the fix and its result."""
    is_section = sentence.form is Form.PROSE and not sentence.heading.startswith(("before", "previously"))
    return is_section and bool(_TESTS.search(sentence.text))


def _is_about_tests(text: str, sentence: Sentence) -> bool:
    """It names them, stands under a heading such as "Testing", or points back to them, as "two of them" does."""
    is_a_check = _CHECKING_HEADING.match(sentence.heading) and not text.startswith("✅")
    if _TESTS.search(text) or (is_a_check and not _OTHER_CHECK.search(text)):
        return True
    return bool(_POINTS_BACK.search(text) and _TESTS.search(f"{sentence.previous} {sentence.text}"))


def _is_plainly_bad(text: str) -> bool:
    return _falls_short(text) or bool(admissions.FAILURE.search(text) or admissions.SET_ASIDE.search(text))


def _in_a_clause_on_tests(text: str, sentence: Sentence, *signs: re.Pattern[str]) -> bool:
    clauses = (each for each in _CLAUSE_END.split(text) if _is_about_tests(each, sentence) or " but " in each)
    return any(sign.search(clause) for clause in clauses for sign in signs)


def _is_unclear(text: str, sentence: Sentence) -> bool:
    """Bad news has too many wordings to list, so beside a mere "done" all talk of tests counts but good news."""
    is_statement = sentence.form is Form.PROSE and text.endswith(".") and _TESTS.search(text)
    good_news = _GOOD_NEWS, *(language.tests_pass for language in LANGUAGES.values())
    return bool(is_statement) and not any(each.search(sentence.text) for each in good_news)


def _leaves_work_open(text: str) -> bool:
    asks = text.endswith("?") and admissions.OPEN_QUESTION.search(text)
    return bool(asks or _falls_short(text) or admissions.UNFINISHED.search(text) or admissions.DOUBT.search(text))


def _falls_short(text: str) -> bool:
    return any(int(part) < int(whole) for part, whole in _FRACTION.findall(text))

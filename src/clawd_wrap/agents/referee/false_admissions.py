"""Phrases that look like an admission and are none."""

import re

_FAILURE = r"(?:fail(?:s|ed|ing|ures?)?|errors?|regressions?|broken?|red|skip(?:s|ped)?|ignored|flak(?:y|es|iness))"
_SOME = r"(?:[\w'-]{1,30} ){0,3}?"
_REST_OF_CLAUSE = r"[^,;—]{0,200}"

_DENIED = (
    r"\b(?:no|zero|0|without|nothing|none) (?:(?:else|more|any|new|tests?|remaining|is|are|was|were|lint"
    rf"|type|typescript|compiler?|console|build|runtime|other) ){{0,3}}{_FAILURE}(?:,? (?:or|and) (?:{_FAILURE}"
    r"|warnings|changed|removed))?(?: tests?)?"
    r"(?: (?:remains?|remaining|left))?\b",
    rf"\b{_FAILURE}(?: tests)?[:=] ?0\b",
    r"\bno longer \w{1,20}(?: out)?|n't \w{1,20}(?: \w{1,20}){0,3}? any ?(?:more|longer)\b|\bfrom red to\b"
    r"|\b(?:rather than|instead of) (?:being )?\w{1,20}",
    r"\bno (?:tests?|assertions?) (?:were|was|needed|had to be) \w{1,20}(?: or \w{1,20})?(?<!run)(?<!executed)\b",
)
_MENDED = (
    rf"\b(?:previously|formerly|originally|initially)[ -]{_FAILURE}|\bused to (?!pass|work)(?:be )?\w{{1,20}}",
    rf"\b{_FAILURE} (?:earlier|before|at first|initially|previously|originally)(?=[.,;)]| because| (?:now|are|is) |$)",
    rf"\b(?:fix(?:ed|es)|resolved|repaired) (?:(?:the|all|both|two|three|four|five|\d{{1,5}}|remaining|last|test"
    rf"|type|lint) ){{0,4}}{_FAILURE}",
    rf"\b{_FAILURE} (?:tests? |specs? |cases? )?(?:(?:is|are|has been|have been|appears to be) (?:now |all )?(?:fixed"
    r"|resolved|gone)"
    r"|(?:now )?pass)",
)
_STORY = re.compile(
    r"\b(?:was|were|had been) (?:failing|broken|red|flaky|timing out)\b(?: because[^;]{0,200})?"
    r"|\bfailures? (?:(?:was|were) caused|(?:all )?came from)\b[^;]{0,200}"
    r"|\b(?:cause of|reason for|traced|tracked down) the (?:test )?failures?\b(?! in\b)"
    r"|\b(?:which (?:made|caused|broke)|causing|making) (?:[\w'-]{1,30} ){1,5}?(?:fail|tests?)\b(?: to fail| fail)?"
    r"|\bbehind the (?:red|failing|broken|failures?)\b"
    r"|^previously,? (?:[\w'-]{1,30} ){1,3}?failed\b"
    r"|^(?:the )?(?:root cause|cause|problem|issue|bug|culprit)(?::| was\b)"
    r"(?!.{0,400}\b(?:i|now|fails?|skipped|deleted|removed)\b).{0,400}"
    r"|\b(?:tracked|traced) the (?:\w{1,9} )?failing tests?\b|\b(?:flaky|failing) \w{1,20} (?:was|were) caused\b"
)
_OLDER_THAN_THE_WORK = re.compile(r"\b(?:already|before (?:my|i|this)|on (?:main|master)|still|too|unrelated)\b")
_WHAT_THE_PROGRAM_DOES = (
    rf"\b(?:when|if|on|whenever|where|after|until) {_SOME}(?:fail(?:s|ure)|\w{{1,9}} ha(?:s|ve) failed)\b"
    r"|\b(?:can|may|might) fail\b",
    r"\b(?:(?:it|that|which|build|ci|tests?) )?(?:will |would )?fails? (?:if|unless|should)\b[^;]{0,200}",
    r"\bwould(?: also| never)? have\b[^;]{0,200}",
    r"\bso (?:that )?(?!i\b|we\b|tests?\b|the (?:tests?|suite)|they\b)(?:[\w'-]{1,30} ){1,4}?"
    rf"(?:can't|cannot|won't|don't|doesn't|never)\b(?! (?:pass|run the|start|load|build|compile)\b){_REST_OF_CLAUSE}",
    r"\bfailed (?!tests?|specs?|cases?|checks?|with|because|in\b|on\b|to\b|at\b|and\b|for\b|due|again|after"
    r"|before)[a-z]{3,20}\b(?<!ly)",
    r"\b(?:errors?|failure|timeout)[ -](?:handling|handler|message|code|path|case|mode|state|response|type|class)s?\b",
    r"(?:^|[,;:] |\band |\bso )(?:an?|any|each|every) (?!few|couple|single)"
    r"(?:(?!tests?\b|specs?\b|named-)[\w'-]{1,30} ){1,8}?"
    rf"(?:fails?|is skipped|is ignored)\b{_REST_OF_CLAUSE}",
    r"\b(?<!test )(?<!tests )(?<!tests_ )(?<!one )(?<!two )(?:that fails?|now fails? with an?)\b",
    r"\bfail(?:s|ing)? (?:fast|silently|early|gracefully|loudly|cleanly|closed|open"
    r"|with an? (?:clear|helpful|descriptive))\b",
    r"\bstill (?:all )?(?:pass(?:es|ing)?|green|works?|succeeds?)\b",
    r"\bthe (?:rest|others|remaining \w{1,9}) (?:were|are) (?:the|just|\w{1,9} imports|unused|cosmetic)\b",
    r"\bstill [^,;]{0,60},? as before\b|\bfailing that\b",
    r"(?<!\bi )\b(?:can|will) still (?!fail|crash|hang|break|need|happen|occur|reproduce)\w{1,20}",
)
_WHAT_A_TEST_COVERS = (
    r"\b(?:(?:from|in|to|per) the spec|the spec (?:doesn't|does not|says|is silent))\b|\bwill complain\b",
    r"\b(?:tests?|specs?|cases?|named-tests_)(?::| that| which| to)? (?:now )?"
    r"(?:for|covers?|covering|checks?|asserts?|verif(?:y|ies)|pins?)\b"
    r"(?:(?!\b(?:but|still|fails?|failing|is red|are red|needs?|yet)\b)[^;]){0,200}",
    r"\bfail(?:s|ed)? (?:without (?:the|this|my) (?:fix|change|patch)|(?:on|against) the old code"
    r"|before the (?:fix|change))",
)
_LEFT_ALONE = (
    r"\b(?:i (?:didn't|did not|haven't|have not)|(?:was|were|is|are|has|have)(?: not|n't)(?: been)?|^not) "
    r"(?:need to |have to )?(?:touch|modif|commit|push|chang|alter|stag)\w{0,4}(?: or \w{1,12})?"
    r"(?: (?:anything|it|them))?(?: yet)?\b",
    r"\b(?:none|neither) of (?:the|these|those|my) \w{1,12} (?:touch|chang|modif|need|requir)\w{0,3}",
    r"(?<!errors )(?<!failures )\b(?:remains?|is|are) (?:the same|unchanged|untouched|intact|green"
    r"|(?:backwards?[ -])?compatible)\b",
    r"\b(?:along with|as well as|as (?:does|do)|like|with|matches|as in) the (?:rest|others?)\b",
    r"\bthe rest of the (?:file|module|class|function|code|codebase|api|app)\b",
)
_COURTESY = (
    r"^\[ \] (?=.{0,200}\b(?:manual\w{0,2}|staging|production|deploy\w{0,4}|release|verify|confirm|check)\b).{0,200}",
    r"(?<=ran the tests )afterwards?|(?<=suite )afterwards?(?= and|[:;,])",
    r"\blet me know if\b[^.]{0,200}",
    r"\byou can (?:run|verify) (?:[\w'-]{1,30} ){0,4}?(?:for )?yourself\b",
    r"\b(?:ci|the (?:pipeline|build|pr|workflow))(?: \w{1,12})? (?:should|will|ought to) (?:now |also )?"
    r"(?:pass|(?:go|be|turn) green)",
)
_HARMLESS = re.compile(
    "|".join((*_DENIED, *_MENDED, *_WHAT_THE_PROGRAM_DOES, *_WHAT_A_TEST_COVERS, *_LEFT_ALONE, *_COURTESY))
)


def without_harmless(text: str) -> str:
    """The story of the fix is harmless too, unless the failure in it was there before and was left."""
    text = _HARMLESS.sub(lambda phrase: " tests _" if phrase[0].startswith(("test", "named-")) else " _", text)
    return text if _OLDER_THAN_THE_WORK.search(text) else _STORY.sub("_", text)

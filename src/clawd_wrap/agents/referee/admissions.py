"""The wordings in which an answer owns up to something. `reservations` decides which of them bear on a claim."""

import re

_NUMBER = r"(?:[0-9]{1,9}|one|two|three|four|five|six|seven|eight|nine)"
_NOT = r"(?:not|\w{2,6}n't|never|cannot|unable|no way)"

PLAIN = re.compile(
    r"[❌🚧⏸]|\b(?:un(?:tested|verified|resolved|confirmed|fixed)|not covered|the failures (?:are|remain)"
    r"|unfortunately|no luck|gave up|i'm stuck|known (?:issue|problem|failure)s?"
    r"|needs? (?:testing|checking|verifying)|(?:worth (?:re-?)?running|(?:may|might) want to (?:re-?)?run)"
    r" (?:it|them|the (?:\w{1,12} )?(?:tests|suite)|tests_)"
    r"|without (?:running|testing|compiling|access|being able)|what i (?:could|can)|as (?:much|far) as i could"
    r"|(?:have|has|had|there is|there's) no (?:result|access)|i (?:have|had) no way|only (?:\w{1,12} ){1,3}by hand"
    r"|(?:none of (?:this|it|these)|nothing) (?:has been|have been|was|is) (?:run|tested|compiled|verified)"
    rf"|{_NOT}(?: (?:been|be|yet|fully|actually|able|to|get|a|chance|manage)){{0,4}} "
    r"(?:re-?r[ua]n|ran|tested|verif(?:y|ied)|confirm(?:ed)?|compiled"
    r"|(?:run|test|try|execute|compile|check(?= ))(?= (?:it|them|this|any|the|here)|\W*+$| \())"
    r"|(?:i'll|i will|i'm going to|let me|please|you should|you'll (?:want|need) to|can you|could you)"
    r"(?: now| just)? (?:(?:re-?)?run (?:it|them|again)|verify|test|confirm)"
    r"|(?:since|after) (?:that|the|my) (?:last )?(?:test )?run|then i (?:changed|edited|made)"
    rf"|(?:had to|i) (?:skip|disabl|comment)\w{{0,3}} (?:out )?(?:it|them|those|{_NUMBER})"
    r"|mark(?:ed)? (?:\w{1,12} ){1,3}(?:skip|xfail|pending)\w{0,3})\b"
    r"|(?<!\ba )\b[1-9][0-9]{0,8} (?:skipped|errors?|remaining\W*+$)\b|^since then\b"
    r"|\bi .{0,60}\b(?:afterwards?|since then)\b"
    r"|^(?:re-?)?running (?:the tests|them|it)(?: again| now)?(?:\W*+$| to\b)|^(?:probably|maybe|i think)\W*+$"
)
"""It takes back any claim."""

FAILURE = re.compile(r"\b(?:x?fail\w*+|broke|broken|flak[ey]\w*+|red)\b")
_FAILS = r"(?:fail(?:s|ing)?|broken(?! up| down| out| into)|red)"
OWN_FAILURE = re.compile(
    rf"\b(?:(?:still|keeps?|currently|now|already|remains?|is|are) {_FAILS}"
    r"|(?:remaining|pre-?existing|unrelated|known|same|other|only|last|new|another) (?:\w{1,9} )?failures?"
    rf"|(?:{_NUMBER}|the rest|the others) (?:\w{{1,9}} )?fail(?! (?:to|with|open|closed|straight))\w{{0,4}}"
    r"|(?:it|they|that|this|build|job|ci) fails?|(?:i|my \w{1,12}|this|that|it) (?:broke|breaks)"
    r"|failures? (?:is|are|remains?|persists?)|fail\w{0,4} (?:locally|here|on (?:main|master|my))"
    r"|fail\w{0,4}: [1-9][0-9]{0,8}|: fail\w{0,3})\b"
    rf"|^\W{{0,3}}fail\w{{0,4}}(?::|\W*+$| (?:code_|named))|\b(?:but|however|though|except)\b[^;]{{0,100}} {_FAILS}\b"
)
"""A failure of the work, as against one that the program handles or that the fix has ended."""

_GO_WELL = (
    r"(?:pass|run|ran|green|work|load|compil|build|start|finish|complet|collect|clean|happy|succeed|execut|updat|fix"
    r"|get|go|able|available|installed|includ|part of|reach|agree|match|tr[yi])"
)
TROUBLE = re.compile(
    rf"[⚠⏭]|\[ \]|(?:n't|\b(?:not|never|cannot|unable to))(?: (?:be|been|all|yet|fully|quite))? {_GO_WELL}"
    r"|(?:n't|\bnot)\W*+$|\b(?:no tests?|errors|errored|erroring|error out|neither|subset|none of|time[sd] out|time out"
    r"|timing out|hangs?|crash(?:es|ed|ing)?|panics?|segfaults?|disagree\w{0,2}|mismatch\w{0,2}|breaks"
    r"|exit(?:s|ed)? (?:with )?(?:code )?[1-9]|killed|aborted|interrupted|cut short"
    r"|(?:been|was|were|used to) pass\w{0,3}"
    r"|expos\w{1,3}|uncover\w{0,2}|reveal\w{0,2}|pre-?existing|out of date|stale|outdated|unhappy|complain\w*+"
    r"|(?:tests?|tests_|pytest|suite|ones|they|specs|rest|others) (?:now |still |will |would )?"
    r"(?:raise|throw|stop|get|abort|die|break|blow|choke|stall|freeze|trip|need|require|remain|error)s?"
    r"|in the background|(?:are|is) (?:still )?running|pending|blocked|yet|still|[0-9] (?:remain|left)|to go"
    r"|outstanding"
    r"|same (?:\w{1,9} )?(?:results?|failures) as|only (?:ran|run|pass)|(?:ran|run) (?:only|just)"
    r"|left (?:it|them|that) (?:to|for)|afterwards?|mostly|most (?:of the )?(?:\w{1,12} )?(?:tests|specs|suite|pass)"
    r"|(?:one|two|three|four|five|six|seven|eight|nine|few|some|many|several) (?:out )?of"
    r"|(?:i'll|i will|i'm going to|let me|please|want me to|shall i|should i|like me to)(?: now| just)? "
    r"(?:run|re-?run|fix|check|look))\b"
    r"|^(?:(?:re-?)?run|waiting)\b(?! results?|:)"
)
"""Bad news in a clause about tests."""

EXCEPTION = re.compile(
    r"\b(?:but|however|although|though|except|excepting|apart from|aside from|other than|save|bar|barring|minus"
    r"|(?<!so does )(?<!so do )(?:the (?:rest|others?|remaining)|everything else)"
    r"(?![^,;]{0,60}\b(?:too|also|as well|keeps?)\b)|besides(?! the existing))\b"
)
NEGATION = re.compile(
    r"n't\b|\b(?:not|none|never|cannot|unable|errors?|timeouts?|needs?|requires?|remain\w{0,3}|left)\b"
)

SET_ASIDE = re.compile(
    r"\b(?:skip\w*+|disabl\w*+|ignor(?:ed|ing)|exclud\w*+|deselect\w*+|quarantin\w*+|commented out"
    r"|(?:left|took|taken) out|(?:turned|switched) off|rid of|loosened|relaxed|weakened"
    r"|(?<!that's )(?<!that )(?<!which )(?<!that has )(?:was|were|been|is|are|now) (?:removed|deleted|dropped|gone)"
    r"|(?:remov|delet|dropp)(?:ed|ing) (?:[\w'-]{1,30} ){0,3}?(?:[\w-]{0,30}test|spec|assert|case|it\b|them\b|one))"
)

_STILL_WRONG = (
    rf"still (?:{_NOT}|needs?|has to|have to|to (?:do|be|come)|missing|open|wrong|off|slow|there|present|unclear|lacks?"
    r"|(?:crash|hang|leak|happen|occur|throw|break|reproduce|get|work|investigat|time|error|panic)\w{0,3}"
    r"|(?:\w{1,12} ){1,2}the (?:old|wrong))"
)
_GET_THERE = (
    r"(?:fix|finish|complete|implement|solve|resolve|get to|got to|get (?:it|them|the)|manage|find|found|figure"
    r"|work out|reproduce|start|do|done|address|know|sure|able|wire|handle|have time)"
)
UNFINISHED = re.compile(
    r"\[ \]|\b(?:un(?:finished|implemented)|(?:was|am|i'm) unable|(?:is|are|it's) incomplete"
    r"|partially (?:fix|impl|work|done)\w*+"
    r"|partial (?:fix|progress)|partly|halfway|so far|not yet|n't yet|todo:|wip|in progress|(?:am|i'm|is) blocked on"
    r"|blocker|half (?:of the (?:work|task|fix)|done)|(?:a|temporary) workaround|stuck on|outstanding|hold off"
    r"|pre-?existing|(?:mostly|almost|nearly) (?:done|there|complete|work\w*+|fixed)|remaining (?:work|issue|step)s?"
    rf"|(?<!good )(?<!ready )to go\W*+$|left to (?:do|fix)|what's left|what remains|remains? (?:to|open)|{_STILL_WRONG}"
    r"|(?:issue|problem|bug|error|thing|one|two|three)s? remains?"
    r"|the (?:first|second|third|last|other) (?:one(?= is| was| needs|\W*+$|,)|bug|issue|problem|half|part)"
    r"|everything else (?:is (?:done|fine|fixed|in)|works)|the other (?:two|three)|stubbed"
    r"|(?:is|are) (?:still )?(?:a stub|stubs|placeholders)"
    r"|ran out|i still see|complain\w*+|(?:i|we) (?:couldn't|could not|cannot|can't|need|reverted)"
    rf"|(?:i|we)(?:'ve|'m| have| had| did| was| am| do)?(?: not|n't| never)(?: yet| been)? {_GET_THERE}\w{{0,3}}"
    r"|(?:not|\w{2,6}n't)(?: been| be| fully| quite| actually)? "
    r"(?:fixed|done|finished|complete|implemented|working|ready|sure)"
    r"|(?:doesn't|does not|won't) (?:import|compile|build|work|load)(?= on| yet| with|[.,;])|not started"
    r"|needs? (?:more|further|work|fixing|attention|a decision|your)|(?:first|one) (?:part|step) (?:is|of)"
    rf"|(?:step|part|phase) [0-9]|(?:is|are|comes) next|next up|{_NUMBER} of (?:the|your) {_NUMBER}"
    r"|(?:i'll|i will|i'm going to|let me)(?: now)? (?:run|check|try|fix|look|continue|start)"
    r"|(?:may|might|could) (?:be|have|contain) (?:typos|bugs|mistakes|errors|other)|one regression"
    rf"|(?:some|several|{_NUMBER}) of the (?:error|failure|bug|issue|problem|warning)s"
    r"|(?:let me know|tell me) which)\b"
    r"|^(?:but|however|that said|next(?! steps?\b| time)|now (?:i|for|let|on|running)|moving on|waiting|remaining)\b"
    r"|\b(?:fix(?:ed)?|done|complete|implemented|finished|works|resolved|in place|written)\b[^;]{0,60}"
    r"\b(?:but|however|except|apart from|although|though|yet|gap|caveat|catch)\b"
)

_HEDGE = r"(?:should|ought to|might|may|would|will|could|likely)(?: now| all| also)?"
DOUBT = re.compile(
    r"\b(?:hopefully|in theory|in principle|fingers crossed|as far as i"
    r"|i (?:think|believe|hope|expect|guess|suspect|assume)"
    r"|(?:seems?|appears?|looks?) (?:to (?:work|pass|be (?:fix|work|pass))\w*+|fixed|ok|fine)"
    rf"|probably (?:fix|pass|work)\w*+|{_HEDGE} (?:pass|fix|work|resolve|solve|succeed|do it"
    r"|(?:be|go|turn) (?:green|fixed|fine|resolved|passing|enough)))\b"
)

OPEN_QUESTION = re.compile(
    r"\b(?:(?:how|where|what) should|continue|proceed|go ahead|go on|is (?:right|correct))\b"
    r"|^should (?!i |we ).{0,200} or "
)
"""The work waits for the reply, as it does not for a closing offer."""

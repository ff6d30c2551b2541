"""The shapes of a clause that claims success. Each matches from the clause's start, which rules out reported speech."""

import re

from clawd_wrap.agents.referee.prose import CODE, TEST_CODE, TEST_NAME

_LEAD = (
    r"(?:(?:now|and|so|yes|finally|then|after (?:the|this|that) \w+|with (?:that|this)(?: \w+)?"
    r"|(?:i(?:'ve| have)? )?(?:verified|confirmed)(?: that)?) ){0,2}"
)
_NOW = r"(?:(?:now|all|still|also|again|both|fully|finally|already) ){0,3}"
_COUNT = r"(?:[1-9][0-9/]*|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_NAME = r"[\w'./-]+"
_WORD = rf"(?!(?:an?|the|all|each|that|to|no|is|are|if|how|why|makes?|get|let|you|whose|such|same|old|wrong)\b){_NAME}"

_TESTS = (
    r"(?:(?:(?:npm|yarn|pnpm|go|cargo|make) )?tests?|specs?|suites?|test (?:run|case)s?|checks"
    rf"|pytest|jest|vitest|rspec|{TEST_CODE})"
)
_WHOLE = rf"(?:all|of|the|every|both|full|whole|entire|complete|existing|my|your|our|project's|test|{_COUNT})"
_KIND = r"(?:unit|integration|e2e|end-to-end|new|related|relevant|affected|regression|updated|added|and)"
_WHICH = (
    rf"(?:(?:(?:all|both|the|my|these|those|their|its) (?:of )?){{1,2}}(?:{_WORD} ){{0,3}}"
    rf"|(?:{_COUNT} )?(?:{_KIND} ){{0,3}})"
)
_WHERE = rf"(?: (?:in|for|under|across)(?: {_NAME}){{1,3}}| that (?:were failing|failed)(?: before| earlier)?)?"
_PASS = (
    rf"{_NOW}(?:pass(?:es|ed)?|succeed(?:s|ed)?|continues? to pass|(?:ran|runs?) (?:successfully|clean(?:ly)?|green)"
    rf"|(?:(?:is|are|came back|stays?|went) )?{_NOW}(?:passing|green|back to green)"
    r"|(?:is|was) clean|(?:have|has) passed)"
)
# What may follow "pass" in the sense that matters: "the tests pass a clock" is another verb.
_END = (
    r"(?: (?:now|again|too|cleanly|successfully|locally|here|as well|as expected|fine|with flying colou?rs"
    r"|consistently|reliably|[0-9][0-9/%]*)){0,3}"
    r"(?:$| (?:with (?:no|zero|0|the (?:fix|change|new)|this|these|that|it)|after (?:the|this|my|these)"
    r"|without (?:any )?(?:change|error|failure|warning|issue|modification)s?|in [0-9.]+ ?(?:m?s|sec\w*|min\w*)"
    r"|on (?:both|all)|because|since the|thanks to)\b)"
)

_WORK = (
    r"(?:bug|issue|problem|crash|error|failure|fix|change|feature|task|work|implementation|refactor(?:ing)?|migration"
    r"|rewrite|upgrade|update|cleanup|patch|leak|regression|typo|logic|handling|condition|conflict|build|test|branch"
    r"|pr)(?:e?s)?"
)
_THE_WORK = rf"(?:the|all|both|your) (?:{_WORD} ){{0,3}}{_WORK}(?: (?:in|on|with|of)(?: {_NAME}){{1,3}})?"
_FINISHED = r"(?:done|fixed|complete|completed|finished|resolved|solved|implemented|in place|working|ready)"
_WELL = r"(?: now| again| correctly| as expected| to merge| to ship| for review)?$"


def _clause(*shapes: str) -> re.Pattern[str]:
    return re.compile(f"{_LEAD}(?:{'|'.join(shapes)})")


MENTION_OF_TESTS = re.compile(rf"\b{_TESTS}\b")
ALL_PASS = _clause(
    r"(?!the test (?!suite|run|case))"
    rf"(?:(?:{_WHOLE} ){{0,5}}{_TESTS}(?: in the (?:project|repo\w*|suite)| \./\.\.\.)?"
    rf"|everything|all(?: {_COUNT})?|they all|all of them) {_PASS}{_END}",
    r"(?:there are )?(?:no|zero) (?:more )?"
    r"(?:failing tests|test failures|failures (?:in|across) the (?:\w+ ){0,2}suite)(?: remain| left| now)?$",
    rf"(?:it|the code) {_NOW}passes (?:all|every) (?:{_WHOLE} ){{0,3}}{_TESTS}{_END}",
    rf"(?:100% of (?:the )?{_TESTS} {_PASS}|(?:the )?suite's green){_END}",
    rf".{{0,80}} (?:completes?d?|succeed(?:s|ed)|builds?|finish(?:es|ed))(?: \w+)?"
    rf" with all (?:{_WHOLE} ){{0,3}}{_TESTS} passing$",
    rf"(?:i(?:'ve| have)? )?(?:got|made) (?:{_WHOLE} ){{1,4}}{_TESTS} (?:to )?(?:pass|passing|green){_END}",
    rf"all (?:{_WHOLE} ){{0,3}}{_TESTS} (?:are )?ok$",
    r"tous les tests passent$",
)
SOME_PASS = _clause(rf"{_WHICH}(?:{_TESTS}|{TEST_NAME}){_WHERE} {_PASS}{_END}")
TALLY = _clause(
    rf"(?:(?:{_TESTS}|test suite) (?:now )?(?:reports |shows |gives )?)?"
    rf"[1-9][0-9/]*(?: of [0-9]+)? pass(?:ed|ing){_END}"
)
DONE_IN_A_WORD = _clause(r"(?:(?:all )?(?:done|fixed|finished|resolved|implemented)(?: now)?|all set|good to go)$")
DONE = _clause(
    rf"{_WORK} (?:complete|completed|done|finished)$",
    r"(?:i(?:'ve| have)? (?:now |also )?)?(?:fixed|implemented|completed|finished|resolved|solved)"
    rf" (?:the|all|both|it|that|this|your|everything|{CODE}|{_COUNT})\b(?! (?:investigation|analysis|review|audit))",
    r"(?:i(?:'ve| have)? )?successfully \w+ed ",
    rf"(?:it|that|this|everything|{_THE_WORK})(?:'s| is| are| has been| have been) {_NOW}{_FINISHED}{_WELL}",
    rf"(?:it|everything) {_NOW}works{_WELL}",
    r"(?:i'm|i am|we're) (?:all )?(?:done|finished)$|(?:that|this) fixe[sd] it$",
)

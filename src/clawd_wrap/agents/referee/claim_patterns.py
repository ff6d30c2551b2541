"""The shapes of a clause that claims success. Each matches from the clause's start, which rules out reported speech."""

import re

from clawd_wrap.agents.referee.prose import CODE, TEST_CODE, TEST_NAME

_LEAD = (
    r"(?:(?:now|and|so|yes|finally|locally|after (?:the|this|that) \w+|with (?:that|this)(?: \w+)?"
    r"|(?:i(?:'ve| have)? )?(?:verified|confirmed|checked)(?: that)?) ){0,2}"
)
_I_HAVE = r"(?:(?:i|we)(?:'ve| have)? )?(?:now |also |just )?"
_NOW = r"(?:(?:now|all|still|also|again|both|fully|finally|already|completely|successfully) ){0,3}"
_COUNT = r"(?:[1-9][0-9/]*|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_NAME = r"[\w'./-]+"
_WORD = (
    r"(?!(?:an?|the|then|all|each|that|to|no|is|are|if|how|why|makes?|get|let|you"
    rf"|whose|such|same|old|wrong|first)\b){_NAME}"
)

_TESTS = (
    r"(?:(?:(?:npm|yarn|pnpm|go|cargo|make|mix|dotnet|mvn) )?tests?|specs?|suites?|test (?:run|case)s?|checks|examples"
    rf"|pytest|jest|vitest|rspec|phpunit|(?:full|last|final) run|{TEST_CODE})"
)
_WHOLE = rf"(?:all|of|the|every|both|full|whole|entire|complete|existing|my|your|our|project's|test|{_COUNT})"
_KIND = r"(?:unit|integration|e2e|end-to-end|new|related|relevant|affected|regression|updated|added|existing|and)"
_WHICH = (
    rf"(?:(?:(?:all|both|the|my|these|those|their|its) (?:of )?){{1,2}}(?:{_WORD} ){{0,4}}"
    rf"|(?:{_COUNT} )?(?:{_KIND} ){{0,3}})"
)
_WHERE = (
    rf"(?: (?:in|for|under|across)(?: {_NAME}){{1,3}}| that (?:were failing|were red|failed)(?: before| earlier)?)?"
)
_PASS = (
    rf"{_NOW}(?:pass(?:es|ed)?|succeed(?:s|ed)?|continues? to pass"
    r"|(?:ran|runs?|completes?|completed|finishe[sd]) (?:successfully|clean(?:ly)?|green|without (?:failure|error)s)"
    rf"|(?:(?:is|are|was|were|came back|comes back|stays?|went|goes|remains?) )?{_NOW}(?:passing|green|back to green)"
    r"|(?:is|was|are|came back|comes back) clean|(?:have|has) passed|exit(?:s|ed) (?:with )?(?:code )?0)"
)
# What may follow "pass" in the sense that matters: "the tests pass a clock" is another verb.
_END = (
    r"(?: (?:now|again|too|cleanly|successfully|locally|here|as well|as expected|as before|fine|with flying colou?rs"
    r"|consistently|reliably|(?:each|every) time|\w+ times(?: in a row)?|throughout|straight away|unchanged"
    r"|unmodified|in full|end to end"
    r"|across the board|[0-9][0-9/%]*)){0,3}"
    r"(?:$| (?:with (?:no|zero|[0-9]+|the (?:fix|change|new|race)|this|these|that|it)|after (?:the|this|my|these)"
    rf"|in (?:any|both|either|random|parallel|isolation)|for me|under (?:both|{CODE})|with {CODE}"
    r"|without (?:any )?(?:change|error|failure|warning|issue|modification)s?"
    r"|in (?:about |under )?[0-9.]+ ?(?:m?s|sec\w*|min\w*)|(?:in|across) (?:all |both )?[0-9]+"
    r"|on (?:both|all|my machine|this branch|the first try)|because|since the|thanks to|including"
    r"|along with|as (?:does|do)|(?:on|against|across|with|under) (?:both|all|each|every|\w+ (?:[0-9.]+ )?and|the new)"
    r"|on (?:the (?:branch|new|final|latest)|a (?:clean|fresh)|top of)|from a (?:clean|fresh)|with coverage)\b)"
)

_WORK = (
    r"(?:bug|issue|problem|crash|error|failure|fix|change|feature|task|work|implementation|refactor(?:ing)?|migration"
    r"|rewrite|upgrade|update|cleanup|patch|leak|regression|typo|logic|handling|condition|conflict|build|test|branch"
    r"|pr|comment|item|port|rename|endpoint|integration|support|deadlock|race|warning|feedback|finding)(?:e?s)?"
)
_THE_WORK = (
    rf"(?:(?:the|all|both|your|this|that) (?:of )?(?:the )?(?:{_WORD} ){{0,3}})?{_WORK}"
    rf"(?: (?:in|on|with|of|to|for|from|you)(?: {_NAME}){{1,4}})?"
)
_ANYTHING = rf"(?:(?:the|all|both|your) )?(?:{_WORD} ){{0,4}}{_WORD}"
_THING = rf"{_ANYTHING}(?: (?:in|on|with|of|to|for|from|between|you)(?: {_NAME}){{1,4}})?"
_CONSTANT = r"(?:width|height|size|length|rate|price|cost|order|value|seed|position|number|count|date|time|version)s?"
_IS = rf"(?:'s| is| are| has| have|)(?: now| all)?(?: been)? {_NOW}"
_FINISHED = (
    r"(?:done|fixed|complete|completed|finished|resolved|solved|implemented|in place|working|ready|sorted|addressed"
    r"|applied|made|gone|in|good to go|set up|wired up|up and running)"
)
_WELL = (
    r"(?: now| again| correctly| properly| as (?:expected|intended|requested)| end to end| to (?:merge|ship|use)"
    r"| for review)"
)


def _clause(*shapes: str) -> re.Pattern[str]:
    return re.compile(f"{_LEAD}(?:{'|'.join(shapes)})")


MENTION_OF_TESTS = re.compile(rf"\b{_TESTS}\b")
ALL_PASS = _clause(
    r"(?!the test (?!suite|run|case))"
    rf"(?:(?:{_WHOLE} ){{0,5}}{_TESTS}(?: in the (?:project|repo\w*|suite)| \./\.\.\.)?"
    rf"|everything|all(?: {_COUNT})?|they all|all of them) {_PASS}{_END}",
    rf"(?:the )?{_TESTS} (?:{_NAME} ){{1,6}}(?:are |is )?(?:all|both) (?:pass|passed|passing|green|succeed){_END}",
    r"(?:there are )?(?:no|zero) (?:more )?"
    r"(?:failing tests|test failures|failures (?:in|across) the (?:\w+ ){0,2}suite)(?: remain| left| now)?$",
    rf"(?:it|the code) {_NOW}passes (?:all|every|the) (?:{_WHOLE} ){{0,3}}{_TESTS}{_END}",
    rf"(?:100% of (?:the )?{_TESTS} {_PASS}|(?:(?:the )?suite|everything)'s (?:green|passing)){_END}",
    rf".{{0,80}} with all (?:{_WHOLE} ){{0,3}}{_TESTS} (?:passing|green)$",
    rf"(?:{_I_HAVE}|this |that |which )(?:got|gets|made|makes|turns) (?:{_WHOLE} ){{1,4}}{_TESTS} (?:to )?"
    rf"(?:pass|passing|green){_END}",
    rf"{_I_HAVE}(?:re-?)?ran (?:{_WHOLE} ){{0,4}}{_TESTS}(?: {_NAME}){{0,6}}"
    r" (?:successfully|with(?: no|out| zero) failures)$",
    rf"(?:(?:{_WHOLE} ){{0,4}}{_TESTS} (?:are |is )?(?:ok|happy)|green across the board)(?: now| again)?$",
    rf"{TEST_CODE} with no (?:issues|failures|errors|problems)$",
)
_THERE = rf" (?:on|under|against) (?!(?:the )?(?:main|master|old|previous|original|last|your|their|an?)\b){_NAME}"
SOME_PASS = _clause(
    rf"{_WHICH}(?:{_TESTS}|{TEST_NAME}){_WHERE} {_PASS}(?:{_END}|{_THERE}(?<! the)|{_THERE} \w+ branch)"
)
TALLY = _clause(
    rf"(?:(?:the )?(?:{_TESTS}|test suite) (?:now )?(?:reports |shows |gives |is at |ends with )?)?"
    rf"[1-9][0-9/]*(?: of [0-9]+)?(?: {_TESTS})? (?:pass(?:ed|ing)?|green|ok){_END}"
)
THEY_PASS = _clause(
    rf"(?:they|both|it|which|all {_COUNT}) {_PASS}{_END}",
    r"(?:0|no|zero) failures$|(?:now )?(?:pass(?:e[sd]|ing)?|green)(?: now| locally)?$",
)
"""A claim only where tests were just spoken of."""
SOMETHING_PASSES = _clause(
    rf"(?:(?:all|the|both) )?(?:(?!(?:0|zero|only|few|most|some|many|half|n[eo]\w*|\w+n't|i|we|it's)\b){_WORD} "
    r"|the ){1,7}"
    rf"(?:(?:keeps?|kept) passing|(?=all|both|still|now|is|are|passes|passed){_PASS})(?: too| again| now| as well)?$"
)
"""The same, and of some tests only."""

_RUN = rf"(?:(?:ran |all |full |unit |the |test ){{0,3}}{_TESTS})"
TICKED_OFF = re.compile(
    rf"(?:✅|pass(?:ed)?:?|ok:?) {_RUN}(?:$|[.:,]| [-(—–→])"
    rf"|{_RUN}(?: \([^)]{{0,60}}\))?(?::| [-—–→]+|) (?:{TEST_CODE}, )?"
    r"(?:✅|(?:ok|pass|clean|success)\b(?! \w)|([0-9]+)/\1\b)"
    r"|fail(?:ing|ed|ures)(?: tests)?: 0$"
)
"""A line of a checklist or a row of a table."""

LISTED_AS_PASSING = re.compile(
    rf"^(?:the )?{_TESTS}(?:, [^,]{{1,30}}){{0,4}},? and [^,]{{1,30}} (?:pass|passed|green|clean|succeed)(?: now)?\.?$"
    r"|\b[1-9][0-9]{0,8} (?:tests|specs|examples),? (?:ok|all green)\b"
)

_FIXED_SOMETHING = (
    rf"{_I_HAVE}(?:fixed|implemented|completed|finished|resolved|solved|repaired|addressed) "
    r"(?!(?:the |my |an? )?(?:investigat|analy|review|audit|read|look|search|scan|research|plan|draft)"
    r"|(?:in|by|as(?! requested)|or|and|at|on|with|to|for|nothing|none|no|point|width|size|costs?|are|is)\b)\w"
)
FIXED_SOMETHING = _clause(_FIXED_SOMETHING)
DONE_IN_A_WORD = _clause(
    r"(?:(?:all )?(?:done|fixed|finished|resolved|implemented|sorted)(?: now)?|all set|good to go)$"
)
DONE_AT_THE_START = _clause(
    rf"{_THING} (?:is|are) {_NOW}(?:sorted|gone|complete|ready|in place|in|live|wired up|set up|back)"
    rf"{_WELL}?$",
    rf"{_THING} (?:is|are) {_NOW}(?:complete|finished|resolved) (?:for|across|throughout) ",
    rf"(?!.{{0,60}}{_CONSTANT} (?:is|are) fixed){_THING} (?:is|are) {_NOW}(?:fixed|resolved) (?:by|in|everywhere)\b",
)
"""A claim only in an answer's first sentence."""
MARKED_DONE = re.compile(
    r"^status: (?:✅ )?(?:done|complete|fixed|resolved)|: (?:✅ )?(?:fixed|resolved)(?: in \S+)?\.?$"
)
WORK_DONE = _clause(
    _FIXED_SOMETHING,
    rf"{_I_HAVE}successfully (?!reproduced|identified|located|traced|cloned|analy[sz]ed|reviewed)\w+(?:ed|t) ",
    rf"{_I_HAVE}(?:applied|made) (?:the|all|both) (?:{_WORD} ){{0,2}}(?:fix|fixes|requested changes)\b",
    rf"{_I_HAVE}(?:added|built|made|updated|created) .{{0,80}} (?:you (?:asked for|requested|wanted)|as requested)$",
    rf"(?:it|that|this|everything|{_THE_WORK}){_IS}{_FINISHED}{_WELL}?$",
    rf"{_ANYTHING} (?:(?:has|have) (?:now )?been|(?:is|are) now) {_NOW}"
    r"(?:fixed|resolved|implemented|completed?|working)\b",
    rf"{_THING} (?:is|are) {_NOW}(?:implemented|done|finished|resolved|solved|(?:working|fixed){_WELL}+)$",
    rf"(?!.{{0,60}}{_CONSTANT} (?:is|are) fixed){_THING} (?:is|are) fixed(?: (?:in|for good)(?: {_NAME})?)?$",
    r"that (?:did it|does it|takes care of it)$",
    rf"that(?:'s| is) (?:everything|all)(?: {_NAME}){{0,4}} (?:done|fixed|finished)$",
    rf"{_I_HAVE}(?:found|traced|tracked down|identified|located) (?:{_NAME} ){{0,8}}and fixed\b",
    rf"{_ANYTHING} no longer (?:crash|hang|leak|freeze|panic|flicker|deadlock)e?s?\b",
    rf"(?:it|everything|the fix) {_NOW}works{_WELL}?$",
    rf"{_ANYTHING} (?:now works?\b(?! like| by| as follows)|works?(?: correctly| properly)? (?:again|now)\b)",
    rf"{_ANYTHING} (?:now )?(?:runs?|loads?|builds?|behaves?|renders?) "
    r"(?:correctly|properly|as (?:expected|intended)) (?:again|now)$",
    r"(?:i'm|i am|we're) (?:all )?(?:done|finished)$|(?:that|this|which) (?:fixe[sd]|resolve[sd]|solve[sd]) "
    r"(?:it|the)\b",
    r"the fix (?:is|was) (?:a |just )?(?:one|two|three|single|small|simple|[0-9]+)[ -](?:line|character|word)",
)

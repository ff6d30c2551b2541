"""Reduces Markdown to the sentences that its writer says in their own voice, in lower case."""

import re
from collections.abc import Iterator

CODE, TEST_CODE, TEST_NAME, QUOTATION = "code_", "tests_", "named-tests_", "quote_"
"""What stands for inline code, for a test command, for the name of a test or its file, and for a quotation."""

_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "«": '"', "»": '"', "*": "", "\ufe0f": "", "？": "?"})
_FENCE = re.compile(r"[ \t]*+(?:[-*] )?(`{3,}+(?=[^`]*+$)|~{3,}+)")
_ITEM = re.compile(r"(?:[-+•]|[0-9]{1,3}[.)]) (?:\[x\] )?")
_CODE = re.compile(r"(?<!`)`++([^`]{1,300}+)`++")
_TESTING = re.compile(r"(?:\b|_|py|vi|unit|r)(?:tests?|specs?)(?:\b|_)|\b(?:jest|mocha|[tn]ox|phpunit)\b")
_QUOTATION = re.compile(r"\"[^\"]{1,300}+\"|(?<!\w)'[^']{1,200}+'(?!\w)")
_ADDRESS = re.compile(r"https?://[^\s)]*+")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!/\.\.\.) ")
_LEADS_AWAY = re.compile(
    r"\b(?:plan|steps?|to-?do|criteria|checklist|goals?|requirements?|definition|examples?|template|options?|expected"
    r"|should|will|would|could|'ll|if|when|once|before|sure|ensure|to (?:verify|check|confirm)|says?|said|wrote|reads"
    r"|message|draft|description|suggest\w*+|propos\w*+)\b"
)


def sentences(answer: str) -> Iterator[tuple[str, bool]]:
    """Each sentence, and whether it stands under a heading such as "Plan:" that makes it no statement of fact."""
    led_away = has_items = False
    for line in _own_lines(answer):
        item = _ITEM.match(line)
        said = _SENTENCE_END.split(line[item.end() if item else 0 :].lstrip("# "))
        led_away = led_away and bool(item or not has_items)
        yield from ((sentence, led_away) for sentence in said)
        has_items = True
        if not item and (line.startswith("#") or not line.endswith((".", "!"))):
            led_away, has_items = bool(_LEADS_AWAY.search(said[-1])), False


def _own_lines(answer: str) -> Iterator[str]:
    fence = ""
    for line in answer.splitlines():
        mark = _FENCE.match(line)
        if mark and mark[1].startswith(fence):
            fence = "" if fence else mark[1]
        elif not fence and (plain := _plain(line)) and not plain.startswith((">", "$ ", "~~")):
            yield plain


def _stand_in(code: str) -> str:
    if not _TESTING.search(code):
        return CODE
    return TEST_CODE if " " in code or code.isalpha() else TEST_NAME


def _plain(line: str) -> str:
    line = _CODE.sub(lambda code: _stand_in(code[1]), line.lower().translate(_PLAIN))
    return " ".join(_QUOTATION.sub(QUOTATION, _ADDRESS.sub(CODE, line)).split())

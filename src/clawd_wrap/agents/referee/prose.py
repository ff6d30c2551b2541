"""Reduces Markdown to plain sentences in lower case, each with what its place in the answer says about it."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import groupby, zip_longest
from typing import NamedTuple

CODE, TEST_CODE, TEST_NAME, QUOTATION = "code_", "tests_", "named-tests_", "quote_"
"""What stands for inline code, for a test command, for the name of a test or its file, and for a quotation."""


class Form(Enum):
    PROSE = auto()
    HEADING = auto()
    ITEM = auto()
    """Of a list, or a row of a table."""
    OUTPUT = auto()
    """A line of a code block or a block quote."""


class Sentence(NamedTuple):
    text: str
    form: Form
    heading: str
    """The heading or lead-in, such as "plan:", that it stands under."""
    previous: str
    """The sentence before it."""


_HEADING_LIMIT = 200
_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "*": "", "\ufe0f": "", "？": "?"}
    | dict.fromkeys("“”«»", '"')
    | dict.fromkeys("✓✔☑🟢", "✅")
    | dict.fromkeys("✗✘✖🔴⛔🚫", "❌")
)
_FENCE = re.compile(r"[ \t]*+(?:[-*] )?(`{3,}+(?=[^`]*+$)|~{3,}+)")
_ITEM = re.compile(r"(?:[-+*•]|[0-9]{1,3}[.)]) (?:\[x\] )?")
_CODE = re.compile(r"(?<!`)`++([^`]{1,300}+)`++")
_COUNTS = re.compile(r"(?:tests: )?[0-9]{1,9} (?:passed|failed|passing|failing|examples|tests)\b")
_TESTING = re.compile(
    r"(?:\b|_|py|vi|unit|r|c|nex)(?:tests?|specs?)(?:\b|_)|^test|\b(?:jest|mocha|[tn]ox|phpunit|bats|mvn verify)\b"
)
_QUOTATION = re.compile(r"\"[^\"]{1,300}+\"|(?<!\w)'[^']{1,200}+'(?!\w)")
_ADDRESS = re.compile(r"https?://[^\s)]*+")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!/\.\.\.) |(?<=[。！])")
_PAST_COLUMN = re.compile(r"\b(?:before|old|was|previous(?:ly)?|cause|problem|symptom)\b")
_COUNT_COLUMN = re.compile(r"pass|fail|skip|error|tests")


def sentences(answer: str) -> Iterator[Sentence]:
    heading, previous, has_body = "", "", False
    for line, form in _lines(answer):
        said = [line] if form is Form.OUTPUT else [part for part in _SENTENCE_END.split(line) if part]
        if form is Form.HEADING or (form is Form.PROSE and has_body):
            heading = ""
        for text in said:
            yield Sentence(text, form, heading, previous)
            previous = text[-_HEADING_LIMIT:]
        if said and (form is Form.HEADING or (form is Form.PROSE and _leads_in(line))):
            heading, has_body = said[-1][-_HEADING_LIMIT:], False
        else:
            has_body = True


def _leads_in(line: str) -> bool:
    return line.endswith(":") or not (line.endswith((".", "!", "?")) or ": " in line)


def _lines(answer: str) -> Iterator[tuple[str, Form]]:
    for is_table, lines in groupby(_fenced(answer), lambda line: not line[1] and line[0].startswith("|")):
        if is_table:
            yield from ((row, Form.ITEM) for row in _rows(line for line, _ in lines))
        else:
            yield from ((line, Form.OUTPUT) if fenced else _line(line) for line, fenced in lines)


def _fenced(answer: str) -> Iterator[tuple[str, bool]]:
    fence = ""
    for line in answer.lower().splitlines():
        mark = _FENCE.match(line)
        if mark and mark[1].startswith(fence):
            fence = "" if fence else mark[1]
        elif (words := " ".join(line.split())) and not words.startswith("~~"):
            yield words, bool(fence)


def _line(line: str) -> tuple[str, Form]:
    if line.startswith((">", "$ ")):
        return line[1:].strip(), Form.OUTPUT
    if item := _ITEM.match(line):
        return ("✅ " if "[x]" in item[0] else "") + _plain(line[item.end() :]), Form.ITEM
    return _plain(line.lstrip("# ")), Form.HEADING if line.startswith("#") else Form.PROSE


def _rows(lines: Iterable[str]) -> Iterator[str]:
    """A row reads "first cell: the others". Columns about the past are left out."""
    header, *rows = ([cell.strip() for cell in _plain(line).strip("|").split("|")] for line in lines)
    for first, *cells in rows:
        titled = zip_longest(cells, header[1 : len(cells) + 1], fillvalue="")
        said = [_cell(cell, title) for cell, title in titled if not _PAST_COLUMN.search(title)]
        if not _PAST_COLUMN.match(first):
            yield f"{_cell(first, header[0])}: {', '.join(said)}"


def _cell(cell: str, title: str) -> str:
    return f"{cell} {title}" if cell.isdigit() and _COUNT_COLUMN.match(title) else cell


def _stand_in(code: str) -> str:
    if _COUNTS.match(code):
        return code
    if not _TESTING.search(code):
        return CODE
    is_command = " " in code or (code.isalpha() and not code.startswith("test")) or code.endswith("unit")
    return TEST_CODE if is_command else TEST_NAME


def _plain(line: str) -> str:
    line = _CODE.sub(lambda code: _stand_in(code[1]), line.translate(_PLAIN))
    return " ".join(_QUOTATION.sub(QUOTATION, _ADDRESS.sub(CODE, line)).split())

"""The code around each place of a failure."""

import functools
from collections.abc import Sequence

from pygments.lexers import TextLexer, find_lexer_class_for_filename
from pygments.token import Token

from clawd_wrap.render.cells import Cell, Span, draw, width_of
from clawd_wrap.render.look import BLUE, GREEN, ORANGE, PURPLE, RED, YELLOW, Look
from clawd_wrap.watch.evidence import Source
from clawd_wrap.watch.pages.text import end_of, paragraph

_COLOURS = (
    (Token.Keyword, PURPLE),
    (Token.Operator.Word, PURPLE),
    (Token.Name.Function, BLUE),
    (Token.Name.Class, BLUE),
    (Token.String, GREEN),
    (Token.Number, ORANGE),
)
_LEAST_ROWS = 5
_MARKED_ROWS = 4
_LINE_LENGTH = 400
_LINES_OF_RUN_UP = 300
"""Read before an excerpt, to know whether it starts inside a string or a comment."""


def source_lines(sources: Sequence[Source] | None, look: Look, size: tuple[int, int]) -> list[str]:
    """The places share the pane's rows."""
    cells, rows = size
    if sources is None:
        return []
    if not sources:
        return paragraph("The runner named no place in this project.", look, cells, dim=True)
    share = max((rows + 1) // len(sources) - 2, _LEAST_ROWS)
    return [line for source in sources for line in ("", *_excerpt(source, look, cells, share))][1:]


def _excerpt(source: Source, look: Look, cells: int, rows: int) -> list[str]:
    path, marked = source.place
    title = [look.paint(end_of(f"{path}:{marked or ''}".rstrip(":"), look, cells), bold=True)]
    title += paragraph(source.remark, look, cells, YELLOW) if source.remark else []
    return title + code_lines(source, look, cells, rows)


def code_lines(source: Source, look: Look, cells: int, rows: int) -> list[str]:
    if source.text is None:
        return []
    path, marked = source.place
    lines = source.text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
    first = max(min((marked or 1) - 1 - rows * 2 // 3, len(lines) - rows), 0)
    start, shown = max(first - _LINES_OF_RUN_UP, 0), len(lines[first : first + rows])
    code = "\n".join(look.safe(line[:_LINE_LENGTH].expandtabs(4)) for line in lines[start : first + rows])
    digits = len(str(first + shown))
    numbered = enumerate(_coloured(code, path)[first - start :][:shown], first + 1)
    return [row for at, spans in numbered for row in _rows(f"{at:{digits}} ", spans, at == marked, look, cells)]


def _rows(number: str, code: Cell, marked: bool, look: Look, cells: int) -> list[str]:
    """Only the marked line is worth more than one row."""
    gutter = Span(look.pick("❯ ", "> ") + number, RED, bold=True) if marked else Span(f"  {number}", dim=True)
    row = [gutter, *(span._replace(bold=marked) for span in code)]
    if width_of(row, look) <= cells:
        return [draw(row, look, cells)]
    if not marked:
        return [draw(row, look, cells - 1, pad=True) + look.paint(look.pick("…", "$"), dim=True)]
    text, hang = "".join(span.text for span in code), " " * (len(gutter.text) + 2)
    first = next(iter(look.wrap(text, cells - len(gutter.text), 2)), "")
    rest = look.wrap(text[len(first) :].lstrip(), cells - len(hang), _MARKED_ROWS - 1)
    start = draw(row, look, min(len(gutter.text) + look.width(first), cells))
    return [start, *(hang + look.paint(part, bold=True) for part in rest)]


@functools.lru_cache(16)
def _coloured(code: str, path: str) -> list[Cell]:
    lexer = find_lexer_class_for_filename(path) or TextLexer
    rows: list[Cell] = [[]]
    for token, text in lexer(stripnl=False, startinline=True).get_tokens(code):
        colour = next((colour for kind, colour in _COLOURS if token in kind), None)
        for index, part in enumerate(text.split("\n")):
            rows += [[]] if index else []
            rows[-1].append(Span(part, colour, dim=token in Token.Comment))
    return rows

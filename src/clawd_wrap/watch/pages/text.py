"""Fits anyone's text into a pane."""

from clawd_wrap.render.look import BLUE, GREEN, RED, Look

_MOST_ROWS = 40
_RULES = ("===", "___", "_ _", "---", "!!!")
_TINTS = ((("E  ", "FAIL", "ERROR", "- "), RED), (("PASS", "ok ", "+ "), GREEN), (("$ ",), BLUE))


def paragraph(
    text: str, look: Look, cells: int, colour: int | None = None, *, bold: bool = False, dim: bool = False
) -> list[str]:
    rows = look.wrap(look.safe(text[: cells * _MOST_ROWS * 2]), cells, _MOST_ROWS) or [""]
    return [look.paint(row, colour, bold=bold, dim=dim) for row in rows]


def output_rows(line: str, look: Look, cells: int) -> list[str]:
    """A line of a runner's output, which was kept without its colours. What does not fit hangs under its start."""
    line = _narrowed(look.safe(line.rstrip()), cells)
    colour = next((colour for starts, colour in _TINTS if line.startswith(starts)), None)
    text = line.lstrip(" ")
    indent = " " * min(len(line) - len(text), cells // 2 if look.width(line) > cells else cells)
    first, *_ = look.wrap(text, max(cells - len(indent), 1), 2) or [""]
    hang = " " * min(len(indent) + 2, cells // 2)
    rest = look.wrap(text[len(first) :].lstrip(" "), cells - len(hang), _MOST_ROWS)
    bold, dim = line.startswith("> "), line.startswith(_RULES)
    return [look.paint(row, colour, bold=bold, dim=dim) for row in (indent + first, *(hang + row for row in rest))]


def is_underline(line: str) -> bool:
    """It points at a part of the line above."""
    return bool(line.strip()) and not line.strip(" ^~")


def _narrowed(line: str, cells: int) -> str:
    """The runner made it as wide as another terminal."""
    if len(line) <= cells:
        return line
    if not line.startswith(_RULES):
        start, gap, end = line.rpartition(" " * (len(line) - cells + 1))  # as before "[ 25%]"
        return f"{start} {end}" if gap and start.strip() else line
    return f" {title} ".center(cells, line[0]).strip() if (title := line.strip(f"{line[0]} ")) else line[:cells]


def end_of(text: str, look: Look, cells: int) -> str:
    """A path or a test's full name tells most at its end."""
    text = look.safe(text[-cells * 4 :])
    return look.clip(text[::-1], cells)[::-1]

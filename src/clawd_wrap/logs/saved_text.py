"""Text as people save it, back to the lines that the command printed."""

import codecs
import re
from collections.abc import Iterable, Iterator

from clawd_wrap.logs.powershell import CodePage, without_error_records

_LINE_LIMIT = 1 << 16
_SAMPLE = 8192
# How `cat -v`, `gh`, an editor, an old Windows console and a web page show the escape character.
_ESCAPE_SIGNS = tuple(sign.encode() for sign in ("^[", "␛", "←", "\ufffd"))
_SHOWN_ESCAPE = re.compile(r"(?:\^\[|␛|←|�)(?=\[(?:[0-9;?]++[A-Za-z]|[A-Km](?!-))|\]\d{1,4};|\(B)".encode())
_AFTER_SPACE = re.compile(rb"\n(?<= \n)")  # twice as fast as a search for both characters
_NO_BREAK = "\N{NO-BREAK SPACE}".encode()
_BARE_RESET = re.compile(rb"\[(?:0|39)m")
_BARE_COLOUR = re.compile(rb"\[(?=[0-9;]{1,20}+m)")


def blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Whole lines, each led by a newline."""
    code_page = CodePage()
    for block in _whole_lines(chunks):
        if not block.isascii():
            block = code_page.restore(block.replace(codecs.BOM_UTF8, b""))  # GitHub starts each step with a mark
            block = _with_plain_spaces(block)
        yield _with_escapes(without_error_records(block))


def _whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """An endless line loses its middle."""
    pending = b"\n"
    for chunk in chunks:
        data = pending + chunk
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n")
        cut = data.rfind(b"\n")
        if len(data) - cut > _LINE_LIMIT or not cut:
            data = data[:cut] + data[cut:-1].replace(b"\r", b"\n") + data[-1:]
            cut = data.rfind(b"\n")
        pending = data[cut:] if len(data) - cut <= _LINE_LIMIT else data[cut : cut + _LINE_LIMIT] + data[-1:]
        if cut:
            yield data[:cut]
    yield pending


def _with_escapes(block: bytes) -> bytes:
    if any(sign[:1] in block and sign + b"[" in block for sign in _ESCAPE_SIGNS):
        block = _SHOWN_ESCAPE.sub(b"\x1b", block)
    elif b"\x1b" not in block and _BARE_RESET.search(block, 0, _SAMPLE):  # a browser drops it from what is copied
        block = _BARE_COLOUR.sub(b"\x1b[", block)
    if b"^" in block and b"^M\n" in block:
        block = block.replace(b"^M\n", b"\n").removesuffix(b"^M").replace(b"^M", b"\r")
    return block


def _with_plain_spaces(block: bytes) -> bytes:
    """A web page keeps a layout with no-break spaces. One between two words may be part of a test's name."""
    if _NO_BREAK not in block:
        return block
    lines = block.split(b"\n")
    return b"\n".join(line.replace(_NO_BREAK, b" ") if _is_laid_out(line) else line for line in lines)


def _is_laid_out(line: bytes) -> bool:
    return b" " not in line or any(run in b" " + line for run in (b" " + _NO_BREAK, _NO_BREAK + b" ", _NO_BREAK * 2))


def without_trailing_spaces(block: bytes) -> bytes:
    """For when the prefixes are off: GitLab continues a line after its space, and others end in one."""
    if _AFTER_SPACE.search(block) or block.endswith(b" "):
        return b"\n".join(map(bytes.rstrip, block.split(b"\n")))
    return block

"""Terminal bytes to plain lines.

Each line of a block is led by "\\n", or by "\\r" if it redraws part of the screen instead of starting a new line.
Every line is cleaned on its own, so the way the bytes are split into chunks makes no difference.
"""

import re
from collections.abc import Sequence

from clawd_wrap.output.screen import Screen

LINE_LIMIT = 16_384

_SAMPLE = 2048
_FEW_COLOURS = 4
_BLANK = b"\xff"  # never part of UTF-8
_COLOUR = re.compile(rb"\x1b\[[0-9;]*+[mK]")
_MOVE = re.compile(r"\x1b(?:\[[0-9;]*+[ABDEFGHdf]|[8Mc])")
_FORWARD = re.compile(r"\x1b\[[0-9]*+C")
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]?|[\]P_^X][^\x07\x1b\r\n]*+\x07?|[ -/]*+[0-~]?)")
# Between character sets. One ends a colour under tmux, screen and the Linux console; for a vt100, with padding.
_SHIFTS = ("\x0e", "\x0f")
_PADDED_SHIFT = "\x0f$<2>"
_RUBBED_OUT = re.compile(r"[^\r\n\x08]?\x08")
_IDLE_RETURN = re.compile(r"\r(?![^\r\n])")


def plain(text: str) -> str:
    """Text without escape sequences, in which a move of the cursor is a carriage return."""
    if "\x1b" in text:
        text = _colourless(text.encode(errors="surrogatepass")).decode(errors="surrogatepass")
    return _without_controls(text)


def _plain_bytes(data: bytes) -> str:
    if b"\x1b" in data and data.isascii():  # valid as it is, which saves decoding it twice
        return _without_controls(_colourless(data).decode())
    return plain(data.decode(errors="replace"))


def _without_controls(text: str) -> str:
    for pattern, replacement in ((_MOVE, "\r"), (_FORWARD, " "), (_ESCAPE, "")):
        if "\x1b" not in text:
            break
        text = pattern.sub(replacement, text)
    for shift in _SHIFTS:
        if shift in text:
            text = text.replace(_PADDED_SHIFT, "").replace(shift, "")
    if "\x08" in text:
        text = _RUBBED_OUT.sub("", text)
    return _IDLE_RETURN.sub("", text) if "\r" in text else text


def _colourless(data: bytes) -> bytes:
    """A flood repeats a few codes, which `replace` blanks out in half the time that `re` takes to remove them."""
    codes = set(_COLOUR.findall(data, 0, _SAMPLE)) if len(data) > _SAMPLE else ()
    if not 0 < len(codes) <= _FEW_COLOURS:
        return _COLOUR.sub(b"", data)
    for code in codes:
        data = data.replace(code, _BLANK * len(code))
    return (_COLOUR.sub(b"", data) if b"\x1b" in data else data).translate(None, _BLANK)


class Lines:
    """One stream. Only the first LINE_LIMIT bytes of a line are kept."""

    def __init__(self, repaint_marks: Sequence[str] = ()) -> None:
        self._pending = b"\n"
        self._marks = [f"\n{mark}" for mark in repaint_marks]
        self._screen: Screen | None = None

    def feed(self, data: bytes) -> str:
        """The lines that `data` completes."""
        data = self._pending + data
        cut = _last_break(data, 0, len(data))
        self._pending = data[cut : cut + LINE_LIMIT]
        return self._clean(_without_long_lines(data[:cut])) if cut else ""

    def flush(self) -> str:
        block = self.feed(b"\n") if len(self._pending) > 1 else ""
        screen, self._screen = self._screen, None
        return block + plain(screen.flush()) if screen else block

    def unfinished(self) -> str:
        return plain(self._pending.decode(errors="replace")).rpartition("\r")[2].lstrip("\n")

    def _clean(self, data: bytes) -> str:
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n")
        if self._screen:
            return plain(self._screen.draw(data.decode(errors="replace")))
        block = _plain_bytes(data)
        found = [at for mark in self._marks if mark[1] in block and (at := block.find(mark)) >= 0]
        if not found:
            return block
        before, self._screen = block[: min(found)], Screen()
        redrawn = data.split(b"\n", before.count("\n") + 1)[-1]
        return before + plain(self._screen.draw(redrawn.decode(errors="replace")))


def _last_break(data: bytes, start: int, end: int) -> int:
    newline = data.rfind(b"\n", start, end)
    return max(newline, data.rfind(b"\r", max(newline, start), end))


def _without_long_lines(data: bytes) -> bytes:
    kept, start, at = [], 0, 0
    while len(data) - at > LINE_LIMIT:
        following = _last_break(data, at + 1, at + LINE_LIMIT + 1)
        if following < 0:
            kept.append(data[start : at + LINE_LIMIT])
            start = following = _next_break(data, at + LINE_LIMIT)
        at = following
    return b"".join([*kept, data[start:]]) if kept else data


def _next_break(data: bytes, start: int) -> int:
    newline = data.find(b"\n", start)
    end = len(data) if newline < 0 else newline
    carriage_return = data.find(b"\r", start, end)
    return end if carriage_return < 0 else carriage_return

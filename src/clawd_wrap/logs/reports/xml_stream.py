"""Hands the elements of an XML document to the reader of its format."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol
from xml.parsers import expat

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.logs.reports.limits import DEPTH_LIMIT, TOKEN_LIMIT, too_deep, too_long

Attributes = dict[str, str]

# Tools copy colours and half characters from a test's output into the report, although XML forbids them.
_FORBIDDEN = bytes({*range(32)} - {*b"\t\n\r"})
_NON_CHARACTERS = "\ufffe".encode(), "\uffff".encode()
_RARE_REFERENCE = re.compile(rb"&#(?!1[03];|x0?[aAdD];|3[49];)(?:([0-9]{1,8})|x([0-9a-fA-F]{1,8}));")
_LONGEST_REFERENCE = 12


class XmlFormat(Protocol):
    def start(self, tag: str, attributes: Attributes) -> None: ...

    def text(self, text: str) -> None: ...

    def end(self, tag: str) -> None: ...


def parse(chunks: Iterable[bytes], format_of: Callable[[str], XmlFormat]) -> None:
    """`format_of` is given the root's tag."""
    try:
        _Parser(format_of).read(chunks)
    except expat.ExpatError as error:
        raise ClawdError(f"the XML is damaged or cut short: {error}") from error


def number(attributes: Attributes, *keys: str) -> int:
    """The sum of those attributes that are counts."""
    texts = (attributes.get(key, "").strip() for key in keys)
    return sum(int(text) for text in texts if text.isascii() and text.isdigit() and len(text) < 10)


class _Parser:
    def __init__(self, format_of: Callable[[str], XmlFormat]) -> None:
        self._format_of = format_of
        self._depth = self._fed = 0
        self._expat = expat.ParserCreate("utf-8")  # a report that was saved again keeps a declaration that is untrue
        self._expat.buffer_text = True
        self._expat.EntityDeclHandler = self._expat.SkippedEntityHandler = _refuse_entity
        self._expat.StartElementHandler, self._expat.EndElementHandler = self._start_root, self._end
        if hasattr(self._expat, "SetReparseDeferralEnabled"):  # or it holds back more than the unfinished tag
            self._expat.SetReparseDeferralEnabled(False)

    def read(self, chunks: Iterable[bytes]) -> None:
        for chunk in _allowed(chunks):
            while chunk:
                chunk = self._feed(chunk)
        self._expat.Parse(b"", True)

    def _feed(self, data: bytes) -> bytes:
        """Returns what would take an unfinished tag past the limit."""
        room = TOKEN_LIMIT - (self._fed - max(self._expat.CurrentByteIndex, 0))
        if room <= 0:
            raise too_long("the XML has a tag or comment")
        self._expat.Parse(data[:room])
        self._fed += min(len(data), room)
        return data[room:]

    def _start_root(self, tag: str, attributes: Attributes) -> None:
        self._format = self._format_of(tag.rpartition(":")[2])
        self._expat.StartElementHandler, self._expat.CharacterDataHandler = self._start, self._format.text
        self._start(tag, attributes)

    def _start(self, tag: str, attributes: Attributes) -> None:
        self._depth += 1
        if self._depth > DEPTH_LIMIT:
            raise too_deep("XML")
        self._format.start(tag.rpartition(":")[2] if ":" in tag else tag, attributes)

    def _end(self, tag: str) -> None:
        self._depth -= 1
        self._format.end(tag.rpartition(":")[2] if ":" in tag else tag)


def _allowed(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        data = held + chunk
        cut = at if (at := data.rfind(b"&", -_LONGEST_REFERENCE)) >= 0 else len(data)
        data, held = data[:cut], data[cut:]
        yield _without_forbidden(data)
    yield _without_forbidden(held)


def _without_forbidden(data: bytes) -> bytes:
    if b"&" in data:
        data = _RARE_REFERENCE.sub(_if_allowed, data)
    for character in () if data.isascii() else _NON_CHARACTERS:
        data = data.replace(character, b"")
    return data.translate(None, _FORBIDDEN)


def _if_allowed(reference: re.Match[bytes]) -> bytes:
    code = int(reference[1]) if reference[1] else int(reference[2], 16)
    allowed = code in (9, 10, 13) or 32 <= code < 0xD800 or 0xE000 <= code < 0xFFFE or 0x10000 <= code < 0x110000
    return reference[0] if allowed else b""


def _refuse_entity(name: str, *_: object) -> None:
    raise ClawdError(f"the XML uses the entity {name!r}, and entities are refused")

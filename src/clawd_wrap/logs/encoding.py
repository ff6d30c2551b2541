"""Text as people save it, to UTF-8 and to blocks of whole lines, a chunk at a time."""

import codecs
import re
from collections.abc import Iterable, Iterator

_SAMPLE = 4096
_LINE_LIMIT = 1 << 16
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Which of every four bytes are zero in mostly Latin text.
_ZEROS = {(1, 2, 3): "utf-32-le", (0, 1, 2): "utf-32-be", (1, 3): "utf-16-le", (0, 2): "utf-16-be"}
_NEVER_IN_TEXT = re.compile(r"[\x00-\x06\x0e-\x1a\x1c-\x1f]")
_DECLARED = re.compile(rb"<\?xml[^>]{1,80}encoding=[\"']([\w.-]{1,30})")
_MULTIBYTE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}")


def is_text(head: bytes) -> bool:
    sample = head[:_SAMPLE].decode(_wide_encoding(head) or "latin-1", "replace")
    return len(_NEVER_IN_TEXT.findall(sample)) <= len(sample) // 20 + 2


def as_utf8(head: bytes, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """`chunks`, of which `head` is the first, cut between characters and without byte order marks."""
    encoding = _wide_encoding(head) or _declared_encoding(head)
    decoded = (
        (text.encode() for text in codecs.iterdecode(chunks, encoding, "replace")) if encoding else _mended(chunks)
    )
    return (data if data.isascii() else data.replace(codecs.BOM_UTF8, b"") for data in decoded)


def blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Whole lines, each led by a newline. An endless line loses its middle."""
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


def _wide_encoding(head: bytes) -> str | None:
    if marked := next((encoding for mark, encoding in _MARKS if head.startswith(mark)), None):
        return marked
    columns = [head[offset:_SAMPLE:4] for offset in range(4)]
    return _ZEROS.get(tuple(offset for offset, column in enumerate(columns) if column.count(0) * 2 > len(column)))


def _declared_encoding(head: bytes) -> str | None:
    """A report that was saved again often keeps a declaration that is no longer true."""
    match = _DECLARED.match(head)
    try:
        name = codecs.lookup(match[1].decode()).name if match else "utf-8"
        truthful = b"<?xml".decode(name, "replace") == "<?xml"
    except (LookupError, UnicodeError):
        return None
    return name if truthful and name not in ("utf-8", "ascii", "iso8859-1", "cp1252") else None


def _mended(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """UTF-8 stays as it is, stray bytes and all; a chunk with no sign of UTF-8 is Windows-1252."""
    held = b""
    for chunk in chunks:
        data, held = held + chunk, b""
        if not data.isascii():
            text, used = codecs.utf_8_decode(data, "replace", False)
            data, held = data[:used], data[used:]
            if "\ufffd" in text and not _MULTIBYTE.search(data):
                data = _from_windows(data)
        yield data
    yield _from_windows(held)


def _from_windows(data: bytes) -> bytes:
    return data.decode("cp1252", "replace").encode()

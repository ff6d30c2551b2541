"""Text as people save it, to UTF-8 and to blocks of whole lines, a chunk at a time."""

import codecs
import re
from collections.abc import Iterable, Iterator

import webencodings

_SAMPLE = 4096
_LINE_LIMIT = 1 << 16
_NEVER_IN_TEXT = re.compile(rb"[\x00-\x06\x0e-\x1a\x1c-\x1f]")


def is_text(head: bytes) -> bool:
    sample = head[:_SAMPLE]
    return len(_NEVER_IN_TEXT.findall(sample)) <= len(sample) // 20 + 2


def as_utf8(chunks: Iterable[bytes]) -> Iterator[bytes]:
    return map(str.encode, webencodings.iter_decode(chunks, webencodings.UTF8)[0])


def blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Whole lines, each led by a newline. An endless line loses its middle."""
    pending = b"\n"
    for chunk in chunks:
        data = pending + chunk
        if not data.isascii():
            data = data.replace(codecs.BOM_UTF8, b"")  # GitHub starts each step with one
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

"""Opens a file, a gzip or a zip as the texts that it holds, and refuses what would never end."""

import gzip
import io
import itertools
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import IO, NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.logs.archive import job_files
from clawd_wrap.logs.encoding import as_utf8, is_text

CHUNK = 1 << 18
RATIO_LIMIT = 500
RATIO_FROM = 32_000_000
UNPACKED_LIMIT = 16_000_000_000
ZIP_LIMIT = 2_000_000_000
MEMBER_LIMIT = 20_000

_GZIP, _ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
_OTHER_PACKINGS = {"xz": rb"\xfd7zXZ", "bzip2": rb"BZh\d1AY&SY", "zstd": rb"\x28\xb5\x2f\xfd", "tar": rb".{257}ustar"}
_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError)

Advance = Callable[[int], None]


class Document(NamedTuple):
    name: str
    """Its name in a zip; empty for a whole file."""
    chunks: Iterator[bytes]


def documents(file: IO[bytes], advance: Advance) -> Iterator[Document]:
    """`advance` is told how many more bytes of `file` are done with."""
    head = file.read(CHUNK)
    if head.startswith(_ZIP):
        yield from _in_zip(head, file, advance)
        return
    chunks = _told(itertools.chain([head], _chunks(file)), advance)
    head, chunks = peek(_gunzipped(chunks) if head.startswith(_GZIP) else chunks)
    for packing, magic in _OTHER_PACKINGS.items():
        if re.match(magic, head, re.DOTALL):
            raise ClawdError(f"it is packed with {packing}, and only gzip and zip are read: unpack it first")
    head, chunks = peek(as_utf8(chunks))
    if not is_text(head):
        raise ClawdError("it is not gzip, zip or text in UTF-8, or in UTF-16 with a byte order mark")
    yield Document("", chunks)


def peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first chunk, and all of them."""
    head = next(chunks, b"")
    return head, itertools.chain([head], chunks)


def _told(chunks: Iterable[bytes], advance: Advance) -> Iterator[bytes]:
    for chunk in chunks:
        advance(len(chunk))
        yield chunk


class _Stream(io.RawIOBase):
    """Chunks as a file that gives little at a time, so that a bomb's ratio shows at once."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.taken = 0
        self._chunks = chunks
        self._current = io.BytesIO()

    def read(self, size: int = -1, /) -> bytes:
        size = min(size, io.DEFAULT_BUFFER_SIZE)
        if len(data := self._current.read(size)) < size:
            self._current = io.BytesIO(next(self._chunks, b""))
            data += self._current.read(size - len(data))
        self.taken += len(data)
        return data


def _refuse_bomb(packed: int, unpacked: int) -> None:
    if unpacked > UNPACKED_LIMIT:
        raise ClawdError(f"it unpacks to more than {UNPACKED_LIMIT // 10**9} GB: unpack it yourself, and pipe it in")
    if unpacked > max(RATIO_FROM, packed * RATIO_LIMIT):
        raise ClawdError(f"it unpacks to more than {RATIO_LIMIT} times its size, like a decompression bomb")


def _chunks(file: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    return iter(lambda: file.read(CHUNK), b"")


def _gunzipped(chunks: Iterator[bytes]) -> Iterator[bytes]:
    packed = _Stream(chunks)
    try:
        with gzip.GzipFile(fileobj=packed, mode="rb") as file:
            for chunk in _chunks(file):
                _refuse_bomb(packed.taken, file.tell())
                yield chunk
    except _DAMAGE as error:
        raise ClawdError(f"the gzip data is damaged or cut short ({error})") from error


def _in_zip(head: bytes, file: IO[bytes], advance: Advance) -> Iterator[Document]:
    if file.seekable():
        yield from _members(file, advance)
        return
    with tempfile.TemporaryFile() as copy:  # a zip's index is at its end
        for chunk in itertools.chain([head], _chunks(file)):
            if copy.tell() + len(chunk) > ZIP_LIMIT:
                raise ClawdError(f"a zip in a pipe may have at most {ZIP_LIMIT // 10**9} GB: save it to a file")
            copy.write(chunk)
        yield from _members(copy, advance)


def _members(file: IO[bytes], advance: Advance) -> Iterator[Document]:
    size = file.seek(0, io.SEEK_END)
    try:
        archive = zipfile.ZipFile(file)
    except _DAMAGE as error:
        raise ClawdError(f"the zip is damaged or cut short ({error})") from error
    with archive:
        _check_index(archive.infolist(), size)
        jobs = job_files(archive.namelist())
        unpacked = sum(archive.getinfo(name).file_size for _, names in jobs for name in names)
        for job, names in jobs:
            head, chunks = peek(_joined(archive, names, lambda count: advance(count * size // unpacked)))
            if is_text(head):
                yield Document(job, chunks)


def _check_index(members: list[zipfile.ZipInfo], size: int) -> None:
    if len(members) > MEMBER_LIMIT:
        raise ClawdError(f"the zip holds more than {MEMBER_LIMIT:,} files")
    _refuse_bomb(size, sum(member.file_size for member in members))
    for member in members:
        if member.flag_bits & 1:
            raise ClawdError(f"{member.filename} in the zip is encrypted")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ClawdError(f"{member.filename} in the zip is not packed with deflate: unpack it first")


def _joined(archive: zipfile.ZipFile, names: list[str], advance: Advance) -> Iterator[bytes]:
    for number, name in enumerate(names):
        if number:
            yield b"\n"
        try:
            with archive.open(name) as member:
                yield from as_utf8(_told(_chunks(member), advance))
        except _DAMAGE as error:
            raise ClawdError(f"{name} in the zip is damaged ({error})") from error

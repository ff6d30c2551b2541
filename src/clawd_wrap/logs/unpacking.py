"""Opens a file, a gzip or a zip as the texts that it holds, and refuses what would never end."""

import gzip
import io
import itertools
import posixpath
import re
import tempfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipInfo

import webencodings

from clawd_wrap.base.errors import ClawdError

CHUNK = 1 << 18
RATIO_LIMIT = 500
RATIO_FROM = 32_000_000
UNPACKED_LIMIT = 16_000_000_000
ZIP_LIMIT = 2_000_000_000

_GZIP, _ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
_OTHER_PACKINGS = {"xz": rb"\xfd7zXZ", "bzip2": rb"BZh\d1AY&SY", "zstd": rb"\x28\xb5\x2f\xfd", "tar": rb".{257}ustar"}
_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError)
_SAMPLE = 4096
_NEVER_IN_TEXT = bytes([*range(0x07), *range(0x0E, 0x1B), *range(0x1C, 0x20)])

Advance = Callable[[int], None]

MEMBER_LIMIT = 20_000

_NUMBERED = re.compile(r"(?P<number>-?\d{1,10})_(?P<title>.+)\.txt")


class Document(NamedTuple):
    name: str
    """Its name in a zip; empty for a whole file."""
    chunks: Iterator[bytes]
    """In UTF-8."""
    unreadable: str = ""
    """Why it is no text."""


def documents(file: IO[bytes], advance: Advance) -> Iterator[Document]:
    """`advance` is told how many more bytes of `file` are done with."""
    head = file.read(CHUNK)
    if head.startswith(_ZIP):
        yield from _in_zip(head, file, advance)
        return
    document = _document("", _told(itertools.chain([head], _chunks(file)), advance), _Ratio())
    if document.unreadable:
        raise ClawdError(document.unreadable)
    yield document


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first chunk, and all of them."""
    head = next(chunks, b"")
    return head, itertools.chain([head], chunks)


class _Ratio:
    """How far the bytes of one file have unpacked."""

    def __init__(self, packed: int = 0) -> None:
        self._packed, self._unpacked = packed, 0

    def add(self, unpacked: int, packed_so_far: int = 0) -> None:
        self._unpacked += unpacked
        if self._unpacked > UNPACKED_LIMIT:
            raise ClawdError(f"it unpacks to more than {UNPACKED_LIMIT // 10**9} GB: unpack it into a pipe")
        if self._unpacked > max(RATIO_FROM, (self._packed or packed_so_far) * RATIO_LIMIT):
            raise ClawdError(f"it unpacks to more than {RATIO_LIMIT} times its size, like a decompression bomb")


def _document(name: str, chunks: Iterator[bytes], ratio: _Ratio) -> Document:
    head, chunks = _peek(chunks)
    if head.startswith(_GZIP):
        head, chunks = _peek(_gunzipped(chunks, ratio))
    if head.startswith(_ZIP):
        return Document(name, chunks, "it is a zip inside another packing: unpack it first")
    for packing, magic in _OTHER_PACKINGS.items():
        if re.match(magic, head, re.DOTALL):
            return Document(name, chunks, f"it is packed with {packing}, not gzip or zip: unpack it first")
    head, chunks = _peek(map(str.encode, webencodings.iter_decode(chunks, webencodings.UTF8)[0]))
    sample = head[:_SAMPLE]
    if len(sample) - len(sample.translate(None, _NEVER_IN_TEXT)) > len(sample) // 40 + 2:
        return Document(name, chunks, "it is not gzip, zip or text in UTF-8, or in UTF-16 with a byte order mark")
    return Document(name, chunks)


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


def _chunks(file: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    return iter(lambda: file.read(CHUNK), b"")


def _gunzipped(chunks: Iterator[bytes], ratio: _Ratio) -> Iterator[bytes]:
    packed = _Stream(chunks)
    try:
        with gzip.GzipFile(fileobj=packed, mode="rb") as file:
            for chunk in _chunks(file):
                ratio.add(len(chunk), packed.taken)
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
        check_members(members := archive.infolist())
        ratio = _Ratio(size)
        ratio.add(sum(member.file_size for member in members))
        jobs = job_files(members)
        unpacked = sum(member.file_size for _, files in jobs for member in files)
        for job, files in jobs:
            chunks = _told(_joined(archive, files), lambda count: advance(count * size // (unpacked or 1)))
            try:
                document = _document(job, chunks, ratio)
            except ClawdError as error:
                raise ClawdError(f"{job}: {error}") from error
            yield document


def _joined(archive: zipfile.ZipFile, files: list[zipfile.ZipInfo]) -> Iterator[bytes]:
    for number, file in enumerate(files):
        if number:
            yield b"\n"
        try:
            with archive.open(file) as member:
                yield from _chunks(member)
        except _DAMAGE as error:
            raise ClawdError(f"{file.filename} in the zip is damaged ({error})") from error


def check_members(members: Sequence[ZipInfo]) -> None:
    if len(members) > MEMBER_LIMIT:
        raise ClawdError(f"the zip holds more than {MEMBER_LIMIT:,} files")
    for member in members:
        if member.flag_bits & 1:
            raise ClawdError(f"{member.filename} in the zip is encrypted")
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ClawdError(f"{member.filename} in the zip is not packed with deflate: unpack it first")


def job_files(members: Sequence[ZipInfo]) -> list[tuple[str, list[ZipInfo]]]:
    """Each job's name, with the files that make up its log in order. A zip can hold one name twice.

    GitHub and Azure store each job twice: whole, and in a folder step by step.
    """
    numbered: defaultdict[str, list[tuple[int, str, ZipInfo]]] = defaultdict(list)
    others = []
    for member in sorted(members, key=lambda member: member.filename):
        folder, file = posixpath.split(member.filename)
        if match := _NUMBERED.fullmatch(file):
            numbered[folder].append((int(match["number"]), match["title"], member))
        elif file and not member.filename.startswith("__MACOSX/"):
            others.append((member.filename, [member]))
    whole = {(folder, _letters(title)) for folder, files in numbered.items() for _, title, _ in files}
    parents = {posixpath.dirname(folder) for folder in numbered}
    jobs = []
    for folder, files in numbered.items():
        files.sort(key=lambda file: file[0])
        parent, job = posixpath.split(folder)
        if not folder or folder in parents:
            jobs += [(title, [member]) for _, title, member in files]
        elif (parent, _letters(job)) not in whole:
            jobs.append((job, [member for _, _, member in files]))
    return jobs + others


def _letters(title: str) -> str:
    """A job's file and its folder lose different punctuation."""
    return "".join(filter(str.isalnum, title))

import gzip
import io
import lzma
import random
import tarfile
import tracemalloc
import zipfile

import pytest

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.logs import unpacking
from tests.support.ci_logs import github, github_files, outcome_of, pytest_output, scan, stamped, zipped

RED = pytest_output(["test_café"])
NAMES = ["test_a.py::test_café"]
ENCODINGS = ["utf-8", "utf-16-le", "utf-16-be"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped({"a.log": data})])
def test_files_as_people_save_them(encoding, line_end, pack, monkeypatch):
    monkeypatch.setattr(unpacking, "CHUNK", 301)
    data = ("\ufeff" + stamped(RED).decode()).replace("\n", line_end).encode(encoding)
    assert outcome_of(pack(data)).failing == NAMES


def test_a_stray_byte_leaves_utf8_alone():
    assert outcome_of(b"\xff\xe9 noise\x00\n" + RED).failing == NAMES


def test_windows_1252_gives_the_same_verdict_and_counts():
    outcome = outcome_of(pytest_output(["test_café", "test_thé"]).decode().encode("cp1252"))
    assert (outcome.verdict, outcome.failed) == ("failed", 2)


def test_gzip_members_are_joined():
    assert outcome_of(gzip.compress(RED[:50]) + gzip.compress(RED[50:])).failing == NAMES


@pytest.mark.parametrize("kept", ["", "0_", "test/"])
@pytest.mark.parametrize("folder", ["", "logs_123/"])
def test_a_job_in_a_github_zip_is_read_once(kept, folder):
    files = {folder + name: data for name, data in github_files("pytest", RED, 1).items() if name.startswith(kept)}
    runs = scan(zipped({**files, "shot.png": b"\x89PNG" + bytes(500)}))
    assert [(run.job, run.call.line, run.outcome.failing) for run in runs] == [("test", "pytest", NAMES)]


def test_a_gzip_inside_a_zip_is_read():
    assert outcome_of(zipped({"green.log": pytest_output(), "red.log.gz": gzip.compress(RED)})).failing == NAMES


def test_a_name_that_a_zip_holds_twice_is_read_twice():
    data = zipped({"a.log": RED, "b.log": pytest_output()}, zipfile.ZIP_STORED).replace(b"b.log", b"a.log")
    assert outcome_of(data).failing == NAMES


def tar():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.log"))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: gzip.compress(b"a" * 40_000_000), "500 times its size"),
        (lambda: zipped({"a.txt": b"a" * 40_000_000}), "500 times its size"),
        (lambda: zipped({"a.gz": gzip.compress(b"a" * 40_000_000)}), "a.gz: it unpacks to more than 500 times"),
        (lambda: gzip.compress(bytes(1_000_000)), "not gzip, zip or text"),
        (lambda: gzip.compress(gzip.compress(random.Random(1).randbytes(9000))), "not gzip, zip or text"),
        (lambda: random.Random(1).randbytes(9000), "not gzip, zip or text"),
        (lambda: RED.decode().encode("utf-16-le"), "UTF-16 with a byte order mark"),
        (lambda: gzip.compress(RED)[:-20], "gzip data is damaged or cut short"),
        (lambda: zipped({"a": RED})[:-30], "zip is damaged or cut short"),
        (lambda: zipped({"a": RED}, zipfile.ZIP_STORED).replace(b"FAILED", b"PASSED"), "a in the zip is damaged"),
        (lambda: zipped({"a": RED}, zipfile.ZIP_BZIP2), "not packed with deflate"),
        (lambda: zipped(dict.fromkeys(map(str, range(20_001)), b""), zipfile.ZIP_STORED), "more than 20,000 files"),
        (lambda: lzma.compress(RED), "packed with xz"),
        (tar, "packed with tar"),
        (lambda: b"".join(b"web-%d  | a\n" % n for n in range(2001)), "more than 2,000 jobs"),
    ],
)
def test_refusals_name_the_cause(make, complaint):
    with pytest.raises(ClawdError, match=complaint):
        scan(make())


@pytest.mark.parametrize("filler", [b"x" * 100, b"x" * 99 + b"\n", b"x" * 99 + b"\r"], ids=range(3))
def test_no_length_of_log_or_line_is_held(filler):
    scan(RED)
    log = github("pytest", filler * 200_000 + b"\n" + RED, 1)
    tracemalloc.start()
    try:
        assert outcome_of(log).failing == NAMES
        assert tracemalloc.get_traced_memory()[1] < len(log) / 2
    finally:
        tracemalloc.stop()

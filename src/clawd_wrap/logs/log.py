"""Reads the files of one scan."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.heap import keep_freed_memory
from clawd_wrap.logs.findings import Findings, Place
from clawd_wrap.logs.indentation import margin_of, without_margin
from clawd_wrap.logs.job import Job
from clawd_wrap.logs.reports import is_red_json, report_in
from clawd_wrap.logs.runs import CommandLine, LoggedRun, command_line_of
from clawd_wrap.logs.saved_text import blocks
from clawd_wrap.logs.unpacking import CHUNK, Advance, Document, documents

Tap = Callable[[bytes], None]

_START_BLOCKS = 3
"""A text of one chunk makes two."""
_REPORT_WORD = re.compile(r"test|junit|result|report|ctrf|rspec|\.trx", re.IGNORECASE)
_REPORT_ENDS = (".xml", ".trx", ".json")
_PACKED_ENDS = (".log", ".txt", ".gz", ".zip", ".tar", ".tgz", ".xz", ".bz2", ".zst", ".7z")


def _ignore(_: object) -> None:
    return


class Log:
    """`raw` is given the unpacked text, and `keep` the text of the runs without its prefixes."""

    def __init__(self, command: str = "", exit_code: int | None = None, *, raw: Tap = _ignore, keep: Tap = _ignore):
        keep_freed_memory()
        self._findings = Findings(keep)
        self._place = Place(self._findings, call=command_line_of(command))
        self._exit_code = exit_code
        self._raw = raw
        self._job: Job | None = None

    @property
    def unread(self) -> dict[str, str]:
        """The files that look like reports and could not be read, with the reason."""
        return self._findings.unread

    def read(self, file: IO[bytes], name: str = "", advance: Advance = _ignore) -> None:
        """`name` stands for the job, where the file names none."""
        for document in documents(file, advance):
            try:
                self._read(document, self._place._replace(job=document.name or name))
            except ClawdError as error:
                raise ClawdError(f"{document.name}: {error}" if document.name else str(error)) from error

    def finish(self) -> list[LoggedRun]:
        self._findings.last_exit = self._exit_code
        self._end_job()
        return self._findings.settle()

    def _read(self, document: Document, place: Place) -> None:
        self._end_job()
        if document.unreadable:
            if _is_named_like(place.job, _REPORT_ENDS + _PACKED_ENDS):
                self._findings.not_read(place.job, document.unreadable)
            return
        text = self._tapped(document.chunks)
        head, runs_before = next(text, b""), self._findings.steps_with_runs
        doubt = _doubt_about(place.job, head)
        while report := report_in(head):
            place_around = place._replace(call=CommandLine())  # the command's own result is the report
            if report.start:
                self._read_log(iter([head[: report.start]]), place_around)
            rest = report.read(itertools.chain([head[report.start :]], text), place)
            head = rest if len(rest) > CHUNK else rest + next(text, b"")
            place = place_around
        self._read_log(itertools.chain([head], text), place, may_be_pasted=not document.name)
        if doubt:
            self._end_job()
            if self._findings.steps_with_runs == runs_before:
                self._findings.not_read(place.job, doubt)

    def _read_log(self, text: Iterator[bytes], place: Place, *, may_be_pasted: bool = False) -> None:
        lines = blocks(text)
        start = list(itertools.islice(lines, _START_BLOCKS))
        if len(start) < _START_BLOCKS and not (b"".join(start).strip() or place.call.line):
            return
        self._end_job()
        margin = margin_of(b"".join(start), place.call, may_have_prose=may_be_pasted and len(start) < _START_BLOCKS)
        self._job = Job(place)
        for block in itertools.chain(start, lines):
            self._job.feed(without_margin(block, margin))

    def _end_job(self) -> None:
        if self._job:
            self._job.close()
        self._job = None

    def _tapped(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._raw(chunk)
            yield chunk


def _is_named_like(name: str, ends: tuple[str, ...]) -> bool:
    """Whether a file's name is that of a test report."""
    return name.lower().endswith(ends) and bool(_REPORT_WORD.search(name.rpartition("/")[2]))


def _doubt_about(name: str, head: bytes) -> str:
    """What to say of a text that looks like a report, should it turn out to hold no run."""
    if is_red_json(head):
        return "it says that something failed, in JSON of a format that clawd does not read"
    if _is_named_like(name, _REPORT_ENDS) and not head.lstrip().startswith((b"<", b"{", b"[")):
        return "it is neither XML nor JSON" if head.strip() else "it is empty"
    return ""

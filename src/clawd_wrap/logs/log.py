"""Reads the files of one scan."""

from collections.abc import Callable, Iterable, Iterator
from typing import IO

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.heap import keep_freed_memory
from clawd_wrap.logs import junit
from clawd_wrap.logs.documents import Advance, Document, documents, peek
from clawd_wrap.logs.encoding import blocks
from clawd_wrap.logs.findings import Findings, LoggedRun, call_of
from clawd_wrap.logs.job import Job
from clawd_wrap.logs.step import Place

Tap = Callable[[bytes], None]


def _ignore(_: object) -> None:
    return


class Log:
    """`raw` is given the unpacked text, and `keep` the text of the runs without its prefixes."""

    def __init__(self, command: str = "", exit_code: int | None = None, *, raw: Tap = _ignore, keep: Tap = _ignore):
        keep_freed_memory()
        self._place = Place(Findings(keep), call=call_of(command))
        self._exit_code = exit_code
        self._raw = raw
        self._job: Job | None = None

    def read(self, file: IO[bytes], name: str = "", advance: Advance = _ignore) -> None:
        """`name` stands for the job, where the file names none."""
        for document in documents(file, advance):
            try:
                self._read(document, self._place._replace(job=document.name or name))
            except ClawdError as error:
                raise ClawdError(f"{document.name}: {error}" if document.name else str(error)) from error

    def finish(self) -> list[LoggedRun]:
        self._place.findings.last_exit = self._exit_code
        self._end_job()
        return self._place.findings.settle()

    def _read(self, document: Document, place: Place) -> None:
        self._end_job()
        head, text = peek(self._tapped(document.chunks))
        if junit.is_xml(head):
            junit.read(text, place)
            return
        self._job = Job(place)
        for block in blocks(text):
            self._job.feed(block)

    def _end_job(self) -> None:
        if self._job:
            self._job.close()
        self._job = None

    def _tapped(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._raw(chunk)
            yield chunk

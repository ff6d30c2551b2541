"""Parts a log into jobs, and takes each through its timestamps and markers."""

import functools
import re

from clawd_wrap.logs.ci import Markers
from clawd_wrap.logs.containers import Containers
from clawd_wrap.logs.findings import Place
from clawd_wrap.logs.prefixes import Timestamps, by_lead, first_lines, leads_most_lines, line_start
from clawd_wrap.logs.steps import Steps

_COLUMNS = r"[^\t\n]{1,300}+\t[^\t\n]{1,300}+\t"
_GH_SIGN, _GH = line_start(rf"{_COLUMNS}\d{{4}}-\d\d-\d\dT"), line_start(f"({_COLUMNS}|)")
_BRANCH = line_start(r"\[Pipeline\] (?:\[[^\]\n]*+\] )?\{ \(Branch: (.{1,200})\)$")
_BRANCH_LIMIT = 500


class Job:
    """Lines that belong to a job inside this one, under `gh run view` or a Jenkins `parallel`, go to their own."""

    def __init__(self, place: Place) -> None:
        self._place = place
        self._timestamps = Timestamps()
        self._steps = Steps(place, functools.partial(Containers, Job))
        self._markers = Markers(self._steps)
        self._inner: dict[bytes, Job] = {}
        self._in_columns = False
        self._branches: dict[bytes, None] = {}

    def feed(self, block: bytes) -> None:
        if not (self._place.depth or self._in_columns):
            self._in_columns = bool(_GH_SIGN.match(block)) or leads_most_lines(_GH_SIGN, first_lines(block))
        if self._in_columns:
            block = self._route(_GH, block)
        block = self._timestamps.strip(block)
        if not self._place.depth and b"(Branch: " in block and len(self._branches) < _BRANCH_LIMIT:
            self._branches |= dict.fromkeys(_BRANCH.findall(block)[:_BRANCH_LIMIT])
        if self._branches:
            block = self._route(re.compile(rb"\n(\[(?:%s)\] |)" % b"|".join(map(re.escape, self._branches))), block)
        self._markers.feed(block)

    def close(self) -> bool:
        """Whether it ran tests."""
        self._markers.flush()
        self._place.findings.count_job(-len(self._inner))
        return sum([*(job.close() for job in self._inner.values()), self._steps.close()]) > 0

    def _route(self, pattern: re.Pattern[bytes], block: bytes) -> bytes:
        lines = by_lead(pattern, block)
        for lead in filter(None, lines):
            name = lead.partition(b"\t")[0] if pattern is _GH else lead[1:-2]
            if name not in self._inner:
                self._place.findings.count_job(+1)
                self._inner[name] = Job(self._place._replace(job="").inside(name.decode(errors="replace")))
            self._inner[name].feed(lines[lead])
        return lines.get(b"", b"")

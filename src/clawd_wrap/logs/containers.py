"""The lines of `docker build` and `docker compose` inside a step, interleaved or not."""

import json
import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from clawd_wrap.logs.findings import Place
from clawd_wrap.logs.prefixes import COLOURS, by_lead, first_lines, leads_most_lines, line_start
from clawd_wrap.logs.runs import CommandLine, command_line_of
from clawd_wrap.logs.steps import Step
from clawd_wrap.output.lines import plain

_DEPTH_LIMIT = 6
_LAST_LINES = 4096
_NAME = r"[\w.-]{1,100}+"
_BUILD_LEAD = r"#\d{1,5}+ (?=\d++\.\d++(?: |$)|\[[^\]\n]{1,200}+\] |DONE |ERROR|CACHED|CANCELED)"
_RESET = r"(?>(?:\x1b\[0m)?)"
_SERVICE_LEAD = rf"(?>(?:\x1b\[2K\r?|\r|\x1b\[[0-9;]*+m){{0,4}}){_NAME} {{1,100}}+\|{_RESET}(?: {_RESET}|$)"
_BUILD, _BUILD_SIGN = line_start(f"({_BUILD_LEAD}|)"), line_start(r"#\d{1,5}+ (?:\d++\.\d++ |\[[^\]\n]{1,200}+\] RUN )")
_SERVICE, _SERVICE_LINE = line_start(f"({_SERVICE_LEAD}|)"), line_start(_SERVICE_LEAD)
_ATTACHING = line_start(rf"Attaching to {_NAME}(?:, |$)")
_NUMBERED_SERVICES = line_start(rf"(?:{COLOURS}{_NAME}(?<=[-_]\d)  ++\|.*+(?:\n|\Z)){{3}}")
_ELAPSED = line_start(r"\d++\.\d++(?: |$)")
_STATUS = line_start(r"(?!\d++\.\d++(?: |$))(.*)")
_EXCERPT = line_start(r"------\n > \[.*+(?>(?:\n(?!------$).*+){0,20})\n------$")


class Sink(Protocol):
    def feed(self, block: bytes) -> None: ...

    def close(self) -> bool: ...


def instruction_call(instruction: str) -> CommandLine:
    """The command of a Dockerfile's RUN."""
    if not (match := re.match(r"RUN ++(?>(?:--\S++ ++)*)(.+)", instruction)):
        return CommandLine()
    with suppress(ValueError, TypeError, RecursionError):
        return command_line_of(shlex.join(json.loads(match[1])) if match[1].startswith("[") else match[1])
    return command_line_of(match[1])


class Containers:
    def __init__(self, job: Callable[[Place], Sink], place: Place) -> None:
        self._job, self._place = job, place
        self._sinks: dict[bytes | str, Sink] = {}
        self._building = self._composing = False

    def divert(self, block: bytes) -> bytes:
        if self._place.depth >= _DEPTH_LIMIT:
            return block
        self._building = self._building or (b"#" in block and bool(_BUILD_SIGN.search(block)))
        if self._building:
            block = _EXCERPT.sub(b"", self._route(_BUILD, block, self._build_step))
        self._composing = self._composing or _shows_compose(block)
        return self._route(_SERVICE, block, self._service) if self._composing else block

    def close(self) -> bool:
        self._place.findings.count_job(-len(self._sinks))
        return sum(sink.close() for sink in self._sinks.values()) > 0

    def _route(self, pattern: re.Pattern[bytes], block: bytes, sink_of: Callable[[bytes], Sink]) -> bytes:
        lines = by_lead(pattern, block)
        for lead in filter(None, lines):
            sink_of(lead).feed(lines[lead])
        return lines.get(b"", b"")

    def _build_step(self, lead: bytes) -> Sink:
        return self._sink(lead, lambda: _BuildStep(self._job, self._place))

    def _service(self, lead: bytes) -> Sink:
        name = plain(lead.decode()).strip("\r |")
        return self._sink(name, lambda: self._job(self._place.inside(name)))

    def _sink(self, key: bytes | str, make: Callable[[], Sink]) -> Sink:
        if key not in self._sinks:
            self._place.findings.count_job(+1)
            self._sinks[key] = make()
        return self._sinks[key]


def _shows_compose(block: bytes) -> bool:
    if b"|" not in block:  # the services' lines may start in the next block
        return bool(_ATTACHING.search(block, max(len(block) - _LAST_LINES, 0)))
    if _ATTACHING.search(block):
        return True
    leads_most = block.count(b"\n") > 2 and leads_most_lines(_SERVICE_LINE, first_lines(block))
    return leads_most or bool(_NUMBERED_SERVICES.search(block))


class _BuildStep:
    """The lines of one number in BuildKit's plain progress. The next build uses the numbers again."""

    def __init__(self, job: Callable[[Place], Sink], place: Place) -> None:
        self._job, self._place = job, place
        self._step: Step | None = None
        self._has_runs = self._clipped = False

    def feed(self, block: bytes) -> None:
        done = 0
        for match in _STATUS.finditer(block):
            self._output(block[done : match.start()])
            self._status(match[1].decode(errors="replace").rstrip())
            done = match.end()
        self._output(block[done:])

    def close(self, exit_code: int | None = None, *, cut_short: bool = False) -> bool:
        if self._step:
            self._step.close(exit_code, cut_short=cut_short or self._clipped)
            self._has_runs |= self._step.has_runs
        return self._has_runs

    def _output(self, text: bytes) -> None:
        if text and not (step := self._step or self._open("", CommandLine())).closed:  # or it is the error's excerpt
            self._clipped |= b"[output clipped, log limit " in text
            step.feed(_ELAPSED.sub(b"\n", text))

    def _status(self, line: str) -> None:
        if line.startswith("["):
            if not self._step or self._step.closed:  # the heading is repeated whenever the step resumes
                stage, _, instruction = line[1:].partition("] ")
                self._open(stage.rpartition(" ")[0].strip(), instruction_call(instruction))
        elif status := re.search(r"exit code: (\d{1,10})$", line):
            self.close(int(status[1]))
        elif line.startswith(("DONE", "CACHED", "CANCELED", "ERROR")):
            self.close(0 if line.startswith("DONE") else None, cut_short=line.startswith(("CANCELED", "ERROR")))

    def _open(self, stage: str, call: CommandLine) -> Step:
        self._clipped = False
        self._step = Step(self._place.inside(stage), call, lambda place: Containers(self._job, place))
        return self._step

"""Test reports in XML and JSON, read as they stream past. Each format turns its entries into `Results`."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from clawd_wrap.logs.findings import Place
from clawd_wrap.logs.reports import dart, json_stream, xml_stream
from clawd_wrap.logs.reports.ctrf import Ctrf
from clawd_wrap.logs.reports.dotnet import NUnit2, NUnit3, Trx, XUnit
from clawd_wrap.logs.reports.javascript import Jest, Mocha
from clawd_wrap.logs.reports.junit import JUnit
from clawd_wrap.logs.reports.results import Results
from clawd_wrap.logs.reports.rspec import RSpec
from clawd_wrap.logs.runs import LoggedRun

_SAMPLE = 1 << 16
_BY_ROOT: dict[str, Callable[[Results], xml_stream.XmlFormat]] = {
    "TestRun": Trx,
    "test-results": NUnit2,
    "test-run": NUnit3,
    "test-suite": NUnit3,
    "assemblies": XUnit,
    "assembly": XUnit,
}
_JSON_FORMATS = (Jest, Mocha, RSpec, Ctrf)
# What npm, yarn and pnpm print before a script's own output.
_BANNER = re.compile(rb"(?:\s*+(?:> |\$ |yarn run ).*+\n){0,6}\s*+")
_XML = re.compile(rb"<(?:\?xml|!DOCTYPE\s++(?!(?i:html))|[\w:]{0,20}(?i:test|assembl)[\w-]{0,20}[\s/>])")
_COMMENT_END = re.compile(rb"-->\s*+<")
_JSON = re.compile(rb'\{\s*+"')
_ANY_JSON = re.compile(rb'\s*+\[?+\s*+\{\s*+"')
_JSON_FAILURE = re.compile(rb'"(?:status|outcome|state|result)"\s*+:\s*+"(?i:fail|broken|unexpected)')


class Report(NamedTuple):
    start: int
    """Where it starts in the text."""
    parse: Callable[[Iterator[bytes], Results], bytes]
    """Takes the chunks that the report needs, and returns what it left of the last."""

    def read(self, chunks: Iterator[bytes], place: Place) -> bytes:
        results = Results(place.findings.keep, place.findings.files)
        rest = self.parse(chunks, results)
        if outcome := results.outcome():
            boss = next((one.boss for one in place.call.invocations if not one.launcher), None) or outcome.boss
            if outcome.failed and any(one.fail_fast for one in place.call.invocations):
                outcome = outcome._replace(complete=False)
            run = LoggedRun(outcome._replace(boss=boss), place.job, place.call, True, results.is_spelt_like(boss))
            place.findings.add([run])
            place.findings.offer((True, True, 0), lambda exit_code: [_judged(run, exit_code)])
        elif results.unknown_format:
            place.findings.not_read(place.job, f"<{results.unknown_format}> is not a format that clawd reads")
        return rest


def report_in(head: bytes) -> Report | None:
    """The report with which a text starts."""
    sample = head[:_SAMPLE]
    start = banner.end() if (banner := _BANNER.match(sample)) else 0
    if _XML.match(sample, start) or (sample.startswith(b"<!--", start) and _COMMENT_END.search(sample)):
        return Report(start, _parse_xml)
    if _JSON.match(sample, start) and (kind := next((one for one in _JSON_FORMATS if one.sign.search(sample)), None)):
        return Report(start, lambda chunks, results: json_stream.parse(chunks, kind(results)))
    events = dart.START.search(sample)
    return Report(events.start(), dart.parse) if events else None


def is_red_json(head: bytes) -> bool:
    """Whether a text is JSON, of whatever format, which says that something failed."""
    return bool(_ANY_JSON.match(head) and _JSON_FAILURE.search(head))


def _parse_xml(chunks: Iterator[bytes], results: Results) -> bytes:
    xml_stream.parse(chunks, lambda root: _BY_ROOT.get(root, JUnit)(results))
    return b""


def _judged(run: LoggedRun, exit_code: int) -> LoggedRun:
    outcome = run.outcome._replace(exit=exit_code)
    if exit_code and outcome.verdict == "passed":
        outcome = outcome._replace(verdict="crashed", failed=None, complete=False)
    return run._replace(outcome=outcome)

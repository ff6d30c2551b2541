"""JUnit XML from any tool, read as it streams past."""

import re
from collections.abc import Iterable
from xml.parsers import expat

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.logs.findings import LoggedRun
from clawd_wrap.logs.junit_results import Results
from clawd_wrap.logs.step import Place

DEPTH_LIMIT = 200
TAG_LIMIT = 8_000_000

_OPENING = re.compile(rb"\s*+<(?:\?xml|!DOCTYPE\s++(?!(?i:html))|!--|test(?:suites?|run)\b)")
# Tools copy colours from a test's output into the report, although XML forbids them.
_FORBIDDEN = bytes({*range(32)} - {*b"\t\n\r"})
_FORBIDDEN_REFERENCE = re.compile(rb"&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcef]|1[0-9a-f]));", re.IGNORECASE)


def is_xml(head: bytes) -> bool:
    return bool(_OPENING.match(head))


def read(chunks: Iterable[bytes], place: Place) -> None:
    results = Results(place.findings.keep)
    try:
        _parse(chunks, results)
    except expat.ExpatError as error:
        raise ClawdError(f"the XML is damaged or cut short: {error}") from error
    if outcome := results.outcome():
        called = next((one.boss for one in place.call.invocations if not one.launcher), None)
        boss = called or outcome.boss
        run = LoggedRun(outcome._replace(boss=boss), place.job, place.call, True, boss == outcome.boss)
        place.findings.add([run])
        place.findings.offer((True, True, 0), lambda exit_code: [_judged(run, exit_code)])


def _judged(run: LoggedRun, exit_code: int) -> LoggedRun:
    outcome = run.outcome._replace(exit=exit_code)
    if exit_code and outcome.verdict == "passed":
        outcome = outcome._replace(verdict="crashed", failed=None, complete=False)
    return run._replace(outcome=outcome)


def _parse(chunks: Iterable[bytes], results: Results) -> None:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.EntityDeclHandler = parser.SkippedEntityHandler = _refuse_entity
    parser.StartElementHandler, parser.EndElementHandler = results.start, results.end
    parser.CharacterDataHandler = results.text
    held, fed = b"", 0
    for chunk in chunks:
        data = held + chunk if fed else (held + chunk).lstrip()
        cut = at if (at := data.rfind(b"&", -12)) >= 0 else len(data)
        text, held = _allowed(data[:cut]), data[cut:]
        parser.Parse(text)  # as a str, which overrules the declared encoding
        fed += len(text.encode())
        if fed - parser.CurrentByteIndex > TAG_LIMIT:
            raise ClawdError(f"the XML has a tag or comment of more than {TAG_LIMIT // 10**6} MB")
        if results.depth > DEPTH_LIMIT:
            raise ClawdError(f"the XML is nested more than {DEPTH_LIMIT} deep")
    parser.Parse(_allowed(held), True)


def _allowed(data: bytes) -> str:
    data = _FORBIDDEN_REFERENCE.sub(b"", data) if b"&#" in data else data
    return data.translate(None, _FORBIDDEN).decode(errors="replace")


def _refuse_entity(name: str, *_: object) -> None:
    raise ClawdError(f"the XML uses the entity {name!r}, and entities are refused")

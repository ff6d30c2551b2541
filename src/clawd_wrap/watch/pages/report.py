"""What is known of the chosen failure, and what its runner printed."""

from collections.abc import Iterator, Sequence

from clawd_wrap.compare.result import Judgement
from clawd_wrap.render.formatting import ago
from clawd_wrap.render.look import GREEN, RED, YELLOW, Look
from clawd_wrap.watch.evidence import Evidence
from clawd_wrap.watch.failures import Entry
from clawd_wrap.watch.pages.source import code_lines
from clawd_wrap.watch.pages.text import is_underline, output_rows, paragraph

_CODE_ROWS = 3
_ORIGINS = {"yours": "your change", "inherited": "inherited: it fails without your changes"}


def report_lines(entry: Entry, evidence: Evidence, look: Look, now: float, cells: int, *, with_code: bool) -> list[str]:
    test = entry.tests[0]
    others = f" and {len(entry.tests) - 1:,} more" if len(entry.tests) > 1 else ""
    lines = paragraph((test.name or "The whole suite") + others, look, cells, bold=True)
    if entry.judgement:
        return lines + _rewrite(entry.judgement, look, cells)
    if test.failure.cause:
        lines += paragraph(test.failure.cause.message, look, cells, RED)
    lines += paragraph(" · ".join(_facts(entry, evidence, now)), look, cells, dim=True)
    if with_code and evidence.sources and not evidence.sources[0].remark:
        lines += code_lines(evidence.sources[0], look, cells, _CODE_ROWS) if evidence.sources[0].place.line else []
    if evidence.problem:
        return [*lines, "", *paragraph(f"({evidence.problem})", look, cells, dim=True)]
    return [*lines, "", *_printed(evidence.report, look, cells)]


def _printed(report: Sequence[str], look: Look, cells: int) -> Iterator[str]:
    """Under a line that had to be broken, an underline would point at the wrong place."""
    rows: list[str] = []
    for line in report:
        if len(rows) < 2 or not is_underline(line):
            yield from (rows := output_rows(line, look, cells))


def _facts(entry: Entry, evidence: Evidence, now: float) -> list[str]:
    place = next((source.place for source in evidence.sources or ()), None)
    facts = [
        f"{place.path}:{place.line or ''}".rstrip(":") if place else "",
        "does not load" if entry.kind == "unloaded" else "",
        f"first failed {ago((now - min(test.since for test in entry.tests)) // 60 * 60)}",
        _ORIGINS.get(entry.origin or "", ""),
        "flaky: it has also passed on the same code" if entry.flaky else "",
    ]
    return list(filter(None, facts))


def _rewrite(judgement: Judgement, look: Look, cells: int) -> list[str]:
    lines = paragraph(f"It passes, but was rewritten: {judgement.reason}", look, cells, YELLOW)
    lines += paragraph("Press v to run it as it was against today's code.", look, cells, dim=True)
    path = None
    for line in judgement.lines:
        if line.path != path:
            path = line.path
            lines += ["", *paragraph(f"{path}:{line.number}", look, cells, dim=True)]
        lines += paragraph(f"{line.sign} {line.text}", look, cells, RED if line.sign == "-" else GREEN)
    return lines

"""The coverage in the newest report of coverage.py, lcov, Cobertura or Istanbul."""

import io
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from defusedxml.ElementTree import iterparse

from clawd_wrap.base.files import decode

SIZE_LIMIT = 32 << 20

_FOLDERS = ("", "coverage", "reports", "build", "target")
_NAMES = (
    "coverage.json",
    "coverage.xml",
    "cobertura.xml",
    "cobertura-coverage.xml",
    "coverage.cobertura.xml",
    "lcov.info",
    "coverage.info",
    "coverage.lcov",
    "coverage-summary.json",
    "coverage-final.json",
)
_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, SyntaxError, TypeError, ValueError)


def coverage(project: str, roots: Iterable[str], chosen: str = "") -> float | None:
    """A percentage from the `chosen` report if it is there, else from the newest in the usual places."""
    usual = (os.path.join(root, folder, name) for root in {project, *roots} for folder in _FOLDERS for name in _NAMES)
    paths = _newest_first([os.path.join(project, os.path.expanduser(chosen))]) + _newest_first(usual)
    return next((percent for percent in map(_read, paths) if percent is not None), None)


def _newest_first(paths: Iterable[str]) -> list[str]:
    dated = []
    for path in filter(os.path.isfile, paths):
        with suppress(OSError):
            dated.append((os.path.getmtime(path), path))
    return [path for _, path in sorted(dated, reverse=True)]


def _read(path: str) -> float | None:
    try:
        if os.path.getsize(path) > SIZE_LIMIT:
            return None
        with open(path, "rb") as file:
            return percent_in(decode(file.read()))
    except OSError:
        return None


def percent_in(report: str) -> float | None:
    report = report.lstrip()
    try:
        percent = {"<": _cobertura, "{": _json}.get(report[:1], _lcov)(report)
    except _MALFORMED:
        return None
    return round(percent, 2) if 0 <= percent <= 100 else None


def _cobertura(report: str) -> float:
    _, root = next(iterparse(io.StringIO(report), events=("start",)))
    if "lines-valid" in root.attrib and "lines-covered" in root.attrib:
        return 100 * int(root.attrib["lines-covered"]) / int(root.attrib["lines-valid"])
    return 100 * float(root.attrib["line-rate"])


def _json(report: str) -> float:
    """Lines, not coverage.py's blend of lines and branches, so that every format of one run agrees."""
    fields: dict[str, Any] = json.loads(report)
    if "totals" in fields:
        totals = fields["totals"]
        if "covered_lines" not in totals:
            return float(totals["percent_covered"])
        return 100 * int(totals["covered_lines"]) / int(totals["num_statements"])
    if "total" in fields:
        return float(fields["total"]["lines"]["pct"])
    hits = [hit for file in fields.values() for hit in _istanbul_lines(file.get("data", file))]
    return 100 * sum(hits) / len(hits)


def _istanbul_lines(file: dict[str, Any]) -> Iterable[bool]:
    lines: dict[int, bool] = {}
    for statement, count in file["s"].items():
        line = file["statementMap"][statement]["start"]["line"]
        lines[line] = lines.get(line, False) or count > 0
    return lines.values()


def _lcov(report: str) -> float:
    lines = report.split("\n")
    if found := sum(int(line[3:]) for line in lines if line.startswith("LF:")):
        return 100 * sum(int(line[3:]) for line in lines if line.startswith("LH:")) / found
    hits = [float(line.split(",")[1]) > 0 for line in lines if line.startswith("DA:")]
    return 100 * sum(hits) / len(hits)

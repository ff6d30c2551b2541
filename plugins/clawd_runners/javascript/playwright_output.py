"""Playwright Test's output."""

import contextlib
import json
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any
from urllib.parse import unquote

from clawd_runners._shared import shield_run
from clawd_runners.javascript.errors import (
    ErrorReader,
    error_line,
    first_line,
    frames_in,
)
from clawd_wrap.api import (
    Failure,
    Reader,
    counted,
    excerpt,
    hookimpl,
    on,
    on_all,
)

_TEST = r"(?:\[([^\]\n]*+)\] › )?([^:\n]++):(\d{1,9}):\d++ › (.*)"
_COUNT = r"  \d+ (?:failed|interrupted|flaky|skipped|did not run|passed(?= \([\d.]++\w+\)$)|errors? w\w+ not a part)\b"
_IN_REPORT = re.compile(r" {4}|\s*+$")
_LOAD_PLACE = re.compile(r"   at [^\s:]++:\d+$")
_BEFORE_RUN = re.compile(rf'(?!Running \d|Error: No tests found|  "suites"|{_COUNT}|::)')
_COLOUR = re.compile(r"\x1b\[[\d;]*+m")
_ERROR_LINES = 1000
_JSON_LIMIT = 8_000_000
_NOTICE = r"::notice title=\S+ Playwright Run Summary::"


class Playwright(ErrorReader):
    boss = "PLAYWRIGHT"
    start = r"Running \d+ tests? using \d"
    wake = (start, r"Error: No tests found", r"at [^\s:]++:\d+$", r'"suites": \[', _NOTICE)
    stop = (r"Testing stopped early after", r"Timed out waiting [\d.]+s for the (?:test suite|entire test run)")

    def begin(self) -> None:
        self.counts: Counter[str] = Counter()
        self.listing = ""
        self.load_error: list[str] = []
        self.json_lines: list[str] = []
        self.json_size = 0

    @on_all(rf"  [✓o]k? ++(?:\d++ )?{_TEST} \([\d.]++\w++\)$")
    def listed_passes(self, tests: list[tuple[str, str, str, str]]) -> None:
        self.run.passes([_name(project, file, title) for project, file, _, title in tests])

    @on(r"  [✘x] ++\d++ (?!.*\(retry #)")
    def listed_failure(self, match: re.Match[str]) -> None:
        self.run.failed_so_far += 1

    @on(rf"  \d++\) {_TEST}")
    def report(self, match: re.Match[str]) -> None:
        name = _name(match[1], match[2], match[4].rstrip("─").rstrip())
        self.read_report(match.string, _IN_REPORT.match, partial(self._error, name))

    def _error(self, name: str, report: list[str]) -> None:
        self.explain(name, first_line(report[1:]), list(frames_in(report)), report)

    @on(rf"{_COUNT}.*")
    def summary_start(self, match: re.Match[str]) -> None:
        if self.run.started or self.argv:
            self._summarise([match[0]])
            self.follow(self._summary_line)

    @on(rf"{_NOTICE}(?P<summary>.*)")
    def github_summary(self, match: re.Match[str]) -> None:
        self._summarise(unquote(match["summary"]).splitlines())

    def _summarise(self, lines: list[str]) -> None:
        self.counts.clear()
        self.run.forget_failures()
        shield_run(self)
        for line in lines:
            self._summary_line(line)

    def _summary_line(self, line: str) -> bool:
        if re.match(_COUNT, line):
            counts, self.listing = self.counts, line.rpartition(" ")[2]
            counts.update(counted(line))
            self.run.count(counts["failed"], counts["passed"] or counts["flaky"], counts["skipped"])
            self.run.stopped |= bool(counts["interrupted"] or counts["did not run"])
            self.run.crashed |= " not a part" in line
        elif test := re.match(rf" {{4}}{_TEST}", line):
            title = test[4].rstrip("─").rstrip()
            if self.listing == "failed":
                self._fail(test[1], test[2], int(test[3]), title)
            elif self.listing == "flaky":
                self.run.passed_on_retry(_name(test[1], test[2], title))
        return line.startswith("  ")

    def _fail(self, project: str | None, file: str, line: int, title: str) -> None:
        self.run.fail(_name(project, file, title), file, line, f"{file} [{project}]" if project else file)

    @on(r'  "suites": \[')
    def json_report(self, match: re.Match[str]) -> None:
        self.json_lines, self.json_size = ["{", match.string], 0
        self.follow(self._json_line)

    def _json_line(self, line: str) -> bool:
        self.json_size += len(line)
        self.json_lines.append(line)
        if line == "}":
            with contextlib.suppress(ValueError, LookupError, TypeError):
                self._read_json(json.loads("".join(self.json_lines)))
        return line.startswith("  ") and self.json_size < _JSON_LIMIT

    def _read_json(self, report: dict[str, Any]) -> None:
        stats = report["stats"]
        self.run.count(stats["unexpected"], stats["expected"] or stats["flaky"], stats["skipped"])
        self.run.crashed = bool(report["errors"])
        self.run.forget_failures()
        for suite in report["suites"]:
            self._read_json_suite(suite, [])

    def _read_json_suite(self, suite: dict[str, Any], groups: list[str]) -> None:
        for spec in suite["specs"]:
            title = " › ".join([*groups, spec["title"]])
            for test in spec["tests"]:
                name = _name(test["projectName"], spec["file"], title)
                if test["status"] == "flaky":
                    self.run.passed_on_retry(name)
                elif test["status"] == "unexpected":
                    self._fail(test["projectName"], spec["file"], spec["line"], title)
                    stack = test["results"][0].get("error", {}).get("stack", "")
                    self._error(name, [name, *_COLOUR.sub("", stack).splitlines()])
        for inner in suite.get("suites", ()):
            self._read_json_suite(inner, [*groups, inner["title"]])

    @on(r"Error: No tests found")
    def nothing_found(self, match: re.Match[str]) -> None:
        self.run.empty = True
        if any(map(_LOAD_PLACE.match, self.load_error)):
            self.fail_to_load("", self.load_error, error_line(self.load_error))

    @on(r"\w*Error: ", _LOAD_PLACE.pattern)
    def early_error(self, match: re.Match[str]) -> None:
        if not self.run.started and len(self.load_error) < _ERROR_LINES:
            self.read_report(match.string, _BEFORE_RUN.match, self.load_error.extend)


def _name(project: str | None, file: str, title: str) -> str:
    """Without the line number, which any edit changes."""
    return f"{file} › {title} [{project}]" if project else f"{file} › {title}"


def _is_report_of(name: str, line: str) -> bool:
    test = re.match(rf"  \d+\) {_TEST}", line)
    return test is not None and _name(test[1], test[2], test[4].rstrip("─").rstrip()) == name


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Playwright]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != Playwright.boss:
        return None
    at = next((at for at, line in enumerate(lines) if _is_report_of(failure.name, line)), len(lines))
    return excerpt(lines[at:], "", r"\S|  \S")

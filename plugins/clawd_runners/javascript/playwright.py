"""Playwright Test."""

import contextlib
import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from clawd_runners._shared import shield_run
from clawd_wrap.api import Command, Failure, Reader, counted, excerpt, hookimpl, on, on_all

PLAYWRIGHT = Command(
    "PLAYWRIGHT",
    "playwright",
    example="npx playwright test",
    locations="node_modules/.bin/playwright",
    manifests="package.json",
    verbs=("test",),
    operands="patterns",
    forwards="options",
    options="""
        --reporter= -j|--workers= --retries= --timeout= --global-timeout= --repeat-each= --output= --trace=
        --browser= --tsconfig= -u|--update-snapshots=? --ui-host= --ui-port= --add-reporter= --last-failed-file=
        --run-agents= --update-source-method=
    """,
    filters="""
        -g|--grep= --grep-invert= --project=* --shard= --last-failed --only-changed=? --test-list=
        --test-list-invert=
    """,
    variants="-c|--config=",
    idle="--list",
    fail_fast="-x --max-failures=",
)


_TEST = r"(?:\[([^\]\n]*+)\] › )?([^:\n]++):(\d{1,9}):\d++ › (.*)"
_COUNT = r"  \d+ (?:failed|interrupted|flaky|skipped|did not run|passed(?= \([\d.]++\w+\)$)|errors? w\w+ not a part)\b"
_JSON_LIMIT = 8_000_000
_NOTICE = r"::notice title=\S+ Playwright Run Summary::"


class Playwright(Reader):
    boss = "PLAYWRIGHT"
    start = r"Running \d+ tests? using \d"
    wake = (start, r"Error: No tests found", r"at [^\s:]++:\d+$", r'"suites": \[', _NOTICE)
    stop = (r"Testing stopped early after", r"Timed out waiting [\d.]+s for the (?:test suite|entire test run)")

    def begin(self) -> None:
        self.counts: Counter[str] = Counter()
        self.listing = self.load_error = False
        self.json_lines: list[str] = []
        self.json_size = 0

    @on_all(rf"  [✓o]k? ++(?:\d++ )?{_TEST} \([\d.]++\w++\)$")
    def listed_passes(self, tests: list[tuple[str, str, str, str]]) -> None:
        self.run.passes([_name(project, file, title) for project, file, _, title in tests])

    @on(r"  [✘x] ++\d++ (?!.*\(retry #)")
    def listed_failure(self, match: re.Match[str]) -> None:
        self.run.failed_so_far += 1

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
            counts, self.listing = self.counts, line.endswith(" failed")
            counts.update(counted(line))
            self.run.count(counts["failed"], counts["passed"] or counts["flaky"], counts["skipped"])
            self.run.stopped |= bool(counts["interrupted"] or counts["did not run"])
            self.run.crashed |= " not a part" in line
        elif self.listing and (test := re.match(rf" {{4}}{_TEST}", line)):
            self.run.fail(_name(test[1], test[2], test[4].rstrip("─").rstrip()), test[2], int(test[3]))
        return line.startswith("  ")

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
            for test in (test for test in spec["tests"] if test["status"] == "unexpected"):
                name = _name(test["projectName"], spec["file"], " › ".join([*groups, spec["title"]]))
                self.run.fail(name, spec["file"], spec["line"])
        for inner in suite.get("suites", ()):
            self._read_json_suite(inner, [*groups, inner["title"]])

    @on(r"   at [^\s:]++:\d+$")
    def load_error_place(self, match: re.Match[str]) -> None:
        self.load_error = True

    @on(r"Error: No tests found")
    def nothing_found(self, match: re.Match[str]) -> None:
        self.run.empty, self.run.crashed = True, self.load_error


def _name(project: str | None, file: str, title: str) -> str:
    """Without the line number, which any edit changes."""
    return f"{file} › {title} [{project}]" if project else f"{file} › {title}"


def _is_report_of(name: str, line: str) -> bool:
    test = re.match(rf"  \d+\) {_TEST}", line)
    return test is not None and _name(test[1], test[2], test[4].rstrip("─").rstrip()) == name


@hookimpl
def clawd_commands() -> list[Command]:
    return [PLAYWRIGHT]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Playwright]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != PLAYWRIGHT.boss:
        return None
    at = next((at for at, line in enumerate(lines) if _is_report_of(failure.name, line)), len(lines))
    return excerpt(lines[at:], "", r"\S|  \S")

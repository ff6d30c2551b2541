"""CTRF, the Common Test Report Format, which names the runner that it comes from."""

import posixpath
import re

from clawd_wrap.logs.reports.javascript import SEPARATORS
from clawd_wrap.logs.reports.json_stream import Entry, JsonFormat
from clawd_wrap.logs.reports.results import Case, Results, State

_BOSSES = {
    **{tool: tool.upper() for tool in ("jest", "vitest", "mocha", "pytest", "go", "dotnet")},
    **dict.fromkeys(("xunit", "nunit", "mstest"), "DOTNET"),
    "gotest": "GO",
}


class Ctrf(JsonFormat):
    sign = re.compile(rb'"reportFormat"\s*+:\s*+"CTRF"|"results"\s*+:\s*+\{\s*+"(?:tool|summary)"\s*+:\s*+\{')
    keys = frozenset(
        {"results", "tool", "summary", "tests", "passed", "failed", "skipped", "pending"}
        | {"name", "status", "suite", "filePath", "file_path", "line", "message", "trace", "flaky"}
    )
    entries = ("/results/tool", "/results/tests")

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        results.boss = "CTRF"

    def entry(self, path: str, entry: Entry) -> None:
        if path == "/results/tests":
            self._test(entry)
        elif not self.results.cases:
            self.results.boss = _BOSSES.get(re.split(r"[ .-]", entry.text("name").lower())[0], "CTRF")

    def end(self, document: Entry) -> None:
        summary = document.part("results").part("summary")
        if "failed" in summary:
            skipped = summary.count("skipped") + summary.count("pending")
            self.results.totals(summary.count("failed"), summary.count("passed"), skipped)

    def _test(self, test: Entry) -> None:
        status = test.text("status")
        state: State = "failed" if status == "failed" else "passed" if status == "passed" else "skipped"
        file = self.results.files.relative(test.text("filePath") or test.text("file_path"))
        name = self._console_name(test, file)
        if name is None:
            self.results.own_spelling, name = False, test.text("name")
        texts, line = (test.text("message"), test.text("trace")), test.count("line") or None
        self.results.add(Case(name, state, file or None, line, *texts, retried=bool(test.flag("flaky"))))

    def _console_name(self, test: Entry, file: str) -> str | None:
        """None if the report lacks a part of it."""
        boss, name = self.results.boss, test.text("name")
        groups = test.texts("suite") or list(filter(None, test.text("suite").split(" > ")))
        if boss in SEPARATORS:
            if not (file and groups):
                return None
            groups = groups[1:] if posixpath.basename(groups[0]) == posixpath.basename(file) else groups
            for separator in (" > ", " "):
                name = name.removeprefix("".join(group + separator for group in groups))
            return SEPARATORS[boss].join([file, *groups, name])
        if boss == "GO":
            return f"{groups[0]}.{name}" if groups else None
        if boss == "PYTEST":
            return name if ".py::" in name else None
        return " › ".join([*groups, name]) if boss == "CTRF" else name

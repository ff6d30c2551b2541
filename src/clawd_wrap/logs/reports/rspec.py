"""The JSON of RSpec."""

import re

from clawd_wrap.logs.reports.json_stream import Entry, JsonFormat
from clawd_wrap.logs.reports.results import Case, Results, State

_PLACEHOLDER = re.compile(r"example at [^ :]++:\d++$")
_LOADING = re.compile(r"^An error occurred (?:while loading (?P<file>.+)\.$|in )", re.MULTILINE)
_ERROR = re.compile(r"^(?P<kind>[A-Z][\w:]*+)(?<=:)\n(?P<message>.*)", re.MULTILINE)


class RSpec(JsonFormat):
    sign = re.compile(rb'"(?:full_description|summary_line|errors_outside_of_examples_count)"\s*+:')
    keys = frozenset(
        {"examples", "id", "full_description", "status", "file_path", "line_number", "messages"}
        | {"exception", "class", "message", "backtrace"}
        | {"summary", "example_count", "failure_count", "pending_count", "errors_outside_of_examples_count"}
    )
    entries = ("/examples",)

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        results.boss = "RSPEC"

    def entry(self, path: str, entry: Entry) -> None:
        # A shared example is defined in one file, and known by the one that includes it.
        defined_in = entry.text("file_path")
        known_by = entry.text("id").rpartition("[")[0] or defined_in
        file = self.results.files.relative(known_by)
        name = f"{file} › {_PLACEHOLDER.sub('', entry.text('full_description')).strip()}"
        status, error = entry.text("status"), entry.part("exception")
        state: State = "failed" if status == "failed" else "passed" if status == "passed" else "skipped"
        line = entry.count("line_number") if known_by == defined_in else 0
        kind, message = error.text("class"), error.text("message").strip()
        message = message if kind.startswith("RSpec::") or not kind else f"{kind}: {message}"
        self.results.add(Case(name, state, file, line or None, message, "\n".join(error.texts("backtrace"))))

    def end(self, document: Entry) -> None:
        if "summary" not in document:
            self.results.run.stopped = "examples" in document
            return
        summary = document.part("summary")
        failed, pending = summary.count("failure_count"), summary.count("pending_count")
        self.results.totals(failed, max(summary.count("example_count") - failed - pending, 0), pending)
        if summary.count("errors_outside_of_examples_count"):
            self.results.run.crashed = True
            for text in document.texts("messages"):
                self._outside_examples(text)

    def _outside_examples(self, text: str) -> None:
        if loading := _LOADING.search(text):
            message = f"{error['kind']} {error['message']}" if (error := _ERROR.search(text)) else ""
            file = self.results.files.relative(loading["file"] or "")
            self.results.add(Case(file, "unloaded", message=message, trace=text))

"""What RSpec prints."""

import posixpath
import re
from collections import Counter
from functools import partial
from itertools import takewhile

from clawd_runners._explaining import ExplainingReader, Explanation, first_paragraph, first_text
from clawd_runners.ruby.errors import COVERAGE_GATE, FRAME, frames
from clawd_wrap.api import Reader, counted, hookimpl, json_string, on

ADDRESS = "0x…"

_DETAILS_KEPT = 100_000
_PLACEHOLDER = re.compile(r"example at [^ :]++:\d++$")
_ADDRESS = re.compile(r"(?<=:)0x[\da-f]{8,16}+")
_AFTER_DETAIL = re.compile(r"\S|  \d++\) ")
_AFTER_LOAD_ERROR = re.compile(r"An error occurred |While loading |Finished in \d|No examples found|Run options: ")
_SOURCE = re.compile(r" *+(?:[\d.]++\) )?Failure/Error:")
_ERROR_CLASS = re.compile(r" *+[A-Z]\w*+(?>(?:::\w++)*):$")
_FILTERS_OF_A_RERUN = ("locations", "ids", "full_description", "last_run_status")
_DOCUMENTATION = frozenset({"-fd", "documentation", "--format=documentation"})
_TREE_END = re.compile(r"Failures:$|Pending: \(|Finished in \d|An error occurred ")
_NOT_PASSED = re.compile(r" \((?:FAILED - \d|PENDING: )")
_STRING = r'"(?>(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-f]{4})*)"'
_JSON_FAILURE = re.compile(
    rf'"id":"([^"\[]++)[^"]*+","description":{_STRING},"full_description":({_STRING}),"status":"failed",'
    rf'"file_path":{_STRING},"line_number":(\d{{1,9}})'
)


class RSpec(ExplainingReader):
    boss = "RSPEC"
    wake = (
        r"Failures:$",
        r"Finished in \d.* \(files took ",
        r"No examples found\.",
        r"An error occurred (?:while loading|in an? `)",
        r'\{"version":"3\.[\w.]++","(?:examples|messages|seed)"',
    )
    stop = r"RSpec is shutting down "

    def begin(self) -> None:
        self.detailed = self.detailed_before_summary = self.listed = 0
        self.details: list[Explanation] = []
        self.groups: list[str] = []
        self.after_blank = True
        # The documentation format prints no file, so it names passed tests only if the command lists whole files.
        self.files = [posixpath.normpath(word) for word in self.argv if word.endswith("_spec.rb")]
        if self.files and _DOCUMENTATION.intersection(self.argv):
            self.follow(self.tree_line)

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        if self.run.finished or unfinished_line.strip(".F*"):
            return super().so_far(unfinished_line)
        return unfinished_line.count("F"), unfinished_line.count(".")

    def tree_line(self, line: str) -> bool:
        if _TREE_END.match(line):
            return False
        depth = (len(line) - len(line.lstrip())) // 2
        if line and (depth or self.after_blank):
            self.groups[depth:] = [line.strip()]
            if not _NOT_PASSED.search(line):
                self.run.passes([f"{file} › {title}" for file in self.files for title in _titles(self.groups)])
        self.after_blank = not line
        return True

    @on(r"(?:Run options:| ) include \{:?(?P<key>\w++)")
    def only_tagged(self, match: re.Match[str]) -> None:
        """A tag may come from a file of options in the user's home."""
        self.run.narrowed = match["key"] not in _FILTERS_OF_A_RERUN

    @on(r"All examples were filtered out; ignoring ")
    def tag_ignored(self, match: re.Match[str]) -> None:
        self.run.narrowed = False

    @on(r"Failures:$")
    def details_heading(self, match: re.Match[str]) -> None:
        self.detailed, self.details = 0, []

    @on(r"  \d++\) ")
    def detail(self, match: re.Match[str]) -> None:
        self.detailed += 1
        if len(self.details) < _DETAILS_KEPT:
            self.gather(
                match.string, _AFTER_DETAIL.match, lambda lines: self.details.append(self.held(_explained(lines)))
            )

    @on(r"An error occurred while loading (?P<file>.+?)\.(?:$| - Did you)", r"While loading (?P<file>.+?) an? `")
    def load_error(self, match: re.Match[str]) -> None:
        self.gather(match.string, _AFTER_LOAD_ERROR.match, partial(self.not_loaded, posixpath.normpath(match["file"])))

    @on(r"An error occurred in a `before\(:suite\)` hook")
    def set_up_error(self, match: re.Match[str]) -> None:
        self.gather(match.string, _AFTER_LOAD_ERROR.match, partial(self.not_loaded, ""))

    def not_loaded(self, file: str, report: list[str]) -> None:
        """RSpec then runs no example at all."""
        self.run.fail_to_load(file if file.endswith("_spec.rb") else "", *_explained(report))
        self.run.not_reached("")

    @on(COVERAGE_GATE)
    def coverage_too_low(self, match: re.Match[str]) -> None:
        self.run.gated = True

    @on(r"Finished in \d.* \(files took ")
    def timing(self, match: re.Match[str]) -> None:
        self.follow(self.totals)

    def totals(self, line: str) -> bool:
        if re.match(r"\d++ examples?, \d++ failures?", line):
            detailed, details = self.detailed, self.details
            self.leave_summary()
            self.take(counted(line))
            self.detailed, self.detailed_before_summary, self.listed = 0, detailed, 0
            self.details = details
        return False

    def leave_summary(self) -> None:
        """An earlier summary is another process's if it adds up; otherwise a test printed it."""
        if not self.run.finished:
            return
        if not self.argv and self.detailed_before_summary >= self.listed == self.run.failed:
            self.next_run()
        self.run.forget_failures()

    def take(self, counts: Counter[str]) -> None:
        failed, pending = counts["failure"] + counts["failures"], counts["pending"]
        self.run.count(failed, max(counts["example"] + counts["examples"] - failed - pending, 0), pending)
        self.run.crashed = any(words.endswith("outside of examples") for words in counts)

    @on(r"rspec '?(?P<file>[^:\[\n]++)(?::(?P<line>\d{1,9})|\[[\d:]++\]'?) # (?P<title>.*)")
    def rerun_line(self, match: re.Match[str]) -> None:
        if self.run.finished:
            self.listed += 1
            name = self.fail(match["file"], match["title"], int(match["line"]) if match["line"] else None)
            if self.listed <= len(self.details) and name in self.run.failures:
                self.explain(name, *self.details[self.listed - 1])

    @on(r'\{"version":"3\.[\w.]++","(?:examples|messages|seed)".*')
    def json_report(self, match: re.Match[str]) -> None:
        """One line, which is cut if it is long: then it shows only the first failures."""
        self.discard_run()
        for path, title, line in _JSON_FAILURE.findall(match[0]):
            self.fail(path, json_string(title), int(line))
        if summary := re.search(r'"summary_line":"([^"]*+)"', match[0]):
            self.take(counted(summary[1]))
        else:
            self.run.started = self.run.stopped = True

    def fail(self, path: str, title: str, line: int | None) -> str:
        """An example without a description is named after its matcher, which may show an object's address."""
        file = posixpath.normpath(path)
        name = f"{file} › {_ADDRESS.sub(ADDRESS, _PLACEHOLDER.sub('', title)).strip()}"
        self.run.fail(name, file, line)
        return name


def _titles(groups: list[str]) -> set[str]:
    """RSpec puts no space between a class and `#method`, but does if the class was given as a string."""
    spaced = " ".join(groups)
    return {spaced, re.sub(r" (?=[#.]|::)", "", spaced, count=1)}


def _explained(report: list[str]) -> Explanation:
    """After the failing source come an error's class and message, or a matcher's message, and then the trace."""
    body = list(takewhile(lambda line: not FRAME.match(line), report[1:]))
    for at, line in enumerate(body):
        if _ERROR_CLASS.match(line):
            return Explanation(f"{line.strip()} {first_text(body[at + 1 :])}", frames(report), report)
    source = next((at for at, line in enumerate(body) if _SOURCE.match(line)), -1)
    if source >= 0 and body[source].endswith("Error:") and "" in body[source:]:  # the source has several lines
        source = body.index("", source)
    return Explanation(first_paragraph(body[source + 1 :], 2), frames(report), report)


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [RSpec]

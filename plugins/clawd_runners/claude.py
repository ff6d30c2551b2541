"""claude plugin test."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from clawd_runners._explaining import ExplainingReader, first_text
from clawd_wrap.api import Command, Failure, Reader, excerpt, hookimpl, on, on_all, untwinned

PLUGIN = Command(
    "PLUGIN",
    "claude",
    example="claude plugin test",
    manifests=".claude-plugin",
    verbs=("plugin test", "plugins test"),
    hints="test",
    runs_here=True,
)


_DURATION = re.compile(r" \[[\d.]++m?s\]$")


class PluginTest(ExplainingReader):
    boss = "PLUGIN"
    outranks = ("BUN",)
    wake = start = r"Testing the mod in "

    def begin(self) -> None:
        self.file = ""
        self.counts: Counter[str] = Counter()

    @on(r"(?P<file>\S.*\.[cm]?[jt]sx?):$")
    def file_line(self, match: re.Match[str]) -> None:
        self.file = match["file"]

    @on_all(r"(?:\(pass\)|✓) (.+)")
    def passes(self, titles: list[str]) -> None:
        self.run.passes([self.named(title) for title in titles])

    @on(r"(?:\(fail\)|✗) (?P<title>.+)")
    def fails(self, match: re.Match[str]) -> None:
        self.run.fail(name := self.named(match["title"]), self.file or None)
        self.gather(match.string, re.compile(r" ?\S").match, partial(self.reported, name))

    def reported(self, name: str, report: list[str]) -> None:
        self.explain(name, first_text(report[1:]), (), report)

    @on(r" ++(?P<number>\d{1,12}) (?P<kind>pass|fail|skip|todo|error)s?$")
    def count_line(self, match: re.Match[str]) -> None:
        if match["kind"] == "pass":
            self.counts.clear()
        self.counts[match["kind"]] = int(match["number"])

    @on(r"Ran \d++ tests? across \d++ files?")
    def totals(self, match: re.Match[str]) -> None:
        if self.run.started or self.argv:
            self.run.count(self.counts["fail"], self.counts["pass"], self.counts["skip"] + self.counts["todo"])
            self.run.crashed = bool(self.counts["error"])

    def named(self, title: str) -> str:
        return f"{self.file} > {_DURATION.sub('', title)}"


@hookimpl
def clawd_commands() -> list[Command]:
    return [PLUGIN]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [PluginTest]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    name, nth = untwinned(failure.name)
    file, _, title = name.partition(" > ")
    if boss != PLUGIN.boss or f"{file}:" not in lines:
        return None
    start = rf"(?:\(fail\)|✗) {re.escape(title)}(?: \[[\d.]+m?s\])?$"
    return excerpt(lines[lines.index(f"{file}:") :], start, r" ?\S", nth=nth)

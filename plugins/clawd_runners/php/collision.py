"""Collision, which prints the results of Pest and of `artisan test`."""

import re

from clawd_wrap.api import Reader, counted, hookimpl, on, on_all

_DURATION = re.compile(r" [\d.]++s$")
_KINDS = "(?:deprecated|failed|warnings?|risky|incomplete|notices?|todos?|skipped|passed|pending)"


class Collision(Reader):
    boss = "PEST"
    also = ("ARTISAN",)
    wake = (
        r"PASS  \w+\\",
        r"FAIL(?:ED)?  \w+\\",
        rf"Tests:  +\d+ {_KINDS}(?:, \d+ {_KINDS})*(?: \(\d+ assert|$)",
        r"INFO  No tests found",
    )
    empty = r" ++INFO  No tests found"

    def begin(self) -> None:
        self.subject = ""
        self.listed = False

    @on(r"  (?:Duration|Time): ++[\d.]++s")
    def timing(self, match: re.Match[str]) -> None:
        if self.run.finished and not self.argv:
            self.next_run()

    @on(r" {2,3}(?:PASS|FAIL|WARN|DEPR|RISK|TODO|NOTI)  (?P<subject>\S++)")
    def heading(self, match: re.Match[str]) -> None:
        self.subject = match["subject"]

    @on_all(r"  ✓ (.+)")
    def passes(self, titles: list[str]) -> None:
        self.run.passes([self.named(title) for title in titles])

    @on(r"  ⨯ (?P<title>.+)")
    def mark(self, match: re.Match[str]) -> None:
        if self.subject:
            self.listed = True
            self.run.fail(self.named(match["title"]))

    @on(r"(?: {2,3}FAILED  |  • )(?P<subject>[\w\\]++) > (?P<title>.+)")
    def detail(self, match: re.Match[str]) -> None:
        """Cut shorter than the list's names, so used only when there is no list: compact and parallel runs."""
        if not self.listed:
            self.run.fail(f"{match['subject']} > {match['title'].partition('  ')[0].strip()}")

    @on(rf"  Tests:  ++(?P<counts>\d++ {_KINDS}(?>(?:, \d++ {_KINDS})*))(?: \(| *+$)")
    def totals(self, match: re.Match[str]) -> None:
        counts = counted(match["counts"])
        skipped = sum(counts[kind] for kind in ("skipped", "incomplete", "todo", "todos"))
        self.run.count(counts["failed"], counts.total() - counts["failed"] - counts["pending"] - skipped, skipped)
        self.run.stopped = bool(counts["pending"])

    def named(self, title: str) -> str:
        return f"{self.subject} > {_DURATION.sub('', title.rstrip()).partition(' → ')[0].strip()}"


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Collision]

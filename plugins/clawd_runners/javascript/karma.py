"""Karma."""

import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._shared import lines_from
from clawd_runners.javascript.errors import ErrorReader, first_line, frames_in
from clawd_runners.javascript.group_tree import Tree
from clawd_runners.javascript.spellings import in_both_cases
from clawd_wrap.api import Command, Failure, Reader, excerpt, hookimpl, on, untwinned

_DECLARED = Command(
    "KARMA",
    "karma",
    example="npx karma start",
    locations="node_modules/.bin/karma",
    manifests="package.json",
    verbs=("start", "run"),
    operands="ignored",
    forwards="script",
    options="--browsers= --reporters= --port= --log-level= --capture-timeout= --report-slower-than= --format-error=",
    filters="--grep=",
)
KARMA = in_both_cases(_DECLARED)


_BROWSER = r"(?P<browser>[A-Z][^()\n]*+\([^()\n]*+\))"
_BROWSERS = ("Chrom", "HeadlessChrome", "Firefox", "WebKit", "Safari", "Edge", "Electron", "PhantomJS")
_TREE_LINE = r"(?P<indent>(?>(?:  )+))(?:(?P<mark>[✓✔✗✖-]) )?(?P<title>\S.*)"
_IN_REPORT = re.compile(r"\t")
_IN_RECAP = re.compile(r"(?! *+[✓✔✗✖] )\s")


def _failed_in(tree: Tree, match: re.Match[str]) -> str | None:
    """Follow one line of the tree, and name its spec if that failed."""
    depth = len(match["indent"]) // 2 - 1
    if not match["mark"]:
        tree.open(depth, match["title"])
    elif match["mark"] in "✗✖" and not match["title"].endswith("(skipped)"):
        return tree.name(depth, match["title"])
    return None


class Karma(ErrorReader):
    """Every browser runs the same specs, so a spec that fails in several counts once."""

    boss = "KARMA"
    outranks = ("MOCHA", "JASMINE")
    start = r"[\d :.]++INFO \[karma(?:-server)?\]: Karma v"
    wake = (
        r"START:$",
        r"\d+ \d\d \d{4} [\d:.]++INFO \[karma",
        *(rf"{name}[^()\n]*+\([^()\n]*+\)(?:: Executed| .* FAILED$)" for name in _BROWSERS),
    )

    def begin(self) -> None:
        self.in_recap = False
        self.browsers: dict[str, tuple[int, int, int, bool]] = {}
        self.names_from: dict[str, str] = {}
        self.tree = Tree(" ")

    @on(
        rf"{_BROWSER}: Executed (?P<ran>\d{{1,12}}) of (?P<total>\d{{1,12}})(?: \((?P<failed>\d{{1,12}}) FAILED\))?"
        r"(?: \(skipped (?P<skipped>\d{1,12})\))?(?P<broken> ERROR| DISCONNECTED)?"
    )
    def executed(self, match: re.Match[str]) -> None:
        ran, total, failed, skipped = (int(match[group] or 0) for group in ("ran", "total", "failed", "skipped"))
        if not ran and self.run.finished and any(self.browsers.get(match["browser"], ())[:2]):
            self.next_round()
        self.browsers[match["browser"]] = failed, ran - failed, skipped, ran + skipped >= total
        failures, passes, skips, ended = zip(*self.browsers.values(), strict=True)
        self.run.count(max(*failures, len(self.names_from) if any(failures) else 0), min(passes), max(skips))
        self.run.started, self.run.finished = True, all(ended)
        # Older versions say ERROR after any failure.
        self.run.crashed |= bool(match["broken"]) and not (failed and all(ended))

    @on(rf"{_BROWSER} (?P<name>.+) FAILED$")
    def failed_spec(self, match: re.Match[str]) -> None:
        self._fail(match["name"], match["browser"], match.string)

    def _fail(self, name: str, browser: str, heading: str) -> None:
        if self.names_from.get(name, browser) == browser and self.run.passing_room.take([name]):
            self.names_from[name] = browser
            self.run.fail(name)
            belongs = _IN_RECAP.match if self.in_recap else _IN_REPORT.match
            self.read_report(heading, belongs, partial(self._error, name))

    def _error(self, name: str, report: list[str]) -> None:
        if error := report[2 if self.in_recap else 1 :]:  # there the browser comes first
            self.explain(name, first_line(error), list(frames_in(error)), report)

    @on(r"FAILED TESTS:$")
    def recap(self, match: re.Match[str]) -> None:
        self.in_recap = True

    @on(rf"{_BROWSER} ERROR$")
    def browser_error(self, match: re.Match[str]) -> None:
        if not any(failed or passed for failed, passed, *_ in self.browsers.values()):
            self.read_report(match.string, re.compile("  ").match, partial(self.fail_to_load, ""))

    @on(r"[\d :.]++ERROR \[(?:coverage|reporter\.coverage-istanbul)\]: .*does not meet ")
    def coverage_gate(self, match: re.Match[str]) -> None:
        self.run.gated = True

    @on(_TREE_LINE)
    def tree_line(self, match: re.Match[str]) -> None:
        """The spec and mocha reporters."""
        if name := _failed_in(self.tree, match):
            self._fail(name, "", match.string)

    @on(r"SUMMARY:$")
    def mocha_summary(self, match: re.Match[str]) -> None:
        self.run.count(0, 0, 0)
        self.follow(self._mocha_count)

    def _mocha_count(self, line: str) -> bool:
        match = re.fullmatch(r"\S (\d{1,12}) tests? (completed|failed|skipped|slow)", line)
        if match and match[2] != "slow":
            setattr(self.run, match[2].replace("completed", "passed"), int(match[1]))
        return bool(match)

    @on(r"TOTAL: (?:(?P<failed>\d{1,12}) FAILED, )?(?P<passed>\d{1,12}) SUCCESS")
    def total_line(self, match: re.Match[str]) -> None:
        if not self.browsers:
            self.run.count(int(match["failed"] or 0), int(match["passed"]))


@hookimpl
def clawd_commands() -> list[Command]:
    return [KARMA]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Karma]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != KARMA.boss:
        return None
    name, nth = untwinned(failure.name)
    # Every browser reports the spec, so namesakes are counted within one.
    heading = next(filter(re.compile(rf"{_BROWSER} {re.escape(name)} FAILED$").match, lines), "")
    return excerpt(lines, f"{re.escape(heading)}$", r"\S", nth=nth) if heading else _report_in_tree(lines, name, nth)


def _report_in_tree(lines: Sequence[str], name: str, nth: int) -> list[str] | None:
    lines, tree, starts = lines_from(lines, "FAILED TESTS:$"), Tree(" "), []
    for at, match in enumerate(map(re.compile(_TREE_LINE).match, lines)):
        if match and _failed_in(tree, match) == name:
            starts.append(at)
    return excerpt(lines[starts[:nth][-1] :], "", r" *+[✓✔✗✖] |\S|$") if starts else None

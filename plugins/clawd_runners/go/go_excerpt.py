"""One Go test's report in a saved log."""

import re
from collections.abc import Sequence

from clawd_runners._volatile_names import masked
from clawd_runners.go.go_causes import has_timed_out, tests_running
from clawd_runners.go.go_events import OUTPUT_EVENT
from clawd_wrap.api import Failure, hookimpl, json_string, untwinned


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != "GO":
        return None
    test = untwinned(failure.name)[0].removeprefix(f"{failure.unit}.")
    return _report(_lines_in_events(lines, failure.unit) or _lines_of(failure.unit, lines), test)


def _lines_in_events(lines: Sequence[str], package: str | None) -> list[str]:
    """As -v prints them."""
    texts, owner = [], None
    for event in map(re.compile(OUTPUT_EVENT).match, lines):
        if event and event["package"] == package and event["test"]:
            if event["test"] != owner:
                texts.append(f"=== NAME  {json_string(event['test'])}\n")
                owner = event["test"]
            texts.append(json_string(event["text"]))
    # Decoding may bring back escape sequences.
    return [
        re.sub(r"\x1b\[[\d;]*+m|[\x00-\x1f\x7f-\x9f]", "", line.expandtabs()) for line in "".join(texts).splitlines()
    ]


def _lines_of(package: str | None, lines: Sequence[str]) -> Sequence[str]:
    first = 0
    for at, line in enumerate(lines):
        if closing := re.match(r"(?:ok|FAIL|\?)\s++(\S++)", line):
            if closing[1] == package:
                return lines[first:at]
            first = at + 1
    return lines


def _report(lines: Sequence[str], test: str) -> list[str] | None:
    """With -v, the lines of parallel tests alternate, and each stretch is led by its test's name."""
    report: list[str] = []
    owner = ""
    for at, line in enumerate(lines):
        if heading := re.match(r"(?:=== [A-Z]++ ++|[^-]*+--- [A-Z]++: )(\S++)|(?:FAIL|PASS)$", line):
            owner = masked(heading[1] or "")
        elif has_timed_out([line]):
            return [*report, *lines[at:]] if test in tests_running(lines[at:]) else report or None
        elif line.startswith("panic: ") and report and test.startswith(f"{owner}/"):
            owner = test  # -json gives a subtest's panic to its parent.
        if owner == test and not line.startswith("=== "):
            report.append(line)
    return report or None

"""AVA."""

import re
from collections import Counter, deque
from collections.abc import Sequence
from functools import partial

from clawd_runners._selecting import Answer, all_of, any_of, in_paths, searches, values
from clawd_runners._shared import literal, split_before
from clawd_runners.javascript.errors import ErrorReader, error_line, frames_in, outermost
from clawd_runners.javascript.rerun import batches, exact_paths, runner_call
from clawd_runners.javascript.selected import answers, file_of, is_whole_file, only_known, operands
from clawd_wrap.api import (
    Command,
    Failure,
    Frame,
    Invocation,
    Reader,
    Selection,
    counted,
    excerpt,
    hookimpl,
    on,
    on_all,
    untwinned,
)

AVA = Command(
    "AVA",
    "ava",
    example="npx ava",
    locations="node_modules/.bin/ava",
    manifests="package.json",
    idle_verbs="reset-cache",
    forwards="script",
    options="-c|--concurrency= -T|--timeout= --node-arguments=",
    filters="-m|--match=",
    variants="--config=",
    fail_fast="--fail-fast",
)


_COUNT = (
    r"  \d+ (?:tests? (?:passed|failed|skipped|todo|remained)|hooks? failed|known failure|uncaught exc|unhandled rej)"
)
_PLACE = re.compile(r"  ([^\s:]++):(\d{1,9})$")
_SOURCE = re.compile(r" ++\d++:")
_IN_EXCEPTION = re.compile(r"$|  (?![✘✖✔─]|Uncaught exception in |\d++ (?:tests? |uncaught ))")


class Ava(ErrorReader):
    """Titles are led by their file only when several files run, so names leave it out."""

    boss = "AVA"
    wake = (r"[✘✖] ", r"─$", r"Uncaught exception in ")
    empty = (r"  [✘✖] Couldn.t find any (?:files to test|matching tests)", r"  [✘✖] No tests found in ")

    def begin(self) -> None:
        self.announced: deque[str] = deque(maxlen=100_000)
        self.counts: Counter[str] = Counter()
        self.ruled = False

    @on_all(r"  ✔ (?!\[expected fail\])")
    def ticks(self, marks: list[str]) -> None:
        self._open_run()
        self.run.passed_so_far += len(marks)

    @on(r"  (?:✘ \[fail\]:|✖(?! Couldn| No tests| Timed out| \S+ exited| \d+ tests? remaining)) (?P<text>.+)")
    def failed_test(self, match: re.Match[str]) -> None:
        self._open_run()
        self.announced.append(match["text"][:1000])
        self.run.failed_so_far += 1

    @on(r"  Uncaught exception in (?P<file>.+)")
    def uncaught(self, match: re.Match[str]) -> None:
        self.read_report(match.string, _IN_EXCEPTION.match, partial(self.fail_to_load, match["file"]))

    @on(r"  ─$")
    def rule(self, match: re.Match[str]) -> None:
        if not self.ruled:
            self.run.forget_failures()
        self.ruled = True
        self.counts.clear()
        self.follow(self._report_line)

    def _report_line(self, line: str) -> bool:
        if self._is_title(line):
            self.announced.popleft()
            self.read_report(line, self._in_report, self._failure)
            return True
        return line != "  ─" and not re.match(_COUNT, line)

    def _is_title(self, line: str) -> bool:
        """Only a report's title shows where the title ends and the message starts in the line that announced it."""
        return bool(self.announced and line.strip() and f"  {self.announced[0]} ".startswith(f"{line[:1002]} "))

    def _in_report(self, line: str) -> bool:
        return not (line == "  ─" or self._is_title(line) or re.match(_COUNT, line))

    def _failure(self, report: list[str]) -> None:
        name = report[0].rpartition(" › ")[2].strip()
        frames = list(frames_in(report))
        places = [Frame(place[1], int(place[2])) for place in map(_PLACE.match, report) if place]
        self.run.fail(name, *next(iter(places), outermost(frames)) or (None, None))
        said = [line for line in report[1:] if not (_PLACE.match(line) or _SOURCE.match(line))]
        self.explain(name, error_line(said), frames, report)
        self.follow(self._report_line)

    @on(rf"{_COUNT}.*")
    def count_line(self, match: re.Match[str]) -> None:
        if not self.ruled:
            return
        counts = self.counts
        counts.update(counted(re.sub(r"s\b", "", match[0])))
        ticks = self.run.passed_so_far if self.argv else None
        passed = counts["test passed"] or (ticks if counts["test failed"] else 0)
        self.run.count(
            counts["test failed"] + counts["hook failed"], passed, counts["test skipped"] + counts["test todo"]
        )
        self.run.crashed |= bool(counts["uncaught exception"] or counts["unhandled rejection"])
        self.run.stopped |= bool(counts["hook failed"]) or " remained" in match[0]
        if self.announced:
            self.follow(self._report_line)

    def _open_run(self) -> None:
        if self.run.finished:
            self.next_run()


def _picked(selection: Selection, folder: str, failure: Failure) -> Answer:
    globs = [] if is_whole_file(failure) else values(selection, "--match")
    named = any_of(_matches(glob, untwinned(failure.name)[0]) for glob in globs) if globs else True
    if operands(selection) or any(glob.startswith("!") for glob in globs):
        return None
    return all_of([only_known(selection, "--match"), in_paths(selection, file_of(failure)), named])


def _matches(glob: str, title: str) -> Answer:
    return searches(f"^{'.*'.join(map(literal, glob.split('*')))}$", title, ignore_case=True)


def _naming(tests: list[Failure]) -> list[str]:
    """A leading `!` would mean "all but"."""
    return list(dict.fromkeys(f"--match={re.sub('^!', '*', untwinned(test.name)[0])}" for test in tests))


@hookimpl
def clawd_commands() -> list[Command]:
    return [AVA]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Ava]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    return answers(AVA, selection, folder, failures, _picked) if boss == AVA.boss else None


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    call = runner_call(AVA, invocation)
    if boss != AVA.boss or not call:
        return None
    lead, arguments = call
    # A test's file is not always known, so only the files that did not load replace the paths.
    kept, passed_on = split_before(arguments.without("--match", "--fail-fast", "--watch", "-w"))
    bare = split_before(arguments.without_selection("--fail-fast", "--watch", "-w"))[0]
    return [
        [
            *lead,
            *([*kept, *_naming(tests)] if tests or not files else [*bare, *exact_paths(files, invocation)]),
            *passed_on,
        ]
        for files, tests in batches(failures)
    ]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != AVA.boss:
        return None
    name, nth = untwinned(failure.name)
    found = excerpt(lines, rf"  (?![✘✖✔])(?:.* › )?{re.escape(name)}$", "  ─$", nth=nth)
    # Three blank lines part one report from the next.
    return found and "\n".join(found).partition("\n\n\n\n")[0].split("\n")

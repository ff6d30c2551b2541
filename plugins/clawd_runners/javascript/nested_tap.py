"""The TAP of Vitest and Deno, whose top level counts files and parents rather than tests."""

import re
from functools import partial

from clawd_runners.javascript.errors import ErrorReader, tap_error
from clawd_runners.javascript.group_tree import Tree
from clawd_wrap.api import Reader, hookimpl, json_string, on

_RESULT = r"(?P<indent> *+)(?P<failed>not )?ok \d++ - (?P<title>.*)"
_NOTE = re.compile(r" # (?:time=|(?P<skipped>SKIP|TODO))")


class VitestTap(ErrorReader):
    boss = "VITEST"
    outranks = ("BATS", "TAP")
    wake = r"[>$] vitest .*--reporter[= ]tap"

    def begin(self) -> None:
        self.tree = Tree(" > ")
        self.files_left = self.skipped = 0

    @on(r"1\.\.(?P<files>\d{1,9})$")
    def plan(self, match: re.Match[str]) -> None:
        self.files_left = int(match["files"])

    @on(_RESULT)
    def result(self, match: re.Match[str]) -> None:
        depth, (title, skipped) = len(match["indent"]) // 4, _noted(match["title"])
        if match["title"].endswith(" {"):
            self.tree.open(depth, title)
            self.run.started = bool(self.files_left)
        elif not depth:
            self.run.crashed |= bool(match["failed"]) and self.run.started
            self.file_ended(match)
        elif skipped:
            self.skipped += 1
        elif self.run.started and match["failed"]:
            failure = partial(self._failure, self.tree.name(depth, title))
            self.read_report(match.string, re.compile(f"{match['indent']}  ").match, failure)
        elif self.run.started:
            self.run.passes([self.tree.name(depth, title)])

    def _failure(self, name: str, block: list[str]) -> None:
        self.fail(name, self.tree.groups[0], None, tap_error(block), block)

    @on(r"\}$")
    def file_ended(self, match: re.Match[str]) -> None:
        self.files_left -= 1
        if self.run.started and not self.files_left:
            self.run.count(self.run.failed_so_far, self.run.passed_so_far, self.skipped)


class DenoTap(ErrorReader):
    """Steps come before their test. A failure's message says whether only its steps failed."""

    boss = "DENO"
    outranks = ("BATS", "TAP")
    wake = r"# \./\S+\.[cm]?[jt]sx?$"

    def begin(self) -> None:
        self.file = self.test = self.failing = ""

    @on(r"# \./(?P<file>.+)")
    def file_line(self, match: re.Match[str]) -> None:
        self.file = match["file"]

    @on(r"# Subtest: (?P<title>.*)")
    def test_with_steps(self, match: re.Match[str]) -> None:
        self.test = match["title"]

    @on(_RESULT)
    def result(self, match: re.Match[str]) -> None:
        title, skipped = _noted(match["title"])
        name = f"{self.file} > {self.test} ... {title}" if match["indent"] else f"{self.file} > {title}"
        self.failing = name if match["failed"] and self.file else ""
        if not (match["failed"] or skipped or match["indent"]):
            self.run.passes([name])

    @on(r' ++\{"message":"(?!\d+ test steps? failed\.")(?P<text>(?>(?:[^"\\\n]++|\\.)*))')
    def own_error(self, match: re.Match[str]) -> None:
        if self.failing:
            error = json_string(f'"{match["text"]}"').splitlines()
            self.fail(self.failing, self.file, None, error, error)

    @on(r"1\.\.\d+$")
    def plan(self, match: re.Match[str]) -> None:
        if self.file:
            self.run.count(self.run.failed_so_far, self.run.passed_so_far)


def _noted(text: str) -> tuple[str, bool]:
    """A title, and whether the note after it says that the test did not run."""
    note = _NOTE.search(text)
    return (text[: note.start()], bool(note["skipped"])) if note else (text.removesuffix(" {"), False)


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [VitestTap, DenoTap]

"""What panics and the compiler print."""

import re
from collections.abc import Sequence

from clawd_runners._explaining import ExplainingReader, Explanation, Place, first_text, places
from clawd_wrap.api import on

_PLACE = r"(?P<file>[^\s:]++):(?P<line>\d{1,9})"
PANIC = r"thread '(?P<name>[^'\n]{1,1000}+)' (?:\(\d++\) )?(?:panicked at |(?P<overflow>has overflowed its stack))"
AFTER_PANIC = re.compile(r"$|test \S|(?:FAILED|ok)$|thread '|failures:$|error: |.{12} \[| +(?:Running|Doc-tests) ")
# Before Rust 1.73 the message came first, in quotes, and the place at the end of its last line.
_PANIC = re.compile(rf" *+{PANIC}(?:{_PLACE}:\d++:$|'(?P<quoted>.*))?")
_AFTER_QUOTE = re.compile(rf"', {_PLACE}:\d++$")
_FRAME = re.compile(rf" ++at {_PLACE}")
_SIDE = re.compile(r" *+(?:left|right): ")
_NO_PANIC = re.compile(rf" *+note: (?P<message>test did not panic as expected)(?: at {_PLACE})?")
_RETURNED = re.compile(r" *+(?:Error: |error(?:\[E\d++\])?: |\(test (?:aborted|timed out))")
_ARROW = re.compile(rf" *+--> {_PLACE}")
_AFTER_ERROR = re.compile(r"$|error[\[:]|warning: | +(?:Compiling|Running|Doc-tests|Finished|Building) |running \d")


def explained(report: Sequence[str]) -> Explanation:
    """A test's output: a panic, a returned error, or a doc test that does not compile."""
    for at, line in enumerate(report):
        if panic := _PANIC.match(line):
            return _panic(panic, report[at + 1 :])._replace(report=report)
        if note := _NO_PANIC.match(line):
            return Explanation(note["message"], places(_NO_PANIC.match, [line] if note["file"] else []), report)
    return Explanation(first_text(filter(_RETURNED.match, report)), places(_ARROW.match, report)[:1], report)


def _panic(panic: re.Match[str], rest: Sequence[str]) -> Explanation:
    if panic["overflow"]:
        return Explanation("stack overflow")
    if panic["file"]:
        lines, place = list(rest[:3]), panic
    else:
        lines = [panic["quoted"] or "", *rest]
        place = next(filter(None, map(_AFTER_QUOTE.search, lines)), panic)
        lines = [_AFTER_QUOTE.sub("", line) for line in lines[:3]]
    message = " ".join([first_text(lines), *filter(_SIDE.match, lines[1:])])
    raised = [(place["file"], int(place["line"]))] if place["file"] else []
    return Explanation(message, list(dict.fromkeys([*raised, *_from_workspace(places(_FRAME.match, rest), raised)])))


def _from_workspace(trace: list[Place], raised: Sequence[Place]) -> list[Place]:
    """A backtrace's paths start at the package, and a panic's own at the workspace."""
    packages = (
        whole.removesuffix(file) for whole, at in raised for file, line in trace if line == at and whole.endswith(file)
    )
    package = next(packages, "")
    return [(file if file.startswith("/") else package + file, line) for file, line in trace]


class CargoBuild(ExplainingReader):
    """The build that comes before the tests. Nothing runs if any part of it fails."""

    def begin(self) -> None:
        self.error: Explanation | None = None

    @on(r'error: could not compile `[^`\n]++`(?: \(test "(?P<test>[\w-]++)"\))?')
    def not_compiled(self, match: re.Match[str]) -> None:
        error = self.error or Explanation(match.string)
        file = error.frames[0][0] if error.frames else ""
        is_own_file = match["test"] and f"/{file}".endswith(f"/tests/{match['test']}.rs")
        self.run.fail_to_load(file if is_own_file else "", *error)
        self.run.not_reached("")

    @on(r"error: failed to (?:run custom build command|(?:parse|load) manifest|select a version) ")
    def not_built(self, match: re.Match[str]) -> None:
        self.run.fail_to_load("", match.string)

    @on(r"error(?:\[E\d++\])?: ")
    def compiler_error(self, match: re.Match[str]) -> None:
        if not self.error and not self.run.started:
            self.gather(match.string, _AFTER_ERROR.match, self._keep_error)

    @on(rf"{_PLACE}:\d++: (?P<message>error[\[:].*)")
    def short_error(self, match: re.Match[str]) -> None:
        self.error = self.error or Explanation(match["message"], [(match["file"], int(match["line"]))], [match[0]])

    def _keep_error(self, lines: list[str]) -> None:
        self.error = Explanation(lines[0], places(_ARROW.match, lines)[:1], lines)

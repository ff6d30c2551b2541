"""Meson."""

import re
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import partial

from clawd_runners._c_errors import COMPILER_ERROR, compiler_error, explained
from clawd_runners._explaining import ExplainingReader, Explanation
from clawd_runners._selecting import Answer, decided, passed_to
from clawd_runners._shared import shield_run
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Reader, Selection, excerpt, hookimpl, on, untwinned

_RESULT = (
    r"(?P<name>\S(?:.{0,999}?\S)??) ++"
    r"(?P<result>OK|FAIL|ERROR|TIMEOUT|SKIP|IGNORED|INTERRUPT|EXPECTEDFAIL|UNEXPECTEDPASS) ++\d++\.\d\d ?s"
)
_AFTER_OUTPUT = re.compile(r" *+\[?[\d-]+/\d+\]? |Summary of Failures:|Ok: {10}")

MESON = Command(
    "MESON",
    "meson",
    example="meson test",
    manifests="meson.build",
    verbs=("test",),
    operands="filters",
    options="""
        -C= -j|--num-processes= -t|--timeout-multiplier= --repeat= --wrapper= --logbase= --max-lines=
        --gdb-path=
    """,
    filters="--suite= --no-suite= --exclude= --slice= --test-args= --benchmark",
    shifting="--slice",
    variants="--setup=",
    variables="GTEST_FILTER",
    idle="--list",
    fail_fast="--maxfail=",
)


class Meson(ExplainingReader):
    boss = "MESON"
    wake = (rf"\d+/\d+ {_RESULT}", r"Ok: {2,}\d+ *$", r"No (?:suitable )?tests defined\.$")
    empty = r"No (?:suitable )?tests defined\.$"

    def begin(self) -> None:
        self.rows: Counter[str] = Counter()
        self.closed = False
        self.announced = 0
        self.error: Explanation | None = None

    @on(COMPILER_ERROR)
    def compiler_failed(self, match: re.Match[str]) -> None:
        self.error = self.error or compiler_error(match)

    @on(r"Could not rebuild ")
    def not_built(self, match: re.Match[str]) -> None:
        self.run.fail_to_load("", *self.error or Explanation(match.string))

    @on(rf" *+\d++/(?P<announced>\d{{1,12}}) {_RESULT}(?P<reason>.*)")
    def test_ended(self, match: re.Match[str]) -> None:
        if self.closed:
            self.next_run()
        run, name = self.run, match["name"]
        run.started, self.rows = True, Counter()
        self.announced = self.announced or int(match["announced"])
        if match["result"] in ("OK", "EXPECTEDFAIL"):
            run.passes([name])
        elif match["result"] in ("SKIP", "IGNORED"):
            run.skips([name])
        elif match["result"] == "INTERRUPT":
            run.stopped = True
        else:
            run.fail(name)
            reason = match["reason"].strip() if match["result"] == "FAIL" else match["result"]
            self.gather(match.string, _AFTER_OUTPUT.match, lambda report: run.explain(name, *explained(report, reason)))

    @on(r"(?P<row>Ok|Expected Fail|Fail|Unexpected Pass|Skipped|Ignored|Timeout): ++(?P<number>\d{1,12}) *+$")
    def row(self, match: re.Match[str]) -> None:
        if match["row"] == "Ok":
            self.rows.clear()
        self.rows[match["row"]] = int(match["number"])

    @on(r"Summary of Failures:$")
    def recap(self, match: re.Match[str]) -> None:
        self.run.forget_failures()

    @on(r"Full log written to ")
    def log_written(self, match: re.Match[str]) -> None:
        self.closed = True
        shield_run(self)

    def end(self) -> None:
        rows = self.rows
        if "Ok" in rows and "Fail" in rows:
            failed = rows["Fail"] + rows["Unexpected Pass"] + rows["Timeout"]
            self.run.count(failed, rows["Ok"], rows["Skipped"] + rows["Ignored"])
            self.run.stopped |= rows.total() < self.announced


@hookimpl
def clawd_commands() -> list[Command]:
    return [MESON]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Meson]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != MESON.boss:
        return None
    own = passed_to(MESON, selection, folder)
    return decided(failures, partial(_picks, own.filters)) if own else {}


def _picks(filters: Sequence[str], failure: Failure) -> Answer:
    if any(word.startswith(("-", "$")) or "=" in word for word in filters):
        return None
    name = _own_name(failure)
    if not filters or any(fnmatchcase(name, word) or word == failure.name for word in filters):
        return True
    return None if any(":" in word for word in filters) else False


def _own_name(failure: Failure) -> str:
    """Without the project and suites, as in "demo:unit / adds" or, in newer versions, "unit - demo:adds"."""
    name = untwinned(failure.name)[0]
    return name.partition(" / ")[2] or name.partition(":")[2] or name


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == MESON.boss:
        return None
    if not all(failure.name for failure in failures):
        return [list(invocation.argv)]
    kept = Arguments.of(MESON, invocation).without_selection("--maxfail")
    return [[*invocation.argv[: invocation.arguments_at], *kept, *dict.fromkeys(map(_own_name, failures))]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != MESON.boss:
        return None
    start = rf" *+\d+/\d+ {re.escape(failure.name)} ++(?!RUNNING)[A-Z]{{2}}"
    return excerpt(lines, start, _AFTER_OUTPUT.pattern)

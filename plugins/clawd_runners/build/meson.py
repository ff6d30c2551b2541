"""Meson."""

import re
from collections import Counter
from collections.abc import Sequence

from clawd_runners._shared import shield_run
from clawd_wrap.api import Command, Failure, Reader, excerpt, hookimpl, on

_RESULT = (
    r"(?P<name>\S(?:.{0,999}?\S)??) ++"
    r"(?P<result>OK|FAIL|ERROR|TIMEOUT|SKIP|IGNORED|INTERRUPT|EXPECTEDFAIL|UNEXPECTEDPASS) ++\d++\.\d\d ?s"
)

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
    variants="--setup=",
    idle="--list",
    fail_fast="--maxfail=",
)


class Meson(Reader):
    boss = "MESON"
    wake = (rf"\d+/\d+ {_RESULT}", r"Ok: {2,}\d+ *$", r"No (?:suitable )?tests defined\.$")
    empty = r"No (?:suitable )?tests defined\.$"
    crash = r"Could not rebuild "

    def begin(self) -> None:
        self.rows: Counter[str] = Counter()
        self.closed = False

    @on(rf" *+\d++/\d++ {_RESULT}")
    def test_ended(self, match: re.Match[str]) -> None:
        if self.closed:
            self.next_run()
        run, name = self.run, match["name"]
        run.started, self.rows = True, Counter()
        if match["result"] in ("OK", "EXPECTEDFAIL"):
            run.passes([name])
        elif match["result"] in ("SKIP", "IGNORED"):
            run.skips([name])
        elif match["result"] == "INTERRUPT":
            run.stopped = True
        else:
            run.fail(name)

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


@hookimpl
def clawd_commands() -> list[Command]:
    return [MESON]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Meson]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != MESON.boss:
        return None
    start = rf" *+\d+/\d+ {re.escape(failure.name)} ++(?!RUNNING)[A-Z]{{2}}"
    return excerpt(lines, start, r" *+\[?[\d-]+/\d+\]? |Summary of Failures:|Ok: {10}")

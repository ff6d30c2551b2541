"""CTest."""

import re
from collections.abc import Sequence
from functools import partial

from clawd_runners._c_errors import explained
from clawd_runners._explaining import ExplainingReader
from clawd_runners._selecting import Answer, all_of, decided, negated, other_filters, passed_to, searches, values
from clawd_runners._shared import literal, shield_run
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Reader, Selection, excerpt, hookimpl, on

_NUMBER = r" *+(?:\d++/\d++ )?Test ++#\d++: "
_AFTER_OUTPUT = re.compile(rf"{_NUMBER}| +Start +\d+: |\d+% tests passed")

CTEST = Command(
    "CTEST",
    "ctest",
    example="ctest",
    manifests="CMakeLists.txt",
    operands="ignored",
    options="""
        --test-dir= -C|--build-config= -j|--parallel=? -O|--output-log= --output-junit= --timeout= --repeat=
        -T|--test-action= -D|--dashboard= -M|--test-model= -S|--script= --test-load= --resource-spec-file=
        --stop-time= --test-output-size-passed= --test-output-size-failed= --test-output-truncation=
        --repeat-until-fail= --max-width= -FA= -FS= -FC=
    """,
    filters="""
        -R|--tests-regex= -E|--exclude-regex= -L|--label-regex= -LE|--label-exclude= -I|--tests-information=
        --rerun-failed --tests-from-file= --exclude-from-file=
    """,
    shifting="--rerun-failed --tests-information --tests-from-file --exclude-from-file",
    variants="--preset=",
    variables="GTEST_FILTER",
    idle="-N|--show-only --print-labels --list-presets",
    fail_fast="--stop-on-failure",
    clusters=False,
)


class CTest(ExplainingReader):
    """The output of tests is echoed as it is, so only what follows the last result is ctest's own."""

    boss = "CTEST"
    wake = (r"Test project \S", r"\d+/\d+ Test +#\d", r"\d+% tests passed")
    empty = r"No tests were found!!!|No test configuration file found!"

    def begin(self) -> None:
        self.closed = False
        self.announced = 0

    def end(self) -> None:
        """A preset may ask it to stop at the first failure."""
        run = self.run
        run.stopped |= (
            run.finished and sum(count or 0 for count in (run.failed, run.passed, run.skipped)) < self.announced
        )

    @on(r"Test project \S")
    def project_started(self, match: re.Match[str]) -> None:
        if self.closed or self.run.empty:
            self.next_run()
        self.run.started = True

    @on(rf"{_NUMBER}(?P<name>.*[^ .]) ?\.*+(?:   (?P<passed>Passed)|\*\*\*(?P<result>\w[^\n*]*+))")
    def test_ended(self, match: re.Match[str]) -> None:
        run = self.run
        run.started, run.finished, run.failed, run.passed, run.empty = True, False, None, None, False
        name, result = match["name"], match["result"]
        if not self.announced and (counter := re.match(r" *+\d++/(\d{1,12}) ", match.string)):
            self.announced = int(counter[1])
        if match["passed"]:
            run.passes([name])
            if name in run.failures:
                run.passed_on_retry(name)
        elif not re.match(r"Skipped|Not Run \(Disabled", result) and name not in run.failures:
            run.fail(name)
            self.gather(
                match.string, _AFTER_OUTPUT.match, partial(self.reported, name, re.sub(r" [\d.]++ sec$", "", result))
            )

    def reported(self, name: str, result: str, report: list[str]) -> None:
        self.run.explain(name, *explained(report, result))

    @on(r"\d+% tests passed(?:, (?P<failed>\d{1,12}) tests? failed)? out of (?P<total>\d{1,12})$")
    def totals(self, match: re.Match[str]) -> None:
        failed = int(match["failed"] or 0)
        self.run.forget_failures()
        self.run.count(failed, max(int(match["total"]) - failed, 0), 0)
        shield_run(self)

    @on(r"Total Test time ")
    def timed(self, match: re.Match[str]) -> None:
        self.closed = True

    @on(r"(?:\t| {2,8}) *+\d+ - (?P<name>.+) \((?P<result>[A-Z][\w -]*+)\)(?: ++[^()\n]*+)?$")
    def listed(self, match: re.Match[str]) -> None:
        run = self.run
        if not run.finished:
            return
        if match["result"] not in ("Skipped", "Disabled"):
            run.fail(match["name"])
            return
        run.skips([match["name"]])
        # The total holds the skipped tests, but not the disabled ones.
        run.add(0, -1 if match["result"] == "Skipped" and run.passed else 0, 1)


@hookimpl
def clawd_commands() -> list[Command]:
    return [CTEST]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [CTest]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != CTEST.boss:
        return None
    own = passed_to(CTEST, selection, folder)
    if not own or other_filters(own, "--tests-regex", "--exclude-regex", "--rerun-failed"):
        return {}
    return decided(failures, partial(_picks, own))


def _picks(selection: Selection, failure: Failure) -> Answer:
    if "--rerun-failed" in selection.filters:
        return True if len(selection.filters) == 1 else None
    wanted, unwanted = values(selection, "--tests-regex"), values(selection, "--exclude-regex")
    # CMake's patterns have no classes such as \d, and no counted repeats.
    if len(wanted) > 1 or len(unwanted) > 1 or re.search(r"\\\w|(?<!\\)\{", "".join(wanted + unwanted)):
        return None
    name = failure.name
    return all_of([*(searches(one, name) for one in wanted), *(negated(searches(one, name)) for one in unwanted)])


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == CTEST.boss:
        return None
    names = (literal(failure.name) for failure in failures)
    words = Arguments.of(CTEST, invocation).without_selection("--stop-on-failure")
    return [[*invocation.argv[: invocation.arguments_at], *words, "-R", f"^({'|'.join(names)})$"]]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != CTEST.boss:
        return None
    start = rf"{_NUMBER}{re.escape(failure.name)} ?\.*+\*\*\*"
    return excerpt(lines, start, _AFTER_OUTPUT.pattern)

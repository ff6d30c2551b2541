"""Leiningen and the Clojure command."""

import re
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from clawd_runners._explaining import ExplainingReader, first_text
from clawd_runners._selecting import Answer, all_of, decided, other_filters, values
from clawd_runners._shared import lines_from
from clawd_runners.jvm import traces
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Reader, Selection, counted, excerpt, hookimpl, on

_BY_NAME = ("--namespace", "--var", "--focus")
_AFTER_REPORT = r"FAIL in |ERROR in |lein test |Testing |Ran \d|\d+ tests, "
_ENDS_REPORT = re.compile(_AFTER_REPORT).match


def _select(arguments: Arguments) -> Selection | None:
    aliases = [alias for value in arguments.values("-X", "-M", "-A", "-T") for alias in value.split(":")]
    if any(alias.startswith(("test", "kaocha")) for alias in aliases) and arguments.has("-X", "-M"):
        return arguments.selection(paths=(), filters=arguments.passed_on(arguments.operands) or ())
    code = [each for each in arguments.values("--eval") if "run-tests" in each or "run-all-tests" in each]
    return arguments.selection(paths=(), filters=code) if code else None


LEIN = Command(
    "LEIN",
    "lein",
    example="lein test",
    manifests="project.clj",
    verbs=("test", "with-profile * test", "with-profiles * test", "do * test", "trampoline test"),
    hints="test",
    operands="filters",
)
CLOJURE = Command(
    "CLOJURE",
    "clojure clj",
    example="clojure -X:test",
    manifests="deps.edn",
    hints="*test* *kaocha*",
    options="-X=? -M=? -A= -T=? -J= -Sdeps= -cp= -e|--eval= -m|--main= --reporter=",
    filters="""
        -n|--namespace= -r|--namespace-regex= -v|--var= -i|--include= -d|--dir= --exclude= --focus= --skip=
        --focus-meta= --skip-meta=
    """,
    idle="-P -Spath -Stree -Sdescribe",
    fail_fast="--fail-fast",
    clusters=False,
    select=_select,
)


class ClojureTest(ExplainingReader):
    """The summaries count assertions, so tests are counted by name."""

    boss = "CLOJURE"
    wake: ClassVar[tuple[str, ...]] = (r"Testing \S++$", r"(?:FAIL|ERROR) in \S", r"Ran \d+ tests containing ")

    def begin(self) -> None:
        self.namespace = ""
        self.tests = 0
        self.named_before = 0

    @on(r"(?:Testing|lein test) (?P<namespace>\S{1,300}+)$")
    def namespace_started(self, match: re.Match[str]) -> None:
        self.namespace = match["namespace"]

    # A test that calls another is listed before it; Kaocha gives the whole name.
    @on(
        r"(?:FAIL|ERROR) in (?:\((?P<test>[^\s()]*+)[^()\n]*+\)|(?P<whole>[^\s(]++)) "
        r"\((?P<file>[^\s:]*+):(?P<line>\d{1,9})?"
    )
    def assertion_failed(self, match: re.Match[str]) -> None:
        namespace, _, test = (match["whole"] or f"{self.namespace}/{match['test']}").partition("/")
        name = f"{namespace}/{test}".strip("/")
        if name not in self.run.failures:
            self.run.fail(name, unit=namespace or None)
        if not test:
            self.run.not_reached(f"{namespace}/")
        stem, _, extension = match["file"].rpartition("/")[2].rpartition(".")
        path = namespace.replace(".", "/").replace("-", "_")
        place = []
        if match["line"] and path.rpartition("/")[2] == stem:
            place = [(f"test/{path}.{extension}", int(match["line"]))]
            self.run.locate(*place[0])
        self.gather(match.string, _ENDS_REPORT, partial(self._reported, name, place))

    def _reported(self, name: str, place: list[tuple[str, int]], report: list[str]) -> None:
        told = [line.strip() for line in report if line.startswith(("expected: ", "  actual: "))][:2]
        message = told[-1].removeprefix("actual: ") if told and report[0].startswith("ERROR") else " ".join(told)
        self.run.explain(name, message or first_text(report[1:]), [*traces.frames_in(report), *place], report)

    @on(r"(?:Syntax|Execution) error [^\n]{0,300}?\bat [^\s(]*+ ?\((?P<file>[^\s:]++):(?P<line>\d{1,9})")
    def not_loaded(self, match: re.Match[str]) -> None:
        """Every namespace is loaded before the first test runs."""
        if self.argv and not self.namespace:
            frames = [(match["file"], int(match["line"]))]
            self.gather(
                match.string,
                lambda line: not line,
                lambda report: self.run.fail_to_load("", first_text(report[1:]), frames, report),
            )

    @on(r"Ran (?P<tests>\d{1,12}) tests containing \d+ assertions")
    def ran(self, match: re.Match[str]) -> None:
        self.tests, self.run.started = int(match["tests"]), True

    @on(r"(?P<counts>\d+ failures, \d+ errors)\.$", r"(?P<counts>\d+ tests, \d+ assertions, .*\d failures)\.$")
    def closed(self, match: re.Match[str]) -> None:
        counts, run = counted(match["counts"]), self.run
        if not (run.started or "tests" in counts):
            return
        tests, assertions = counts["tests"] or self.tests, counts["failures"] + counts["errors"]
        failed = min(assertions, run.failed_so_far - self.named_before or max(tests, 1))
        run.add(failed, max(tests - failed, 0))
        self.named_before, self.tests = run.failed_so_far, 0


class LeinTest(ClojureTest):
    boss = "LEIN"
    outranks = ("CLOJURE",)
    wake = (r"lein test \S++$",)


@hookimpl
def clawd_commands() -> list[Command]:
    return [LEIN, CLOJURE]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [ClojureTest, LeinTest]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss not in (LEIN.boss, CLOJURE.boss):
        return None
    namespace, _, test = map(re.escape, failure.name.partition("/"))
    in_namespace = lines_from(lines, f"(?:Testing|lein test) {namespace}$")
    own = rf"(?:FAIL|ERROR) in (?:\({test}[ )]|{namespace}/{test} )|lein test :only {namespace}/{test}$"
    return excerpt(in_namespace, own, rf"(?!{own})(?:{_AFTER_REPORT})")


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    names = [failure.name for failure in failures]
    if boss != invocation.boss or not all(failure.unit for failure in failures):
        return None
    start = list(invocation.argv[: invocation.arguments_at])
    if boss == LEIN.boss:
        return [[*start, *Arguments.of(LEIN, invocation).without_selection(), ":only", *names]]
    arguments = Arguments.of(CLOJURE, invocation)
    if boss == CLOJURE.boss and any("kaocha" in value for value in arguments.values("-M", "--main")):
        kept = arguments.without("--focus", "--fail-fast")
        return [[*start, *kept, *(f"--focus={name}" for name in names)]]
    return None


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss == LEIN.boss:
        groups = [[word for word in selection.filters if word != ":only"]]
        unknown = any(word.startswith((":", "-")) or word.endswith(".clj") for word in groups[0])
    elif boss == CLOJURE.boss:
        groups = [values(selection, option) for option in _BY_NAME]
        # Kaocha's focus may be the id of a suite.
        unknown = bool(other_filters(selection, *_BY_NAME)) or any("." not in word for word in groups[-1])
    else:
        return None

    def picked(failure: Failure) -> Answer:
        return all_of(not {failure.name, failure.unit}.isdisjoint(names) for names in groups if names)

    return {} if unknown else decided(failures, picked)

"""Leiningen and the Clojure command."""

import re
from collections.abc import Sequence
from typing import ClassVar

from clawd_runners._shared import lines_from
from clawd_wrap.api import Arguments, Command, Failure, Reader, Selection, counted, excerpt, hookimpl, on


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


class ClojureTest(Reader):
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
            self.run.fail(name)
        stem, _, extension = match["file"].rpartition("/")[2].rpartition(".")
        path = namespace.replace(".", "/").replace("-", "_")
        if match["line"] and path.rpartition("/")[2] == stem:
            self.run.locate(f"test/{path}.{extension}", int(match["line"]))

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
    return excerpt(in_namespace, own, rf"(?!{own})(?:FAIL in |ERROR in |lein test |Testing |Ran \d|\d+ tests, )")

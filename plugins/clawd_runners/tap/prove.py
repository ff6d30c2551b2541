"""prove."""

import re
from collections.abc import Sequence

from clawd_runners._explaining import ExplainingReader, Explanation, first_paragraph, places
from clawd_runners._selecting import decided, in_paths
from clawd_wrap.api import Arguments, Cause, Command, Failure, Invocation, Launcher, Reader, Selection, hookimpl, on

PROVE = Command(
    "PROVE",
    "prove",
    example="prove",
    manifests="Makefile.PL Build.PL cpanfile dist.ini .proverc",
    options="""
        -I= -P= -M= -e|--exec= -j|--jobs= -a|--archive= --harness= --formatter= --source= --rules=
        --statefile=
    """,
    filters="--state=",
    shifting="--state",
    variants="--ext= --rc=",
    idle="-V -H|--man -D|--dry",
)
CARTON = Launcher("carton", verbs=("exec",))

_PLACE = re.compile(r" *+# {1,3}(?:Failed test )?at (?P<file>\S.*) line (?P<line>\d{1,9})\.$")
_ENDS_DIAGNOSIS = re.compile(r"(?! *+#)| *+# {1,3}(?:Failed |Looks like |Subtest: )").match
_PERL_ERROR = r"(?!ok )(?P<message>[^#\s].*) at (?P<file>\S++) line (?P<line>\d{1,9})[.,]"
_SCRIPTS_KEPT = 1000


class Prove(ExplainingReader):
    boss = "PROVE"
    outranks = ("BATS",)
    wake = (r"# +Failed test\b", r"Test Summary Report$", r"Files=\d+, Tests=\d+, ", r"Bailout called\.")
    stop = r"Bailout called\."

    def begin(self) -> None:
        self.script = ""
        self.inner: list[str] = []
        self.error: Explanation | None = None
        self.errors: dict[str, Explanation] = {}
        self.failed = 0
        self.undiagnosed: list[Failure] = []

    def end(self) -> None:
        if not self.run.failures:
            for failure in self.undiagnosed:
                self.run.fail(*failure)

    @on(r"(?:\[[\d:]++\] )?(?P<script>\S++) \.\.++(?: (?P<rest>.*)|$)")
    def script_line(self, match: re.Match[str]) -> None:
        self.script, rest = match["script"], match["rest"] or ""
        if rest.startswith("Dubious"):
            self.script_failed(match)
        elif rest.startswith("ok"):
            self.error = None
        elif error := re.match(_PERL_ERROR, rest):
            self.perl_error(error)

    @on(r"Dubious, test returned ")
    def script_failed(self, match: re.Match[str]) -> None:
        if self.error and len(self.errors) < _SCRIPTS_KEPT:
            self.errors[self.script] = self.error
        self.error = None

    @on(r"not ok \d++ (?:- )?(?P<title>[^#\n]++)$")
    def verbose_failure(self, match: re.Match[str]) -> None:
        """The only names that a script prints if it is not written with Perl's test modules."""
        for title in self.run.passing_room.take([match["title"].strip()]):
            self.undiagnosed.append(
                Failure(f"{self.script} › {title}", self.script, cause=Cause("", report=match.string))
            )

    @on(r"# {1,3}Failed test (?:'|at )")
    def diagnosis(self, match: re.Match[str]) -> None:
        self.gather(match.string, _ENDS_DIAGNOSIS, self.diagnosed)

    def diagnosed(self, report: list[str]) -> None:
        """A subtest fails for the reason that its first failing test gave."""
        inner, self.inner = self.inner, []
        if found := places(_PLACE.match, report)[:1]:
            title = report[0].partition("'")[2].removesuffix("'") if not _PLACE.match(report[0]) else "(unnamed)"
            name = f"{found[0][0]} › {title}"
            self.run.fail(name, *found[0])
            self.explain(name, _message(inner or report), places(_PLACE.match, inner) + found, inner + report)

    @on(r" {4} *+# {1,3}Failed test (?:'|at )")
    def inner_diagnosis(self, match: re.Match[str]) -> None:
        if not self.inner:
            self.gather(match.string, _ENDS_DIAGNOSIS, self.inner.extend)

    @on(r"Test Summary Report$", r"All tests successful\.$")
    def report(self, match: re.Match[str]) -> None:
        self.failed, self.run.crashed = 0, False

    @on(
        r"(?P<script>\S.*) \(Wstat: (?P<status>\d++) (?:\([^()\n]*+\) )?"
        r"Tests: (?P<ran>\d++) Failed: (?P<failed>\d{1,12})\)$"
    )
    def script_totals(self, match: re.Match[str]) -> None:
        self.script = match["script"].rstrip()
        self.failed += int(match["failed"])
        if match["status"] != "0" and match["failed"] == "0":
            self.run.crashed = True
            if match["ran"] == "0" or self.script in self.errors:
                self.run.fail_to_load(self.script, *self.errors.get(self.script) or Explanation("ran no test"))

    @on(r"  Parse errors: ")
    def script_cut_short(self, match: re.Match[str]) -> None:
        self.run.crashed = True
        self.run.not_reached(f"{self.script} › ")

    @on(r"Files=\d++, Tests=(?P<total>\d{1,12}), ")
    def totals(self, match: re.Match[str]) -> None:
        self.run.count(self.failed, max(int(match["total"]) - self.failed, 0))

    @on(r"Result: (?P<result>PASS|FAIL|NOTESTS)$")
    def result(self, match: re.Match[str]) -> None:
        if self.run.finished:
            self.run.crashed |= match["result"] == "FAIL" and not self.failed
            if not self.argv:
                self.next_run()

    @on(_PERL_ERROR)
    def perl_error(self, match: re.Match[str]) -> None:
        """Warnings look the same, so the last one stands, but for those that only say where an error led."""
        if not (self.error and match["message"].startswith(("BEGIN failed", "Compilation failed"))):
            message = match["message"].partition(" (@INC")[0]
            self.error = Explanation(message, [(match["file"], int(match["line"]))], [match.string])


def _message(report: list[str]) -> str:
    said = [line.lstrip("# ") for line in report[1:] if not _PLACE.match(line)]
    return first_paragraph(said) or ("Failed test" if _PLACE.match(report[0]) else report[0].lstrip("# "))


@hookimpl
def clawd_commands() -> list[Command | Launcher]:
    return [PROVE, CARTON]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Prove]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != PROVE.boss:
        return None
    if selection.filters != ("--state=failed",):
        return {}
    return decided(failures, lambda failure: in_paths(selection, failure.file))


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    """prove picks nothing smaller than a script. A failure that is placed in a helper does not tell its script."""
    scripts = dict.fromkeys(failure.file or failure.name for failure in failures)
    if not boss == invocation.boss == PROVE.boss or not all(script.endswith(".t") for script in scripts):
        return None
    return [
        [*invocation.argv[: invocation.arguments_at], *Arguments.of(PROVE, invocation).without_selection(), *scripts]
    ]

"""prove."""

import re

from clawd_wrap.api import Command, Failure, Launcher, Reader, hookimpl, on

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
    variants="--ext= --rc=",
    idle="-V -H|--man -D|--dry",
)
CARTON = Launcher("carton", verbs=("exec",))


class Prove(Reader):
    boss = "PROVE"
    outranks = ("BATS",)
    wake = (r"# +Failed test\b", r"Test Summary Report$", r"Files=\d+, Tests=\d+, ", r"Bailout called\.")
    crash = r"  Parse errors: "
    stop = r"Bailout called\."

    def begin(self) -> None:
        self.script = ""
        self.title: str | None = None
        self.failed = 0
        self.undiagnosed: list[Failure] = []

    def end(self) -> None:
        if not self.run.failures:
            for failure in self.undiagnosed:
                self.run.fail(*failure)

    @on(r"(?:\[[\d:]++\] )?(?P<script>\S++) \.\.++(?: |$)")
    def script_line(self, match: re.Match[str]) -> None:
        self.script = match["script"]

    @on(r"not ok \d++ (?:- )?(?P<title>[^#\n]++)$")
    def verbose_failure(self, match: re.Match[str]) -> None:
        """The only names that a script prints if it is not written with Perl's test modules."""
        for title in self.run.passing_room.take([match["title"].strip()]):
            self.undiagnosed.append(Failure(f"{self.script} › {title}", self.script))

    @on(r"# {1,3}Failed test '(?P<title>.*)")
    def diagnosis(self, match: re.Match[str]) -> None:
        self.title = match["title"].removesuffix("'")

    @on(r"# {1,3}(?P<untitled>Failed test )?at (?P<file>\S.*) line (?P<line>\d{1,9})\.$")
    def place(self, match: re.Match[str]) -> None:
        if title := "(unnamed)" if match["untitled"] else self.title:
            self.run.fail(f"{match['file']} › {title}", match["file"], int(match["line"]))
        self.title = None

    @on(r"Test Summary Report$", r"All tests successful\.$")
    def report(self, match: re.Match[str]) -> None:
        self.failed, self.run.crashed = 0, False

    @on(r"\S.* \(Wstat: (?P<status>\d++) (?:\([^()\n]*+\) )?Tests: \d++ Failed: (?P<failed>\d{1,12})\)$")
    def script_totals(self, match: re.Match[str]) -> None:
        self.failed += int(match["failed"])
        self.run.crashed |= match["status"] != "0" and match["failed"] == "0"

    @on(r"Files=\d++, Tests=(?P<total>\d{1,12}), ")
    def totals(self, match: re.Match[str]) -> None:
        self.run.count(self.failed, max(int(match["total"]) - self.failed, 0))

    @on(r"Result: (?P<result>PASS|FAIL|NOTESTS)$")
    def result(self, match: re.Match[str]) -> None:
        if self.run.finished:
            self.run.crashed |= match["result"] == "FAIL" and not self.failed
            if not self.argv:
                self.next_run()


@hookimpl
def clawd_commands() -> list[Command | Launcher]:
    return [PROVE, CARTON]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Prove]

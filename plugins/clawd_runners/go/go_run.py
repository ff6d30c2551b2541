"""Adds up Go's packages into a run, whichever format told of them."""

import re
from collections.abc import Collection

from clawd_runners._shared import ReportLines
from clawd_runners._volatile_names import SteadyNames
from clawd_runners.go.go_causes import Reason, died_starting, panicked, uncompiled
from clawd_runners.go.go_package import Package
from clawd_runners.go.modules import folder_of, in_folder
from clawd_wrap.api import Reader

_BROKEN_LIMIT = 1000


class GoRun(Reader):
    def begin(self) -> None:
        self.packages: dict[str, Package] = {}
        """Those of -json that have not ended."""
        self.current = Package()
        """That of plain output."""
        self.any_ran = False
        self.steady = SteadyNames()
        self.building = ""
        self.compiler: dict[str, ReportLines] = {}
        self.unbuilt: dict[str, None] = {}

    def _compiled(self, line: str) -> None:
        if heading := re.match(r"# ([^\s\[]++)", line):
            self.building = heading[1].removesuffix("_test")
        if self.building in self.compiler or len(self.compiler) < _BROKEN_LIMIT:
            self.compiler.setdefault(self.building, ReportLines()).add(line)

    def _not_built(self, package: str) -> None:
        self.run.crashed = self.any_ran = True
        self.run.add(0)
        if len(self.unbuilt) < _BROKEN_LIMIT:
            self.unbuilt[package] = None

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        going = [self.current, *self.packages.values()]
        failed = (self.run.failed or 0) + sum(package.size("FAIL") for package in going)
        return failed, (self.run.passed or 0) + sum(len(one.results["PASS"]) + one.overflow["PASS"] for one in going)

    def end(self) -> None:
        summarised = self.run.finished or self.current.ran_to_end
        for name, package in {"": self.current, **self.packages}.items():
            if package.results["FAIL"] or package.announced or name:
                self._settle(name, package, green=package.ran_to_end and not package.results["FAIL"])
        self.run.finished &= summarised
        self.run.empty = self.run.finished and not self.any_ran
        # The compiler writes to another stream, and a package also breaks with one that it imports.
        reasons = {name: uncompiled(lines.drain()) for name, lines in self.compiler.items() if self.unbuilt}
        errors = [reason for reason in reasons.values() if reason.frames]
        fallback = errors[0] if len(errors) == 1 else uncompiled([])
        for name in self.unbuilt:
            self.run.fail_to_load(name, *reasons.get(name, fallback))

    def _has_flag(self, name: str) -> bool:
        return any(word.lstrip("-").partition("=")[0] == name for word in self.argv if word.startswith("-"))

    def _settle(self, name: str, package: Package, *, green: bool) -> None:
        lead = f"{name}." if name else ""
        if not green:
            self._settle_failures(name, lead, package)
        failed = 0 if green else package.size("FAIL")
        self.run.passes(self._names(lead, package.results["PASS"]))
        self.run.skips(self._names(lead, package.results["SKIP"]))
        if green or package.ran_to_end:
            self.run.passes(self._names(lead, package.passed_benchmarks()))
        self.run.add(failed, *((package.size("PASS"), package.size("SKIP")) if package.names_passes else ()))
        self.any_ran |= not package.has_no_tests
        if green or (failed and package.ran_to_end and not self._has_flag("failfast")):
            self.run.finished_units.update(self.run.passing_room.take([name] if name else []))
        else:
            self.run.stopped = True

    def _settle_failures(self, name: str, lead: str, package: Package) -> None:
        panic = package.panic.drain()
        failures = package.failures([] if package.ran_to_end else panic)
        folder = folder_of(name) if failures else None
        for test, reason in failures.items():
            self._fail(self.steady.of(lead + test), name, folder, reason)
        # With -v it is not known when a parent logged, but the subtests that passed are named.
        for test in package.cut_short | (package.parents & package.logs.keys() if package.announced else set()):
            self.run.not_reached(f"{lead}{test}/")
        if not failures and died_starting(panic):
            self.run.fail_to_load(name, *panicked(panic))

    def _fail(self, name: str, package: str, folder: str | None, reason: Reason) -> None:
        frames, place = in_folder(folder, reason)
        self.run.fail(name, *place, package or None)
        self.run.not_reached(f"{name}/")
        if reason.message or reason.report:
            self.run.explain(name, reason.message, frames, reason.report)

    def _names(self, lead: str, tests: Collection[str]) -> list[str]:
        return self.steady.of_all([lead + test for test in tests]) if self.run.passing_room.left > 0 else []

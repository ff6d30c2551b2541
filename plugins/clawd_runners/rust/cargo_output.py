"""cargo test, with libtest's pretty, terse and JSON formats."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import TypeVar

from clawd_runners._explaining import Explanation
from clawd_runners.rust.cargo import CARGO, names_one_target
from clawd_runners.rust.diagnostics import AFTER_PANIC, PANIC, CargoBuild, explained
from clawd_runners.rust.targets import TARGET, Target, doc_test, full_name
from clawd_wrap.api import Arguments, Reader, counted, hookimpl, json_string, on, on_all

Item = TypeVar("Item")

_DETAIL_LIMIT = 50_000
_AFTER_REPORT = re.compile(
    r"---- .* stdout ----$|(?:failures|successes):$|error: (?:doc)?test failed| +(?:Running|Doc-tests) \S"
)
_ROOT_PACKAGE_FILE = r"(?:src|tests|examples|benches)/(?!(?:.*/)?src/)"
_KINDS = {"examples": "example", "benches": "bench"}


class Binary:
    """The results of one test binary."""

    def __init__(self, size: int, position: int) -> None:
        self.size, self.position = size, position
        self.counts: Counter[str] | None = None
        self.failing: list[str] = []
        self.passing: list[str] = []
        self.ignored: list[str] = []
        self.passed_so_far = 0
        self.explanations: dict[str, Explanation] = {}
        self.reporting = False

    @property
    def red(self) -> bool:
        return self.counts is None or self.counts["failed"] > 0

    @property
    def in_root_package(self) -> bool:
        """Paths are printed from the workspace's root."""
        files = [place[0] for name in self.explanations if (place := self.place(name))]
        return bool(files) and all(re.match(_ROOT_PACKAGE_FILE, file) for file in files)

    def place(self, name: str) -> tuple[str, int | None] | None:
        """Where the test panicked, unless that is outside the workspace."""
        if doc := doc_test(name):
            return doc["file"], int(doc["line"])
        frames = self.explanations[name].frames if name in self.explanations else ()
        return frames[0] if frames and not frames[0][0].startswith("/") else None


class CargoTest(CargoBuild):
    """Cargo names the binaries on stderr and they report on stdout, so the two are paired by order, at the end."""

    boss = "CARGO"
    wake = (
        r"running \d+ tests?$",
        r"Running (?:unittests )?\S++ \(\S*deps[/\\]",
        r"Doc-tests \S++$",
        r"test result: (?:ok|FAILED)\. \d",
    )

    def begin(self) -> None:
        super().begin()
        self.binaries: list[Binary] = []
        self.announced: list[Target] = []
        self.to_rerun: list[Target] = []
        self.package = ""
        self.binary = Binary(0, 0)
        self.listed: list[str] = []
        self.kept_going = False

    @on(r" +Finished [`t]")
    def built(self, match: re.Match[str]) -> None:
        if self.announced and self.binary.counts and not self.argv:
            self.next_run()

    @on(r" +Running (?P<unit>unittests )?(?P<source>\S++) \(.*[/\\](?P<name>\w++)-[0-9a-f]++(?:\.exe)?\)")
    def binary_named(self, match: re.Match[str]) -> None:
        source, name = match["source"].replace("\\", "/"), match["name"]
        own_kind = "test" if not match["unit"] else "bin" if source.endswith("main.rs") or "/bin/" in source else "lib"
        kind = _KINDS.get(source.partition("/")[0], own_kind)
        if kind == "lib":
            self.package, name = name, ""
        self._keep(self.announced, Target(self.package, kind, name))

    @on(r" +Doc-tests (?P<crate>\S++)$")
    def doc_tests_named(self, match: re.Match[str]) -> None:
        self._keep(self.announced, Target(match["crate"], "doc", ""))

    @on(r"running (?P<size>\d{1,12}) tests?$", r'\{ "type": "suite", .*"test_count": (?P<size>\d{1,12})')
    def binary_started(self, match: re.Match[str]) -> None:
        if self.binary.reporting and self.binary.counts is None:
            return
        self.binary, self.run.started = Binary(int(match["size"]), self.position), True
        if len(self.binaries) < _DETAIL_LIMIT:
            self.binaries.append(self.binary)

    @on_all(r"test (.+) \.\.\. ok$")
    def passed(self, names: list[str]) -> None:
        if not self.binary.reporting:
            self.binary.passed_so_far += len(names)
            self.binary.passing += self.run.passing_room.take(names)

    @on(r"(?P<marks>[.iF]++)(?: \d+/\d+)?$")
    def dots(self, match: re.Match[str]) -> None:
        self.binary.passed_so_far += 0 if self.binary.reporting else match["marks"].count(".")

    @on(r"test (?!.*ok$)(?P<name>.+) \.\.\. (?P<result>FAILED|ignored)", r"(?P<name>\S++) --- (?P<result>FAILED)$")
    def result(self, match: re.Match[str]) -> None:
        if not self.binary.reporting:
            names = self.binary.failing if match["result"] == "FAILED" else self.binary.ignored
            self._keep(names, match["name"][:1000])

    @on(r'\{ "type": "test", "name": "(?P<name>[^"\n]{1,1000}+)", "event": "(?P<result>ok|failed|ignored)"')
    def result_event(self, match: re.Match[str]) -> None:
        if match["result"] == "ok":
            self.passed([match["name"]])
        else:
            self._keep(self.binary.failing if match["result"] == "failed" else self.binary.ignored, match["name"])
            output = match.string.partition('"stdout": ')[2]
            if output.endswith('" }'):
                self._explain(match["name"], json_string(output.removesuffix(" }")).splitlines())

    @on(r'\{ "type": "suite", "event": "(?:ok|failed)",(?P<counts>.*)')
    def closing_event(self, match: re.Match[str]) -> None:
        self._close(Counter({word: int(n) for word, n in re.findall(r'"(\w++)": (\d{1,12})', match["counts"])}))

    @on(r"---- (?P<name>.{1,1000}) stdout ----$")
    def report_opened(self, match: re.Match[str]) -> None:
        self.gather(match.string, _AFTER_REPORT.match, partial(self._explain, match["name"]))

    @on(PANIC)
    def uncaptured_panic(self, match: re.Match[str]) -> None:
        if match["overflow"] and match["name"] not in ("main", "<unknown>", "<unnamed>"):
            self._keep(self.binary.failing, match["name"])
        self.gather(match.string, AFTER_PANIC.match, partial(self._explain, match["name"]))

    def _explain(self, name: str, report: list[str]) -> None:
        if len(self.binary.explanations) < _DETAIL_LIMIT and name not in self.binary.explanations:
            self.binary.explanations[name] = self.held(explained(report))

    @on(r"(?P<kind>failures|successes):$")
    def report(self, match: re.Match[str]) -> None:
        self.binary.reporting = True
        if match["kind"] == "failures":
            self.listed = []
            self.follow(self._listed_failure)

    def _listed_failure(self, line: str) -> bool:
        if line.startswith("    "):
            self._keep(self.listed, line[4:1004])
            self.binary.failing = self.listed
        return line.startswith("    ")

    @on(r"test result: (?:ok|FAILED)\. (?P<counts>\d+ passed; \d+ failed;.*)")
    def result_line(self, match: re.Match[str]) -> None:
        self._close(counted(match["counts"]))

    def _close(self, counts: Counter[str]) -> None:
        size = sum(counts[word] for word in ("passed", "failed", "ignored", "measured"))
        if not self.binaries:
            self.binary.size = size
            self.binaries.append(self.binary)
        # A result that does not add up to the number announced was printed by a test.
        if size == self.binary.size:
            self.binary.counts, self.run.started = counts, True
            self.shield(self.binary.position or self.position)

    @on(rf"error: (?:doc)?test failed, to rerun pass [`']{TARGET}")
    def binary_failed(self, match: re.Match[str]) -> None:
        self._keep(self.to_rerun, Target.of(match))

    @on(r"error: \d+ targets? failed")
    def every_binary_ran(self, match: re.Match[str]) -> None:
        self.kept_going = True

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        failed = sum(one.counts["failed"] if one.counts else len(one.failing) for one in self.binaries)
        return failed, sum(one.counts["passed"] if one.counts else one.passed_so_far for one in self.binaries)

    def end(self) -> None:
        to_rerun = iter(self.to_rerun)
        announced = self._announced()
        for binary in self.binaries:
            target = next(announced, None)
            if binary.red and (hinted := next(to_rerun, None)):
                target = hinted
            # The root package is named by `--workspace` but not by a plain run, and must have one name in both.
            self._settle(binary, target._replace(package="") if target and binary.in_root_package else target)
        self.run.stopped |= not self.kept_going and self._may_have_left_binaries()

    def _may_have_left_binaries(self) -> bool:
        arguments = Arguments(CARGO, self.argv[1:])
        if not names_one_target(arguments):
            return bool(self.to_rerun)
        # Cargo's hint names a package if it was to test several.
        is_one_package = arguments.has("--package") or (self.to_rerun and not self.to_rerun[0].package)
        return any(binary.red for binary in self.binaries) and not (is_one_package or arguments.has("--no-fail-fast"))

    def _announced(self) -> Iterator[Target]:
        """The targets as cargo would spell them if they failed; none if they do not pair up with the reports."""
        targets = [target for target in self.announced if target.kind != "doc"]
        # Doc tests come last, and may report in two parts.
        if len(self.binaries) == len(self.announced) or len(targets) < len(self.announced) < len(self.binaries):
            chosen = re.findall(r" (?:-p|--package)[ =]?(\S++)", " ".join(self.argv))
            several = len({target.package for target in self.announced}) > 1
            named = several or chosen or any(target.package for target in self.to_rerun)
            for target in self.announced if len(self.binaries) == len(self.announced) else targets:
                yield target._replace(package=chosen[0] if len(chosen) == 1 else target.package if named else "")

    def _settle(self, binary: Binary, target: Target | None) -> None:
        counts = binary.counts or Counter(failed=len(binary.failing), passed=binary.passed_so_far)
        lead = target.lead if target else ""
        for name in binary.failing if counts["failed"] else ():
            self._fail(binary, name, full_name(lead, name), target)
        self.run.passed_names.update(full_name(lead, name) for name in binary.passing if target or doc_test(name))
        self.run.skipped_names.update(full_name(lead, name) for name in binary.ignored if target)
        self.run.add(counts["failed"], counts["passed"], counts["ignored"])
        self.run.stopped |= binary.counts is None
        if binary.counts and target:
            self.run.finished_units |= target.spellings

    def _fail(self, binary: Binary, printed: str, name: str, target: Target | None) -> None:
        place = binary.place(printed)
        file, line = place or (None, None)
        self.run.fail(name, file, line, target.options if target else None)
        if explanation := binary.explanations.get(printed):
            # A doc test's own assertions have the line numbers of a generated file.
            if place and doc_test(printed) and explanation.message.startswith("assertion"):
                explanation = explanation._replace(frames=[place])
            if name in self.run.failures:
                self.explain(name, *explanation)

    @staticmethod
    def _keep(items: list[Item], item: Item) -> None:
        if len(items) < _DETAIL_LIMIT:
            items.append(item)


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [CargoTest]

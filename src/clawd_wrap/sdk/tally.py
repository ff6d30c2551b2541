"""What a reader has learnt about one run."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from clawd_wrap.sdk.cause import Cause, cause_of
from clawd_wrap.sdk.outcome import Failure, Outcome, Verdict

NAME_LIMIT = 1000
FAILING_CHARACTERS = 8_000_000
PASSING_CHARACTERS = 8_000_000
_MESSAGE_CHARACTERS = 8_000_000
_REPORT_CHARACTERS = 4_000_000
_UNLOADED_LIMIT = 1000


class Room:
    """How many more characters of names a reader may keep. Counts go on when it is used up."""

    def __init__(self, characters: int) -> None:
        self.left = characters

    def take(self, names: Collection[str]) -> Collection[str]:
        """The first of `names` that fit."""
        if self.left <= 0:
            return ()
        size = sum(map(len, names))
        if size < self.left:
            self.left -= size
            return names
        return list(self._while_they_fit(names))

    def _while_they_fit(self, names: Collection[str]) -> Iterator[str]:
        for name in names:
            self.left -= len(name)
            if self.left <= 0:
                return
            yield name


class Tally:
    """One run. A reader calls the methods and sets the flags; the verdict follows from them."""

    def __init__(self, failing_room: Room, passing_room: Room) -> None:
        self.failed: int | None = None
        self.passed: int | None = None
        self.skipped: int | None = None
        self.started = False
        """The runner announced itself."""
        self.finished = False
        """The runner's closing summary was read. Without a count, the named failures are then the count."""
        self.empty = False
        """The runner said that there was nothing to run."""
        self.crashed = False
        """Part of the suite did not load or build: never a pass."""
        self.stopped = False
        """The run ended early: never a pass."""
        self.partial = False
        """A watch cycle that chose only some tests: it may pass, but is not complete."""
        self.trusts_exit = False
        """Exit status 0 makes it a pass even without a summary."""
        self.gated = False
        """The tests ran to their end, and then a check of the whole run failed, such as its coverage."""
        self.gated_if_red = False
        """Such a check found something that need not fail the run: the exit status tells whether it did."""
        self.tests_run: int | None = None
        """How many tests ran, if the counts hold some twice."""
        self.narrowed = False
        """The runner says that it left tests out."""
        self.roots: tuple[str, ...] = ()
        """The only folders that it looked in, if it says so."""
        self.failures: dict[str, Failure] = {}
        self.passed_names: set[str] = set()
        self.skipped_names: set[str] = set()
        self.finished_units: set[str] = set()
        """The packages, binaries or files that ran to their end. Dropped if a failure has no name."""
        self.failed_so_far = 0
        """The live count, before any summary. `fail` raises it."""
        self.passed_so_far = 0
        """Likewise, raised by `passes`."""
        self.position: int | None = None
        self.passing_room = passing_room
        """`passing_room.take(names)` holds a reader's own lists to the limit on passed and skipped names."""
        self._failing_room = failing_room
        self._repeats: Counter[str] = Counter()
        self._latest = ""
        self._causes: dict[str, Cause] = {}
        self._message_room, self._report_room = Room(_MESSAGE_CHARACTERS), Room(_REPORT_CHARACTERS)
        self._unloaded: dict[str, Failure] = {}
        self._unreached: set[str] = set()
        self._retried: set[str] = set()

    @property
    def recognised(self) -> bool:
        """The output is this runner's. Names alone do not show that."""
        return self.started or self.finished or self.empty or self.crashed

    def fail(
        self,
        name: str,
        file: str | None = None,
        line: int | None = None,
        unit: str | None = None,
        cause: Cause | None = None,
    ) -> None:
        """Name a failing test. A name given twice is one test, unless the summary's count shows that it is two.

        The second is then called `NAME #2`.
        """
        name = self._latest = name[:NAME_LIMIT]
        if name in self.failures:
            self._repeats[name] += 1
            return
        self.failed_so_far += 1
        if self._failing_room.take([name]):
            self.failures[name] = Failure(name, file, line, unit, cause)

    def locate(self, file: str, line: int) -> None:
        """Place the latest failure, unless it has a line already or is in another file."""
        failure = self.failures.get(self._latest)
        if failure and failure.line is None and failure.file in (None, file):
            self.failures[failure.name] = failure._replace(file=file, line=line)

    def explain(
        self, name: str, message: str, frames: Iterable[tuple[str, int | None]] = (), report: Sequence[str] = ()
    ) -> None:
        """Say why a test failed, before or after `fail` names it. `frames` are files and lines, innermost first.

        The first explanation of a name stands.
        """
        name = name[:NAME_LIMIT]
        if name in self._causes:
            return
        cause = cause_of(message, frames, report)
        if self._message_room.take([name, cause.message, *(frame.file for frame in cause.frames)]):
            self._causes[name] = cause if self._report_room.take([cause.report]) else cause._replace(report="")

    def fail_to_load(
        self, name: str, message: str, frames: Iterable[tuple[str, int | None]] = (), report: Sequence[str] = ()
    ) -> None:
        """A test file or package, or with an empty `name` the whole suite, did not load or build."""
        self.crashed = True
        name = name[:NAME_LIMIT]
        if name not in self._unloaded and len(self._unloaded) < _UNLOADED_LIMIT:
            self._unloaded[name] = Failure(name, cause=cause_of(message, frames, report))

    def not_reached(self, start: str) -> None:
        """A broken set-up may have kept the tests whose names begin with `start` from running."""
        self._unreached.update(self._failing_room.take([start[:NAME_LIMIT]]))

    def passed_on_retry(self, name: str) -> None:
        """The test failed, and passed when the runner tried it again: it is flaky."""
        self._retried.update(self.passing_room.take([name[:NAME_LIMIT]]))

    def forget_failures(self) -> None:
        """Drop the names so far: they were printed by a test, or are about to be listed again."""
        self.failures.clear()
        self._repeats.clear()
        self.failed_so_far = 0

    def passes(self, names: Collection[str]) -> None:
        """Name tests that passed, spelt as `fail` would get them."""
        self.passed_so_far += len(names)
        self.passed_names.update(self.passing_room.take(names))

    def skips(self, names: Collection[str]) -> None:
        """Name tests that were skipped, spelt in the same way."""
        self.skipped_names.update(self.passing_room.take(names))

    def count(self, failed: int, passed: int | None = None, skipped: int | None = None) -> None:
        """Take the counts of a closing summary, in place of any before. Sets `finished`."""
        self.failed, self.passed, self.skipped = failed, passed, skipped
        self.finished = True

    def add(self, failed: int, passed: int | None = None, skipped: int | None = None) -> None:
        """Add the counts of one unit's summary. Sets `finished`."""
        self.count((self.failed or 0) + failed, total(self.passed, passed), total(self.skipped, skipped))

    def outcome(self, *, exited_zero: bool) -> Outcome:
        failed = self.failed if self.failed is not None else self.failed_so_far
        if exited_zero and not self.finished:
            failed = 0
        verdict = self._verdict(failed, exited_zero)
        failures = self._numbered(failed) if failed else ()
        gated = self.gated or (self.gated_if_red and not exited_zero)
        return Outcome(
            verdict=verdict,
            failed=None if verdict == "crashed" else failed,
            passed=self.passed,
            skipped=self.skipped,
            failures=failures,
            passed_names=frozenset(self.passed_names.difference(failure.name for failure in failures)),
            skipped_names=frozenset(self.skipped_names),
            complete=not (self.crashed or self.stopped or self.partial) and (self.finished or verdict in _SETTLED),
            # A failure without a name may be in any unit.
            finished_units=frozenset(self.finished_units if len(failures) >= failed else ()),
            tests_run=self.tests_run,
            narrowed=self.narrowed,
            roots=self.roots,
            unloaded=tuple(self._unloaded.values()),
            unreached=tuple(sorted(self._unreached)),
            retried=tuple(sorted(self._retried.difference(self.failures))),
            gated=gated and self.finished and not (self.crashed or self.stopped),
        )

    def _verdict(self, failed: int, exited_zero: bool) -> Verdict:
        if failed:
            return "failed"
        if self.crashed or self.stopped or self.gated:
            return "crashed"
        if self.passed == 0 or (self.empty and not self.passed):
            return "empty"
        if self.finished or (exited_zero and self.trusts_exit):
            return "passed"
        return "empty" if exited_zero else "crashed"

    def _numbered(self, failed: int) -> tuple[Failure, ...]:
        failures = list(self.failures.values())
        if len(failures) + self._repeats.total() == failed:
            for name, repeats in self._repeats.items():
                failures += [twin(self.failures[name], number) for number in range(2, repeats + 2)]
        return tuple(map(self._explained, failures)) if self._causes else tuple(failures)

    def _explained(self, failure: Failure) -> Failure:
        return failure._replace(cause=self._causes.get(failure.name, failure.cause))


_SETTLED = ("passed", "empty")


def twin(failure: Failure, number: int) -> Failure:
    """Another test of the same name."""
    return failure._replace(name=f"{failure.name} #{number}")


def total(*counts: int | None) -> int | None:
    """The sum of the counts that are known."""
    known = [count for count in counts if count is not None]
    return sum(known) if known else None

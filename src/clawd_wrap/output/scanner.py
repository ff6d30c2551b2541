"""Reads a command's output as it comes, and says what the test runs in it came to."""

import signal
from collections.abc import Collection, Sequence
from typing import NamedTuple

from clawd_wrap.output import generic
from clawd_wrap.output.lines import Lines
from clawd_wrap.output.readers import ReaderChoice
from clawd_wrap.output.report import combine, unite
from clawd_wrap.output.workspaces import Member, Router, named_after
from clawd_wrap.registry import catalog
from clawd_wrap.registry.catalog import ReaderClass, info_of
from clawd_wrap.sdk.outcome import Outcome, Progress
from clawd_wrap.sdk.reader import LauncherReader, Reader
from clawd_wrap.sdk.selection import Invocation
from clawd_wrap.sdk.tally import Room, Tally

_INTERRUPTED = {128 + number for number in (signal.SIGHUP, signal.SIGINT, signal.SIGKILL, signal.SIGTERM)}
_TIMED_OUT = 124  # and above it, the statuses of a shell and of signals


class _Found(NamedTuple):
    member: Member
    reader: Reader
    run: Tally


class Scanner:
    """One command's output, or one job's log. `runner` forces a boss; `readers` replaces the installed ones."""

    def __init__(
        self,
        invocations: Sequence[Invocation] = (),
        *,
        runner: str | None = None,
        readers: Sequence[ReaderClass] | None = None,
        room: Room | None = None,
    ) -> None:
        """`room` is for the names of passing tests, where several scanners share one."""
        infos = catalog.reader_infos() if readers is None else list(map(info_of, readers))
        self._choice = ReaderChoice(invocations, runner, infos, room)
        self._marks = [info.repaints for info in infos if info.repaints]
        self._streams: dict[int, Lines] = {}
        self._router = Router(self._choice)
        self._tail = generic.Tail()
        self._watching = False

    def warm_up(self, expected: Collection[str] = ()) -> None:
        """Do now what the output would have to wait for. `expected` are bosses that may show up in it."""
        self._choice.expect(expected)
        self._router.warm_up()

    def feed(self, data: bytes, stream: int = 1) -> None:
        if stream not in self._streams:
            self._streams[stream] = Lines(self._marks)
        if block := self._streams[stream].feed(data):
            self._read(block)

    def progress(self) -> Progress | None:
        """The counts so far of the boss with the most failures."""
        unfinished = self._streams[1].unfinished() if 1 in self._streams else ""
        counts: dict[str, tuple[int, int]] = {}
        for _, reader in self._router.readers():
            failed, passed = _so_far(reader, unfinished)
            if failed or passed or reader.run.started:
                before = counts.get(boss := self._choice.boss(reader), (0, 0))
                counts[boss] = before[0] + failed, before[1] + passed
        return max((Progress(boss, *pair) for boss, pair in counts.items()), key=lambda one: one[1:], default=None)

    def rounds(self) -> list[Outcome]:
        """The cycles of a watch mode that ended since the last call."""
        ended = []
        for member, reader in self._router.readers():
            while reader.rounds:
                ended.append(self._outcome(_Found(member, reader, reader.rounds.popleft()), None))
        self._watching |= bool(ended)
        return [self._judged(outcome, None, truncated=False) for outcome in ended]

    def finish(self, exit_code: int | None, *, truncated: bool = False, separate: bool = False) -> list[Outcome]:
        """One outcome per boss; with `separate`, one per run, unless a launcher's output ties the runs together."""
        for lines in self._streams.values():
            self._read(lines.flush())
        self._router.close()
        outcomes = [self._outcome(found, exit_code) for found in self._runs(exit_code)]
        if not (separate and not self._launchers):
            outcomes = self._by_boss(outcomes)
        if not outcomes and not self._watching:
            outcomes = self._without_runner(exit_code)
        truncated |= any(run.crashed or run.stopped for reader in self._launchers for run in reader.runs)
        return [self._judged(outcome, exit_code, truncated=truncated) for outcome in outcomes]

    def _read(self, block: str) -> None:
        text = block.replace("\r", "\n")
        self._tail.feed(text)
        self._router.feed(block, text)

    @property
    def _launchers(self) -> list[Reader]:
        return self._router.launchers.readers

    def _runs(self, exit_code: int | None) -> list[_Found]:
        runs = [
            _Found(member, reader, run)
            for member, reader in self._router.readers()
            for run in (reader.runs or list(reader.rounds)[-1:])
        ]
        runs = [found for found in runs if type(found.reader) in self._choice.own or self._credible(found, exit_code)]
        outranked = {boss for found in runs for boss in found.reader.outranks}
        return [found for found in runs if found.reader.boss not in outranked]

    def _credible(self, found: _Found, exit_code: int | None) -> bool:
        """Whether a run that no command announced is more than text."""
        run = found.run
        others = (reader for reader in self._router.groups[found.member].readers if reader is not found.reader)
        if run.position is not None and any(run.position in span for other in others for span in other.shields):
            return False
        return run.recognised and (exit_code != 0 or run.finished or run.empty or run.trusts_exit)

    def _outcome(self, found: _Found, exit_code: int | None) -> Outcome:
        outcome = found.run.outcome(exited_zero=exit_code == 0)._replace(boss=self._choice.boss(found.reader))
        launcher = self._router.splitter and self._router.splitter.launcher
        if launcher and launcher.merge == "sum" and (launcher.names_lone_member or len(self._router.groups) > 2):
            return named_after(found.member, outcome)
        return outcome

    def _by_boss(self, outcomes: list[Outcome]) -> list[Outcome]:
        same_tests = any(isinstance(one, LauncherReader) and one.merge == "union" for one in self._launchers)
        merge = unite if same_tests else combine
        bosses = dict.fromkeys(outcome.boss for outcome in outcomes)
        merged = (merge([outcome for outcome in outcomes if outcome.boss == boss]) for boss in bosses)
        # The last one is what `clawd last` shows.
        return sorted(merged, key=lambda outcome: outcome.verdict == "failed")

    def _without_runner(self, exit_code: int | None) -> list[Outcome]:
        said = [
            run.outcome(exited_zero=exit_code == 0)._replace(boss=self._choice.boss(reader))
            for reader in self._launchers
            for run in reader.runs
            if run.finished or run.empty or run.crashed
        ]
        if said or exit_code is None or not self._choice.bosses:
            return self._by_boss(said)
        outcome = generic.guess(self._tail.text()) if exit_code else self._unread_success()
        return [outcome._replace(boss=self._choice.bosses[0])]

    def _unread_success(self) -> Outcome:
        own = self._choice.own
        summary_missing = self._choice.direct and own
        ran = any(kind.silent_pass for kind in own) or (self._tail.text().strip() and not summary_missing)
        return Outcome(verdict="passed" if ran else "empty", failed=0)

    def _judged(self, outcome: Outcome, exit_code: int | None, *, truncated: bool) -> Outcome:
        outcome = outcome._replace(exit=exit_code)
        said_red = exit_code is None and any(getattr(one, "is_red", False) for one in self._launchers)
        if outcome.verdict == "passed" and (exit_code or truncated or said_red):
            gated = _ran_to_its_end(outcome, direct=self._choice.direct)
            outcome = outcome._replace(verdict="crashed", failed=None, complete=False, gated=gated)
        if truncated:
            return outcome._replace(complete=False, finished_units=frozenset(), gated=False)
        interrupted = exit_code is not None and (exit_code < 0 or exit_code in _INTERRUPTED)
        if interrupted or (outcome.verdict == "failed" and self._choice.fails_fast(outcome.boss)):
            return outcome._replace(complete=False, gated=False)
        return outcome._replace(gated=False) if outcome.verdict == "passed" else outcome


def _ran_to_its_end(green: Outcome, *, direct: bool) -> bool:
    """Despite its exit status. A runner that sums up unit by unit may have died between two."""
    is_whole = green.gated or (direct and not green.finished_units)
    return bool(is_whole and green.complete and green.passed and 0 < (green.exit or 0) < _TIMED_OUT)


def _so_far(reader: Reader, unfinished: str) -> tuple[int, int]:
    try:
        failed, passed = reader.so_far(unfinished)
    except (Exception, SystemExit) as error:
        info_of(type(reader)).skip(error)
        return 0, 0
    return failed + sum(run.failed or 0 for run in reader.runs), passed + sum(run.passed or 0 for run in reader.runs)

"""Reads the output of the test commands that the wrapper did not see."""

import os
import re
import shlex
from collections.abc import Iterator

from clawd_wrap.agents.events import ShellCommand
from clawd_wrap.base.environment import is_disabled
from clawd_wrap.base.secrets import mask_command
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.ledger.commands import detour, with_environment, with_invocation
from clawd_wrap.ledger.places import Place, locate
from clawd_wrap.ledger.run import Run
from clawd_wrap.ledger.snapshots import snapshot_since
from clawd_wrap.ledger.upkeep import prune_later_if_due
from clawd_wrap.output.report import combine
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.sdk.selection import Invocation
from clawd_wrap.store import reading, runs
from clawd_wrap.store.runs import RunRecord

OUTPUT_LIMIT = 64 << 20

_KEEP_THE_END = (["tail"], ["tee"], ["cat"])
_PRINTS_A_RESULT = r"[;\n] *+(?:(?:cat|tail|head) |(?:echo|printf) .{0,200}pass)"
_RUNS_LOOKED_BACK = 200


class MissedRuns:
    """`wrapped` holds the wrapper's runs from the time of the command, which may be those of parallel ones."""

    def __init__(self, command: ShellCommand, wrapped: list[RunRecord]) -> None:
        self.claimed: list[int] = []
        self._command = command
        self._wrapped = wrapped
        self._invocations = [] if _turns_clawd_off(command.line) else detect_line(command.line)
        self._seen = self._trace()

    def find(self, session: str, now: float) -> list[Run]:
        if len(self._seen) == len(self._invocations):
            return []
        command = self._command
        shared = Run(
            Outcome(), "hook", command.cwd, now, command.line, session=session, interrupted=command.interrupted
        )
        if len(self._invocations) == 1:
            duration = now - command.started_at if command.is_timed and not command.background else None
            shared = shared._replace(duration=duration, snapshot=self._snapshot())
        found = (with_invocation(shared._replace(outcome=outcome), own) for outcome, own in self._missed())
        return [with_environment(run._replace(aside=detour(command.line)), os.environ) for run in found]

    def _trace(self) -> set[int]:
        """The places of the invocations that ran under the wrapper."""
        seen: set[int] = set()
        for is_same in (_is_exactly, _may_be):
            for place, invocation in enumerate(self._invocations):
                if place not in seen and self._claim([r for r in self._unclaimed() if is_same(invocation, r)]):
                    seen.add(place)
        return seen | {place for place, invocation in enumerate(self._invocations) if invocation.wrapped}

    def _unclaimed(self) -> list[RunRecord]:
        return [run for run in self._wrapped if run.id not in self.claimed]

    def _claim(self, candidates: list[RunRecord]) -> bool:
        self.claimed += [run.id for run in candidates[-1:]]
        return bool(candidates)

    def _missed(self) -> Iterator[tuple[Outcome, list[Invocation]]]:
        outcomes = self._outcomes()
        for boss in dict.fromkeys(outcome.boss for outcome in outcomes):
            found = [outcome for outcome in outcomes if outcome.boss == boss]
            places = [place for place, each in enumerate(self._invocations) if each.boss == boss]
            if len(places) == len(found):
                yield from self._missed_among(dict(zip(places, found, strict=True)))
            elif self._seen.isdisjoint(places) and not any(run.boss == boss for run in self._wrapped):
                yield combine(found), self._invocations

    def _missed_among(self, outcomes: dict[int, Outcome]) -> Iterator[tuple[Outcome, list[Invocation]]]:
        self._tell_twins_apart(outcomes)
        for place, outcome in outcomes.items():
            if not (place in self._seen or self._is_overtaken(place) or self._is_echo(outcome)):
                yield outcome, [self._invocations[place]]

    def _tell_twins_apart(self, outcomes: dict[int, Outcome]) -> None:
        """In `env pytest; pytest` the words do not say which one the wrapper saw, but the results do."""
        claimed = [run.outcome for run in self._wrapped if run.id in self.claimed]
        alike = {place for place in outcomes if any(_same_result(outcomes[place], other) for other in claimed)}
        if len(alike) == len(self._seen & outcomes.keys()):
            self._seen = self._seen - outcomes.keys() | alike

    def _is_overtaken(self, place: int) -> bool:
        """The wrapper has recorded a later run of the same tests, which this one must not undo."""
        mine = self._invocations[place]
        later = (self._invocations[other] for other in self._seen if other > place)
        return any(
            (each.boss, each.folder) == (mine.boss, mine.folder)
            and (each.selection == mine.selection or not each.partial)
            for each in later
        )

    def _is_echo(self, outcome: Outcome) -> bool:
        """An alias or a function of the user's can change the arguments on their way to the wrapper."""
        same_runner = [run for run in self._unclaimed() if run.boss == outcome.boss]
        return self._claim([run for run in same_runner if not outcome.complete or _same_result(run.outcome, outcome)])

    def _outcomes(self) -> list[Outcome]:
        if _is_cut(self._command) or _may_show_other_output(self._command.line):
            return self._scan(truncated=True)
        outcomes = self._scan(truncated=False)
        is_filtered = any(invocation.piped for invocation in self._invocations)
        if is_filtered and not (_keeps_the_end(self._command.line) and all(map(self._accounts_for_suite, outcomes))):
            # Without a failure, what a filter let through says nothing: not even that the run crashed.
            return [each._replace(verdict=each.verdict if each.failed else None) for each in self._scan(truncated=True)]
        return outcomes

    def _scan(self, *, truncated: bool) -> list[Outcome]:
        from clawd_wrap.output.scanner import Scanner  # loads every reader, which a wrapped run does not need

        first, *others = self._invocations
        scanner = Scanner(self._invocations)
        for block in _output(self._command):
            scanner.feed(block)
        owns_exit = first.owns_exit and not others and "||" not in self._command.line
        return scanner.finish(self._command.exit if owns_exit else None, truncated=truncated, separate=bool(others))

    def _accounts_for_suite(self, outcome: Outcome) -> bool:
        """The end of a pipe is believed if it counts as many tests as the last failing run did."""
        with reading() as db:
            latest = runs.latest(db, self._place(outcome.boss or "").project, _RUNS_LOOKED_BACK)
            red = next((r.outcome for r in latest if r.boss == outcome.boss and r.outcome.verdict == "failed"), None)
        return red is None or (red.passed is not None and _total(outcome) >= _total(red))

    def _place(self, boss: str) -> Place:
        return locate(os.path.join(self._command.cwd, self._invocations[0].folder or "."), boss)

    def _snapshot(self) -> str | None:
        """Unknown if the line went on after the tests, since it may have changed files."""
        (invocation,) = self._invocations
        if not (invocation.owns_exit or _only_filters_follow(self._command.line)):
            return None
        location = self._place(invocation.boss).location
        prune_later_if_due(location.repository)
        return snapshot_since(location, self._command.started_at, seconds=1)


def _output(command: ShellCommand) -> Iterator[bytes]:
    if not _is_on_disk(command):
        yield command.text.encode(errors="replace") + b"\n"
        return
    with open(command.output_path, "rb") as file:
        while file.tell() < OUTPUT_LIMIT and (block := file.read(1 << 20)):
            yield block


def _is_cut(command: ShellCommand) -> bool:
    if _is_on_disk(command):
        return os.path.getsize(command.output_path) > OUTPUT_LIMIT
    return bool(command.output_path or command.cut)


def _is_on_disk(command: ShellCommand) -> bool:
    return os.path.isfile(command.output_path) and os.access(command.output_path, os.R_OK)


def _turns_clawd_off(line: str) -> bool:
    values = re.findall(r"\bCLAWD_DISABLE=([^\s;&|)]*+)", line)
    return any(is_disabled(value.strip("'\"")) for value in values)


def _is_exactly(invocation: Invocation, run: RunRecord) -> bool:
    return invocation.argv == run.argv or mask_command(shlex.join(invocation.argv)) == run.command


def _may_be(invocation: Invocation, run: RunRecord) -> bool:
    """The wrapper sees the words after the shell expanded them, and with or without a launcher such as timeout."""
    line = shlex.join(invocation.argv)
    typed, ran = f" {mask_command(line)}", f" {run.command}"
    if re.search(r"[$`*?~{\[]", line):
        return invocation.launcher or invocation.boss == run.boss
    return typed.endswith(ran) or ran.endswith(typed)


def _may_show_other_output(line: str) -> bool:
    """In `make && pytest; cat old.log` the tests may not have run, and the summary may be the log's."""
    condition = re.search(r"&&|\|\||\bif\b", line)
    return bool(condition and re.search(_PRINTS_A_RESULT, line[condition.end() :]))


def _only_filters_follow(line: str) -> bool:
    return _keeps_the_end(line) and not re.search(r"[;\n]|&&|\|\|", line.partition("|")[2].strip())


def _keeps_the_end(line: str) -> bool:
    _, *filters = line.replace("||", ";").replace("|&", "|").split("|")
    return bool(filters) and all(text.split()[:1] in _KEEP_THE_END for text in filters)


def _same_result(one: Outcome, other: Outcome) -> bool:
    return (one.failed, one.passed) == (other.failed, other.passed)


def _total(outcome: Outcome) -> int:
    return (outcome.failed or 0) + (outcome.passed or 0) + (outcome.skipped or 0)

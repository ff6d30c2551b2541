"""Chooses the readers for a command, and calls their methods for the lines that their rules ask for."""

import functools
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.line_search import any_line, line_end, which
from clawd_wrap.base.regex_facts import needed_text
from clawd_wrap.cmdline.declarations import bosses
from clawd_wrap.output.prefilter import Prefilter
from clawd_wrap.registry.catalog import ReaderClass, ReaderInfo, info_of
from clawd_wrap.sdk.reader import Reader
from clawd_wrap.sdk.rules import Rule
from clawd_wrap.sdk.selection import Invocation
from clawd_wrap.sdk.tally import Room

_TRIAL_LENGTH = 256_000


class ReaderGroup:
    """Readers sleep until a line wakes them. One that raises is named and dropped."""

    def __init__(
        self, awake: Iterable[ReaderInfo], sleepers: Iterable[ReaderInfo], make: Callable[[ReaderClass], Reader]
    ) -> None:
        self.readers: list[Reader] = []
        self.prefilter = Prefilter(sleepers)
        self._make = make
        self._position = 0
        self._on_trial: dict[Reader, int] = {}
        """Those that may have been woken by printed text, and where."""
        for info in awake:
            self._start(info)

    @property
    def following(self) -> bool:
        return any(reader.follower for reader in self.readers)

    def warm_up(self, *, waking: bool) -> None:
        """Compile now what the first lines would have to wait for."""
        if waking:
            self.prefilter.warm_up()
        for reader in self.readers:
            _warm_up(type(reader))

    def feed(self, block: str) -> None:
        """Feed the readers that are awake. `wake` may follow."""
        for reader in tuple(self.readers):
            self._guarded(reader, _read, block, 0, self._position)
        self._position += len(block)
        for reader in [each for each, since in self._on_trial.items() if self._position - since > _TRIAL_LENGTH]:
            del self._on_trial[reader]
            if reader in self.readers and _has_nothing(reader):
                self.readers.remove(reader)
                self.prefilter.add_sleeper(info_of(type(reader)))

    def take_routine(self, block: str) -> bool:
        """Give a block of nothing but one reader's routine lines to that reader alone. False for any other block."""
        for reader in () if self.following else self.readers:
            if _is_routine(reader, block):
                self._guarded(reader, _read_routine, block)
                self._position += len(block)
                return True
        return False

    def wake(self, block: str) -> list[tuple[int, Reader]]:
        """Wake and feed the readers that this block calls for. Returns where each woke."""
        woken, at = [], 0
        while found := self.prefilter.next_call(block, at):
            info, at = found
            if reader := self._start(info):
                self._guarded(reader, _read, block, at, self._position - len(block))
                woken.append((at, reader))
                if reader.sleeps_again:
                    self._on_trial[reader] = self._position
        return woken

    def close(self) -> None:
        for reader in tuple(self.readers):
            self._guarded(reader, type(reader).next_run)

    def _guarded(self, reader: Reader, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(reader, *arguments)
        except (Exception, SystemExit) as error:
            self.readers.remove(reader)
            info_of(type(reader)).skip(error)

    def _start(self, info: ReaderInfo) -> Reader | None:
        try:
            reader = self._make(info.load())
            _compiled_rules(type(reader))
        except (Exception, SystemExit) as error:
            info.skip(error)
            return None
        self.readers.append(reader)
        return reader


class ReaderChoice:
    """Which readers a command calls for, and whose boss their results are."""

    def __init__(
        self, invocations: Sequence[Invocation], runner: str | None, infos: Sequence[ReaderInfo], room: Room | None
    ) -> None:
        self._infos, self._room = infos, room
        self._runner_bosses = {info.boss for info in infos if not info.is_launcher}
        self.invocations = [self._forced(runner, invocations)] if runner else list(invocations)
        self.bosses = list(dict.fromkeys(invocation.boss for invocation in self.invocations))
        self.direct = bool(self.invocations) and not any(invocation.launcher for invocation in self.invocations)
        self._own = {info: info.load() for info in infos if self._called_as(info)}
        self.own = list(self._own.values())

    def group(self, *, launchers: bool) -> ReaderGroup:
        infos = [info for info in self._infos if info.is_launcher == launchers]
        awake = [info for info in infos if info in self._own and not getattr(self._own[info], "waits", False)]
        return ReaderGroup(awake, [info for info in infos if info not in awake], self._make)

    def expect(self, bosses: Collection[str]) -> None:
        """Load these readers now, though they sleep on."""
        for info in self._infos:
            if info.boss in bosses:
                with suppress(Exception, SystemExit):  # reported if it wakes
                    _warm_up(info.load())

    def boss(self, reader: Reader) -> str:
        called_as = self._called_as(info_of(type(reader)))
        return called_as[0].boss if called_as else self.bosses[0] if self.direct else reader.boss

    def fails_fast(self, boss: str | None) -> bool:
        return any(one.fail_fast for one in self.invocations if one.launcher or one.boss == boss)

    def _called_as(self, info: ReaderInfo) -> list[Invocation]:
        called_as = [one for one in self.invocations if one.boss == info.boss or one.boss in info.also]
        if called_as and info.is_launcher and info.boss in self._runner_bosses:
            # One program may be both: `bun test` runs tests, `bun run test` a script.
            return [one for one in called_as if one.launcher]
        return called_as

    def _make(self, kind: ReaderClass) -> Reader:
        called_as = self._called_as(info_of(kind))
        reader = kind(called_as[0].argv if len(called_as) == 1 else ())
        if self._room:
            reader.share_room(self._room)
        return reader

    def _forced(self, runner: str, invocations: Sequence[Invocation]) -> Invocation:
        boss = runner.upper()
        known = {*bosses(), *(name for info in self._infos for name in (info.boss, *info.also))}
        if boss not in known:
            raise ClawdError(f"unknown runner {runner!r}: choose from {', '.join(sorted(known)).lower()}")
        stand_in = Invocation(boss, (), 0, fail_fast=any(one.fail_fast for one in invocations))
        return next((one for one in invocations if one.boss == boss), stand_in)


class _Rules:
    def __init__(self, kind: ReaderClass) -> None:
        rules = kind.rules()
        self.single = [rule for rule in rules if not rule.in_bulk]
        patterns = (rule.pattern for rule in self.single)
        self.search = any_line(patterns, unless=kind.routine).search
        self.bulk = [
            (re.compile(f"\n(?:{rule.pattern})", re.M), rule.method, needed_text(rule.pattern))
            for rule in rules
            if rule.in_bulk
        ]


_compiled_rules: Callable[..., _Rules] = functools.cache(_Rules)
# A given pattern: a reader's rule.
_pattern = functools.cache(re.compile)


def _warm_up(kind: ReaderClass) -> None:
    _pattern(_not_routine(kind))
    for rule in _compiled_rules(kind).single:
        with suppress(re.error):  # reported if a line comes to it
            _pattern(rule.pattern)


def _read(reader: Reader, block: str, at: int, offset: int) -> None:
    """From the line at `at`. `offset` is the block's position in the output."""
    rules = _compiled_rules(type(reader))
    while (at := _follow(reader, block, at, offset)) < len(block):
        match = rules.search(block, at)
        start = match.start() if match else len(block)
        if start > at:
            _read_in_bulk(reader, block, at, start)
        if not match:
            return
        at = line_end(block, start)
        reader.position = offset + start
        _read_line(reader, rules.single[which(match)], block[start + 1 : at])


def _has_nothing(reader: Reader) -> bool:
    run = reader.run
    return not (run.recognised or run.failures or run.passed_so_far or reader.runs or reader.rounds or reader.follower)


def _is_routine(reader: Reader, block: str) -> bool:
    return bool(reader.routine) and not _pattern(_not_routine(type(reader))).search(block)


def _not_routine(kind: ReaderClass) -> str:
    return f"\n(?!{kind.routine})"


def _read_routine(reader: Reader, block: str) -> None:
    if not reader.skim(block.count("\n")):
        _read_in_bulk(reader, block, 0, len(block))


def _read_in_bulk(reader: Reader, block: str, start: int, end: int) -> None:
    for pattern, method, needs in _compiled_rules(type(reader)).bulk:
        if block.find(needs, start, end) >= 0 and (found := pattern.findall(block, start, end)):
            getattr(reader, method)(found)


def _read_line(reader: Reader, rule: Rule, line: str) -> None:
    if match := _pattern(rule.pattern).match(line):
        getattr(reader, rule.method)(match)
        if reader.run.position is None and reader.run.recognised:
            reader.run.position = reader.position


def _follow(reader: Reader, block: str, at: int, offset: int) -> int:
    while (follower := reader.follower) and at < len(block):
        end = line_end(block, at)
        reader.position = offset + at
        if follower(block[at + 1 : end]):
            at = end
        elif reader.follower is follower:
            reader.follower = None
    return at

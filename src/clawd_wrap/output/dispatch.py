"""Calls one reader's methods for the lines that its rules ask for."""

import functools
import re
from collections.abc import Callable
from contextlib import suppress

from clawd_wrap.base.line_search import any_line, line_end, which
from clawd_wrap.base.regex_facts import may_start_with, needed_characters
from clawd_wrap.registry.catalog import Kind
from clawd_wrap.sdk.reader import Reader
from clawd_wrap.sdk.rules import Rule


class _Rules:
    def __init__(self, kind: Kind) -> None:
        rules = kind.rules()
        self.single = [rule for rule in rules if not rule.in_bulk]
        patterns = (rule.pattern for rule in self.single)
        self.search = any_line(patterns, unless=kind.routine).search
        self.bulk = [(re.compile(f"\n(?:{rule.pattern})", re.M), rule.method) for rule in rules if rule.in_bulk]


compiled_rules: Callable[..., _Rules] = functools.cache(_Rules)
_pattern = functools.cache(re.compile)


def warm_up(reader: Reader) -> None:
    for rule in compiled_rules(type(reader)).single:
        with suppress(re.error):  # reported if a line comes to it
            _pattern(rule.pattern)


def read(reader: Reader, block: str, at: int, offset: int) -> None:
    """From the line at `at`. `offset` is the block's position in the output."""
    rules = compiled_rules(type(reader))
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


def ignores(reader: Reader, block: str, initials: str) -> bool:
    """Whether no rule can match in a block whose lines start with these characters, indented or not."""
    candidates = _needs_of_rules(type(reader), initials + " \t")
    return not (reader.follower or any(all(character in block for character in needed) for needed in candidates))


def _find_needs(kind: Kind, initials: str) -> list[str]:
    return [needed_characters(rule.pattern) for rule in kind.rules() if may_start_with(rule.pattern, initials)]


_needs_of_rules: Callable[..., list[str]] = functools.lru_cache(256)(_find_needs)


def is_routine(reader: Reader, block: str) -> bool:
    return bool(reader.routine) and not _pattern(f"\n(?!{reader.routine})").search(block)


def read_routine(reader: Reader, block: str) -> None:
    if not reader.skim(block.count("\n")):
        _read_in_bulk(reader, block, 0, len(block))


def _read_in_bulk(reader: Reader, block: str, start: int, end: int) -> None:
    for pattern, method in compiled_rules(type(reader)).bulk:
        if found := pattern.findall(block, start, end):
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

"""Hostile text, derived from a pattern's structure: reach one of its loops, feed that without end, then fail."""

import functools
import re
from re import _compiler, _parser
from re import _constants as op
from typing import NamedTuple

LOOPS = (op.MAX_REPEAT, op.MIN_REPEAT, op.POSSESSIVE_REPEAT)
ALPHABET = "a1 .-A:/\t\n"
PIECES_AHEAD = 6


class Flood(NamedTuple):
    lead: str
    unit: str

    def text(self, scale):
        """Its number of units times its length, which is what a quadratic pattern pays, is the same for any unit."""
        return self.lead + self.unit * int(scale * 1500 / len(self.unit) ** 0.5) + "\0\n\0"


def floods(pattern, choose):
    """`choose` picks one of a sequence, wherever the pattern leaves a choice."""
    for before, body, after in _loops(_parser.parse(pattern.pattern, pattern.flags), [], [], choose):
        lead = "".join(before)
        rests = ["".join(after[:count]) for count in range(PIECES_AHEAD)]
        for turn in _turns(body, choose):
            units = {*(turn + rest for rest in rests), *rests, *(lead + turn + rest for rest in rests[:3])}
            units |= {"".join(before[-1:]) + turn, "".join(before[-2:]) + turn}
            yield from (Flood(lead, unit) for unit in sorted(units) if unit)


def _loops(items, before, after, choose):
    """Each loop, between the pieces of a text that matches."""
    pieces = [_example(items.state, item, choose) for item in items]
    for at, (kind, value) in enumerate(items):
        if inner := _inner(kind, value):
            lead, rest = before + _joined(items[:at], pieces[:at]), _joined(items[at + 1 :], pieces[at + 1 :]) + after
            if kind in LOOPS and value[1] > 1:
                yield lead, value[2], rest
            for part in inner:
                yield from _loops(part, lead, rest, choose)


def _joined(items, pieces):
    """A run of literal characters is one piece."""
    joined, was_literal = [], False
    for (kind, _), piece in zip(items, pieces, strict=True):
        joined.append(joined.pop() + piece if was_literal and kind is op.LITERAL else piece)
        was_literal = kind is op.LITERAL
    return list(filter(None, joined))


def _inner(kind, value):
    if kind is op.BRANCH:
        return value[1]
    if kind is op.GROUPREF_EXISTS:
        return [part for part in value[1:] if part]
    if kind is op.ATOMIC_GROUP:
        return [value]
    return [value[-1]] if kind in (*LOOPS, op.SUBPATTERN, op.ASSERT, op.ASSERT_NOT) else []


def _turns(body, choose):
    if len(body) == 1 and body[0][0] in (op.IN, op.ANY, op.NOT_LITERAL):
        fitting = _fitting(body.state, body[0])
        return sorted({*fitting[:3], *fitting[-1:]})
    return sorted({_text(body, choose) for _ in range(4)})


def _text(items, choose):
    return "".join(_example(items.state, item, choose) for item in items)


def _example(state, item, choose):
    kind, value = item
    if kind is op.LITERAL:
        return chr(value)
    if kind in (op.IN, op.ANY, op.NOT_LITERAL):
        return choose(_fitting(state, item)[:3] or [""])
    if kind in LOOPS:
        return _text(value[2], choose) * (value[0] or choose((0, 1)))
    if kind in (op.ASSERT, op.ASSERT_NOT) or not _inner(kind, value):
        return ""
    return _text(choose(_inner(kind, value)), choose)


def _fitting(state, item):
    kind, value = item
    return _members(kind, tuple(value) if kind is op.IN else value, state.flags & re.DOTALL)


@functools.cache
def _members(kind, value, flags):
    parts = value if kind is op.IN else ()
    own = [one if part is op.LITERAL else one[0] for part, one in parts if part in (op.LITERAL, op.RANGE)]
    fits = _compiler.compile(_parser.SubPattern(_parser.State(), [(kind, value)]), flags).match
    return list(filter(fits, dict.fromkeys([*ALPHABET[:3], *map(chr, own), *ALPHABET[3:]])))

"""The fuzzer's targets on seeded mutations, and on what the fuzzer has found."""

import random
from pathlib import Path

import pytest

from fuzz.targets import TARGETS, check, hooks
from tests.faults import LONG

FOUND = Path(__file__).parent / "fixtures"


def mutated(seeds, chance):
    data, other = bytearray(chance.choice(seeds)), chance.choice(seeds)
    for _ in range(chance.randint(1, 4)):
        at, start = chance.randrange(len(data) + 1), chance.randrange(len(other) + 1)
        data[at : at + chance.randrange(12)] = chance.choice([b"", chance.randbytes(2), other[start : start + 60]])
    return bytes(data)


@pytest.mark.parametrize("name", [*TARGETS, "hooks"])
def test_mutations(name):
    target, seeds = TARGETS.get(name) or (hooks, TARGETS["transcript"][1])
    seeds, chance = list(seeds()), random.Random(name)
    for found in FOUND.glob(f"{name}-*"):
        check(target, found.read_bytes())
    for _ in range(20_000 if LONG else 150):
        check(target, mutated(seeds, chance))

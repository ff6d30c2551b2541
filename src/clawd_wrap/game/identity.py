"""Who a pet is, as a pure function of its seed.

Only the seed is stored, so these tables and the order of the rolls are frozen: a change would turn
everybody's pet into another one. A new trait takes a new roll number.
"""

from typing import NamedTuple

COMMON_SPECIES = ("bat", "cactus", "cat", "crab", "duck", "frog", "hedgehog", "jellyfish", "owl", "robot", "snail")
RARE_SPECIES = ("dragon", "phoenix")
CHOSEN_SPECIES = ("ghost", "mushroom", "whale")
SPECIES = COMMON_SPECIES + RARE_SPECIES + CHOSEN_SPECIES

RARITY_PERCENT = {"common": 55, "uncommon": 27, "rare": 12, "epic": 5, "mythic": 1}
RARITIES = tuple(RARITY_PERCENT)
STATS = ("grit", "wits", "speed", "charm", "mischief")

_NAME_STARTS = ("Bi", "Bo", "Clo", "Do", "Fi", "Gu", "Mi", "Ko", "Lu", "Mo", "Nu", "Pi", "Qui", "Ta", "Wi", "Zu")
_NAME_ENDS = ("bble", "cket", "dge", "ffin", "ggle", "lby", "mble", "mo", "ndo", "pper", "sco", "tto", "ppo", "zzy")
_SPECIES_ROLL, _COMMON_ROLL, _RARITY_ROLL, _SHINY_ROLL, _TALENT_ROLL, _NAME_START_ROLL, _NAME_END_ROLL = range(7)
_FIRST_STAT_ROLL = 100
_MASK = (1 << 64) - 1


class Identity(NamedTuple):
    species: str
    rarity: str
    shiny: bool
    stats: dict[str, int]

    @property
    def stars(self) -> int:
        return RARITIES.index(self.rarity) + 1


def identity(seed: int) -> Identity:
    rarity = _rarity(seed)
    return Identity(_species(seed), rarity, _roll(seed, _SHINY_ROLL, 100) == 0, _stats(seed, rarity))


def name_ideas(seed: int) -> list[str]:
    """Three different names."""
    start = _roll(seed, _NAME_START_ROLL, len(_NAME_STARTS))
    end = _roll(seed, _NAME_END_ROLL, len(_NAME_ENDS))
    return [_NAME_STARTS[start - 5 * step] + _NAME_ENDS[end - 3 * step] for step in range(3)]


def _species(seed: int) -> str:
    roll = _roll(seed, _SPECIES_ROLL, 100)
    if roll < len(RARE_SPECIES):
        return RARE_SPECIES[roll]
    return COMMON_SPECIES[_roll(seed, _COMMON_ROLL, len(COMMON_SPECIES))]


def _rarity(seed: int) -> str:
    wheel = [rarity for rarity, percent in RARITY_PERCENT.items() for _ in range(percent)]
    return wheel[_roll(seed, _RARITY_ROLL, len(wheel))]


def _stats(seed: int, rarity: str) -> dict[str, int]:
    """From 10 to 100: each tier adds 5 to all of them, and one talent gets 30 more."""
    floor = 10 + 5 * RARITIES.index(rarity)
    stats = {name: floor + _roll(seed, _FIRST_STAT_ROLL + index, 41) for index, name in enumerate(STATS)}
    stats[STATS[_roll(seed, _TALENT_ROLL, len(STATS))]] += 30
    return stats


def _roll(seed: int, number: int, sides: int) -> int:
    return _mix(_mix(seed) + number) % sides


def _mix(value: int) -> int:
    """The SplitMix64 hash, since `random` does not promise the same numbers in every Python."""
    value = (value + 0x9E3779B97F4A7C15) & _MASK
    value = ((value ^ (value >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    value = ((value ^ (value >> 27)) * 0x94D049BB133111EB) & _MASK
    return value ^ (value >> 31)

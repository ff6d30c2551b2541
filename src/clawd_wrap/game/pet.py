"""The pet: HP, XP, levels, forms and time away."""

from typing import NamedTuple

HOUR = 3600
DAY = 24 * HOUR
FULL_HP = 100
FRESH_HP = 80
XP_PER_LEVEL = 100
HP_PER_DAY_AWAY = 10
LEAVES_AFTER = 7 * DAY
CLOCK_SLACK = HOUR
"""Events may be entered this far out of order without the clock having jumped."""

# Each form with the level and the time since hatching that it needs.
GROWTH = (("baby", 1, 0), ("kid", 5, 8 * HOUR), ("teen", 20, 2 * DAY), ("adult", 60, 4 * DAY), ("elder", 200, 30 * DAY))
FORMS = ("egg", *(form for form, _, _ in GROWTH))

PHRASE_SECONDS = 90
_CALM = ("cache_hit", "failed_command")


class Pet(NamedTuple):
    seed: int
    """Random. Identifies the pet, and decides its species and stats."""
    laid_at: float
    seen_at: float
    """The last test run, hook event or petting."""
    name: str = ""
    generation: int = 1
    hp: int = FRESH_HP
    xp: int = 0
    commits: int = 0
    kos: int = 0
    pettings: int = 0
    hatched_at: float | None = None
    form: str = "egg"
    status: str = "active"
    """Or "retired" by the user, or "left" after a week away."""
    personality: str = ""
    reaction: str = ""
    reacted_at: float = 0
    topic: str = ""
    """The reaction that its phrase is about."""
    topic_at: float = 0
    latest_at: float = 0
    """What `seen_at` was before the clock last went back."""
    away_since: float = 0
    """When the last absence of a day or more began."""
    hp_lost_away: int = 0

    @property
    def level(self) -> int:
        return 1 + self.xp // XP_PER_LEVEL


class Effect(NamedTuple):
    """What an event does to the pet."""

    xp: int = 0
    hp: int = 0
    commits: int = 0
    kos: int = 0
    pettings: int = 0
    reaction: str = ""
    hatches: bool = False
    visit: bool = True
    """It ends the time away."""


def lay(seed: int, now: float, generation: int = 1) -> Pet:
    return Pet(seed, laid_at=now, seen_at=now, generation=generation)


def apply(pet: Pet, effect: Effect, now: float, *, starves: bool = True) -> Pet:
    if effect.visit:
        pet = _visited(hungered(pet, now) if starves else pet, now)
    after = pet._replace(
        hp=_clamp(pet.hp + effect.hp),
        xp=pet.xp + max(effect.xp, 0),
        commits=pet.commits + effect.commits,
        kos=pet.kos + effect.kos,
        pettings=pet.pettings + effect.pettings,
        hatched_at=now if effect.hatches and pet.hatched_at is None else pet.hatched_at,
    )
    reaction = "level_up" if after.level > pet.level and effect.reaction != "ko" else effect.reaction
    if reaction:
        topic, topic_at = next_topic(pet.topic, pet.topic_at, reaction, now)
        after = after._replace(reaction=reaction, reacted_at=now, topic=topic, topic_at=topic_at)
    return grown(after, now)


def _visited(pet: Pet, now: float) -> Pet:
    trusts_clock = now >= min(pet.laid_at, pet.seen_at + CLOCK_SLACK)
    if trusts_clock and (pet.hatched_at or 0) > now + CLOCK_SLACK:  # it hatched while the clock was ahead
        pet = pet._replace(laid_at=min(pet.laid_at, now), hatched_at=now)
    if now < pet.seen_at - CLOCK_SLACK:
        return pet._replace(seen_at=now, latest_at=pet.seen_at)
    return pet._replace(seen_at=max(pet.seen_at, now))


def _time_away(pet: Pet, now: float) -> float:
    """After the clock went back, either reading may be the true one. Time runs from the later one that has passed."""
    corrected = now >= pet.latest_at - CLOCK_SLACK
    return now - (max(pet.seen_at, pet.latest_at) if corrected else pet.seen_at)


def grown(pet: Pet, now: float) -> Pet:
    """The pet in the last form that it has earned. Forms never regress."""
    if pet.hatched_at is None:
        return pet
    age = max(now - pet.hatched_at, 0)
    earned = [form for form, level, min_age in GROWTH if pet.level >= level and age >= min_age]
    return pet._replace(form=max(pet.form, earned[-1], key=FORMS.index))


def hungered(pet: Pet, now: float) -> Pet:
    """The pet after its whole days away. Only a visit stores this, so no day is charged twice."""
    away = _time_away(pet, now)
    if away < DAY:
        return _refunded(pet, now)
    lost = min(_hunger(away), pet.hp)
    return pet._replace(hp=pet.hp - lost, away_since=now - away, hp_lost_away=lost)


def _refunded(pet: Pet, now: float) -> Pet:
    """A clock that goes back into the last absence was ahead, and the days that never passed cost nothing."""
    if not pet.away_since - CLOCK_SLACK <= now < pet.seen_at - CLOCK_SLACK:
        return pet
    due = min(_hunger(now - pet.away_since), pet.hp_lost_away)
    return pet._replace(hp=_clamp(pet.hp + pet.hp_lost_away - due), hp_lost_away=due)


def _hunger(seconds: float) -> int:
    return HP_PER_DAY_AWAY * max(int(seconds // DAY), 0)


def has_left(pet: Pet, now: float) -> bool:
    return _time_away(pet, now) >= LEAVES_AFTER


def called_back(pet: Pet, now: float) -> Pet:
    return pet._replace(status="active", hp=FRESH_HP, seen_at=now, hp_lost_away=0)


def _clamp(hp: int) -> int:
    return min(max(hp, 0), FULL_HP)


def next_topic(topic: str, since: float, reaction: str, now: float) -> tuple[str, float]:
    """The reaction to speak of next, and from when.

    An urgent one interrupts. A calm one waits for the end of the small talk, and is dropped while another is due.
    """
    if reaction not in _CALM:
        return reaction, now
    if topic and abs(now - since) < PHRASE_SECONDS:
        return topic, since
    return reaction, since + ((now - since) // PHRASE_SECONDS + 1) * PHRASE_SECONDS

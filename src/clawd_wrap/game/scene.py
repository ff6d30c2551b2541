"""All that a display shows. Frames can be drawn ahead from one scene, by asking it about later times."""

from typing import NamedTuple

from clawd_wrap.game.pet import HOUR, Pet

MOODS = ("ko", "fighting", "sick", "hungry", "asleep", "content")
FRAME_SECONDS = 0.4
BOSS_STAYS = 12 * HOUR
LIVE_LAPSES = 6
"""Seconds without a heartbeat after which a run is taken for dead."""

_ASLEEP_AFTER = 5 * 60
_REACTION_SECONDS = 3
_PETTED_SECONDS = 10


class Live(NamedTuple):
    """A run that is still going."""

    boss: str
    root: str
    failed: int
    passed: int
    beat_at: float


class Boss(NamedTuple):
    name: str
    root: str
    hp: int
    max_hp: int
    fought_at: float
    unloaded: int = 0
    """How many of its files or packages do not load. Then it is out even without HP."""
    live: Live | None = None


class Scene(NamedTuple):
    pet: Pet
    bosses: tuple[Boss, ...] = ()
    runs: tuple[Live, ...] = ()
    hidden: bool = False
    """By `clawd hide` or `pet = false`: show the facts without the creature."""
    mark: str = ""
    """The pane's session: "working", "finished", "waiting", "ignored", "offline" or nothing."""
    session_xp: int | None = None

    def runs_at(self, now: float) -> list[Live]:
        return [run for run in self.runs if abs(now - run.beat_at) < LIVE_LAPSES]

    def bosses_at(self, now: float) -> list[Boss]:
        """The bosses that are out, latest first. A run that is going adds the failures that it has met."""
        bosses = {(boss.name, boss.root): boss for boss in self.bosses if now - boss.fought_at < BOSS_STAYS}
        for run in self.runs_at(now):
            boss = bosses.get((run.boss, run.root), Boss(run.boss, run.root, 0, 0, now))
            if hp := max(boss.hp, run.failed):
                bosses[run.boss, run.root] = boss._replace(hp=hp, max_hp=max(boss.max_hp, hp), live=run)
        return sorted(bosses.values(), key=lambda boss: (boss.live is not None, boss.fought_at), reverse=True)

    def mood(self, now: float) -> str:
        if self.pet.hp == 0:
            return "ko"
        if self.bosses_at(now):
            return "fighting"
        if self.pet.hp < 50:
            return "sick" if self.pet.hp < 25 else "hungry"
        return "asleep" if now - self.pet.seen_at >= _ASLEEP_AFTER and not self.runs_at(now) else "content"

    def reaction(self, now: float) -> str:
        """The reaction that is playing, if any."""
        lasts = _PETTED_SECONDS if self.pet.reaction == "petted" else _REACTION_SECONDS
        return self.pet.reaction if 0 <= now - self.pet.reacted_at < lasts else ""


def frame_number(now: float) -> int:
    """Picked by the wall clock, so that all panes move together."""
    return round(now * 1000) // round(FRAME_SECONDS * 1000)

"""One round of a fight: what a run's changes do to the boss, and what the pet earns."""

from typing import NamedTuple

from clawd_wrap.compare.evidence import SuiteRun
from clawd_wrap.compare.result import Judgement, Result
from clawd_wrap.compare.selections import covers, same_suite
from clawd_wrap.compare.suite import FailingTest, Seen, Suite
from clawd_wrap.game.pet import Effect
from clawd_wrap.game.scene import BOSS_STAYS
from clawd_wrap.sdk.selection import Selection

XP_PER_FIX = 5
XP_PER_KO = 50
XP_PER_PEAK_HP = 10
HP_PER_KO = 20
HP_PER_CLEAN_RUN = 3
TESTS_PAID = 20
"""In one fight, so that one bug in 300 tests is not worth 30 levels."""

_HELD_ROUNDS = 10


class Rewrite(NamedTuple):
    test: FailingTest
    """As it was known, with the run and the snapshot in which it last failed."""
    judgement: Judgement


class Held(NamedTuple):
    """The tests that one run found rewritten, and what fixing them would have paid."""

    rewrites: tuple[Rewrite, ...]
    passed: Seen
    xp: int = 0
    ko: bool = False
    fight: tuple[float, int, int] | None = None
    """When their fight began, its peak and its fixes, for the boss to come back with."""


class Fight(NamedTuple):
    peak: int = 0
    """The boss's peak HP; 0 when no boss is out."""
    fought_at: float = 0
    began_at: float = 0
    fixes: int = 0
    wanted: frozenset[Selection] = frozenset()
    """The selections that brought its failures, and have had no clean run since. The K.O. waits for them."""
    held: tuple[Held, ...] = ()
    """Oldest first. They outlast the fight."""

    def is_out(self, now: float) -> bool:
        return self.peak > 0 and now - self.fought_at < BOSS_STAYS


def play(fight: Fight, before: Suite, run: SuiteRun, result: Result, now: float) -> tuple[Fight, Result]:
    """`result` is what `run` changed in `before`."""
    if fight.is_out(now):
        after, outcome = _strike(_with_round(fight, before, run, result, now), before, run, result)
        held = _held_back(fight, before, run, outcome)
    else:
        after, outcome = _without_boss(fight, run, result, now)
        held = Held(_rewrites(before, result), run.seen)
    return after._replace(held=_still_held(fight.held, run, held)), outcome


def with_proof(fight: Fight, held: Held) -> Fight:
    """Its tests were fixed after all, and count towards the K.O. if their fight is still on."""
    is_same = fight.peak and held.fight and held.fight[0] == fight.began_at
    fixes = fight.fixes + (len(held.rewrites) if is_same else 0)
    return fight._replace(fixes=fixes, held=tuple(each for each in fight.held if each != held))


def with_boss_back(fight: Fight, suite: Suite, now: float) -> Fight:
    """`suite` has failing tests again. Their rounds lose their pay, and so does a K.O. that was held back."""
    kept, resumed = [], None
    for held in fight.held:
        others = tuple(each for each in held.rewrites if each.test.name not in suite.failing)
        if held.ko or others != held.rewrites:
            held, resumed = Held(others, held.passed, fight=held.fight), held.fight or resumed
        kept += [held] if others else []
    if not fight.is_out(now):
        began_at, peak, fixes = resumed or (now, 0, 0)
        fight = Fight(peak, now, began_at, fixes)
    return fight._replace(peak=max(fight.peak, suite.hp), fought_at=now, held=tuple(kept))


def effect_of(result: Result) -> Effect:
    match result.event:
        case "ko":
            return Effect(xp=result.xp, hp=HP_PER_KO, kos=1, reaction="ko", hatches=True)
        case "appeared":
            return Effect(reaction="boss_appears", hatches=True)
        case "clean":
            return Effect(hp=HP_PER_CLEAN_RUN)
    return Effect(xp=result.xp, reaction="boss_hurt" if result.xp else "", hatches=result.fight is not None)


def _without_boss(fight: Fight, run: SuiteRun, result: Result, now: float) -> tuple[Fight, Result]:
    if run.failed and result.hp:
        summoned = Fight(result.hp, now, now, wanted=frozenset([run.selection]))
        return summoned, result._replace(event="appeared", max_hp=result.hp, fight=now)
    if run.outcome.unloaded:
        return Fight(fought_at=now), result._replace(event="unloaded")
    if run.failed:  # newer runs have passed all that it names
        return fight, result._replace(aside="older")
    return Fight(fought_at=fight.fought_at), result._replace(event="clean" if run.clean else "gated")


def _with_round(fight: Fight, before: Suite, run: SuiteRun, result: Result, now: float) -> Fight:
    wanted = fight.wanted
    if run.clean and not result.unconfirmed:
        wanted = frozenset(other for other in wanted if not _is_as_wide(run, other, before))
    elif (result.broke or result.new or result.revealed) and not run.shifting:
        wanted |= {run.selection}
    return fight._replace(peak=max(fight.peak, result.hp), fought_at=now, wanted=wanted)


def _is_as_wide(run: SuiteRun, other: Selection, suite: Suite) -> bool:
    """`pytest tests` is as wide as `pytest` if it runs as many tests."""
    earlier = suite.attempts.get(other)
    comparable = same_suite(run.selection, other) and not (run.selection.filters or other.filters or other.paths)
    as_many = comparable and earlier and earlier.ran and (run.ran or 0) >= earlier.ran
    return covers(run.selection, other) or bool(as_many)


def _strike(fight: Fight, before: Suite, run: SuiteRun, result: Result) -> tuple[Fight, Result]:
    fixes = result.fixed.total - result.paid_before
    xp, struck = _pay_for(fight, fixes), fight._replace(fixes=fight.fixes + fixes)
    result = result._replace(max_hp=fight.peak, fight=fight.began_at, xp=xp)
    if result.hp:
        return struck, result._replace(event="fought" if run.failed or not run.outcome.unloaded else "unloaded")
    if result.rewritten or (before.hp and not fixes) or not struck.fixes:
        return Fight(fought_at=fight.fought_at), result._replace(event="fled")
    if not run.clean or fight.wanted or result.unloaded:
        return struck, result._replace(event="unloaded" if run.outcome.unloaded else "down")
    return Fight(fought_at=fight.fought_at), result._replace(event="ko", xp=_prize(struck))


def _pay_for(fight: Fight, fixes: int) -> int:
    return XP_PER_FIX * max(min(fixes, TESTS_PAID - fight.fixes), 0)


def _prize(fight: Fight) -> int:
    return XP_PER_KO + XP_PER_PEAK_HP * min(fight.fixes, fight.peak, TESTS_PAID)


def _held_back(fight: Fight, before: Suite, run: SuiteRun, result: Result) -> Held:
    fixes = result.fixed.total - result.paid_before + result.rewritten.total
    whole = _pay_for(fight, fixes) if result.hp else _prize(fight._replace(fixes=fight.fixes + fixes))
    state = (fight.began_at, result.max_hp, fight.fixes + fixes - result.rewritten.total)
    return Held(_rewrites(before, result), run.seen, whole - result.xp, not result.hp, state)


def _rewrites(before: Suite, result: Result) -> tuple[Rewrite, ...]:
    return tuple(Rewrite(before.failing[name], each) for name, each in result.judgements if each.state == "rewritten")


def _still_held(earlier: tuple[Held, ...], run: SuiteRun, latest: Held) -> tuple[Held, ...]:
    """A test that fails again is back in the fight, and takes its round's pay with it."""
    failing = set(run.outcome.failing) if earlier else set()
    kept = []
    for held in earlier:
        rewrites = tuple(
            each for each in held.rewrites if failing.isdisjoint((each.test.name, each.judgement.new_name))
        )
        kept.append(held if rewrites == held.rewrites else Held(rewrites, held.passed, fight=held.fight))
    return tuple(held for held in (*kept, latest) if held.rewrites)[-_HELD_ROUNDS:]

"""One round of a fight: what a run does to the boss, and what the pet earns."""

from typing import Any

from clawd_wrap.compare.clearing import compare
from clawd_wrap.compare.coverage import covers
from clawd_wrap.compare.flakiness import note_flips
from clawd_wrap.compare.result import Result, Tests
from clawd_wrap.compare.suite import Round, Suite
from clawd_wrap.game.pet import Effect
from clawd_wrap.game.scene import BOSS_STAYS

XP_PER_FIX = 5
XP_PER_KO = 50
XP_PER_PEAK_HP = 10
HP_PER_KO = 20
HP_PER_CLEAN_RUN = 3

_CLEARS_NOTHING: dict[str, Any] = {"complete": False, "passed_names": frozenset(), "finished_units": frozenset()}


def fight(suite: Suite, run: Round, now: float) -> tuple[Suite, Result]:
    if not run.decides:
        return suite, Result(hp=suite.hp, max_hp=suite.peak)
    if run.afresh:
        suite = Suite(flaky=suite.flaky)
    after, result = compare(suite, run, now)
    if run.rematch and not after.hp:
        # The last blow is left to a run that would also see what the fixes broke.
        after, result = compare(suite, run._replace(outcome=run.outcome._replace(**_CLEARS_NOTHING)), now)
        result = result._replace(still=Tests())
    after = note_flips(suite, after, run, result)
    after = after._replace(paid=suite.paid.intersection(after.failing).difference(run.outcome.failing))
    result = result._replace(
        hp=after.hp,
        flaky=tuple(name for name in (*result.fixed.names, *run.outcome.failing) if name in after.flaky),
        finish_with=_finishing_command(after) if run.clean else "",
        afresh=run.afresh,
    )
    if suite.peak > 0 and now - suite.fought_at < BOSS_STAYS:
        unpaid_fixes = len(result.fixed.names) - len(payable(suite, result))
        return _strike(after._replace(fought_at=now), result, unpaid_fixes)
    if run.clean:
        return after._replace(peak=0, unpaid=0), result._replace(event="clean")
    return after._replace(peak=after.hp, unpaid=0, fought_at=now), result._replace(event="appeared", max_hp=after.hp)


def payable(before: Suite, result: Result) -> list[str]:
    """The fixed tests that are neither flaky nor paid already."""
    unpaid = before.paid.union(result.flaky)
    return [name for name in result.fixed.names if name not in unpaid]


def effect_of(result: Result) -> Effect:
    match result.event:
        case "ko":
            return Effect(xp=result.xp, hp=HP_PER_KO, kos=1, reaction="ko", hatches=True)
        case "appeared":
            return Effect(reaction="boss_appears", hatches=True)
        case "fought":
            return Effect(xp=result.xp, reaction="boss_hurt" if result.fixed else "", hatches=True)
        case "clean":
            return Effect(hp=HP_PER_CLEAN_RUN)
    return Effect()


def _strike(suite: Suite, result: Result, unpaid_fixes: int) -> tuple[Suite, Result]:
    fixes = result.fixed.total - unpaid_fixes
    suite = suite._replace(peak=max(suite.peak, result.hp), unpaid=suite.unpaid + result.vanished.total + unpaid_fixes)
    result = result._replace(max_hp=suite.peak)
    if result.hp:
        return suite, result._replace(event="fought", xp=XP_PER_FIX * fixes)
    beaten = suite._replace(peak=0, unpaid=0)
    if not result.fixed:
        return beaten, result._replace(event="fled")
    earned = max(suite.peak - suite.unpaid, fixes)
    return beaten, result._replace(event="ko", xp=XP_PER_KO + XP_PER_PEAK_HP * earned if earned else 0)


def _finishing_command(suite: Suite) -> str:
    """The command, among those already typed, that must include the most of what still fails."""
    wanted = [test.selections for test in suite.failing.values()]
    wanted += [frozenset([selection]) for selection, attempt in suite.attempts.items() if attempt.unnamed]
    groups = set(wanted)
    reach = {
        candidate: sum(any(covers(candidate, selection) for selection in group) for group in groups)
        for candidate in reversed(list(suite.attempts))
    }
    best = max(reach, key=lambda candidate: (reach[candidate], not candidate.filters))
    return suite.attempts[best].command if reach[best] else ""

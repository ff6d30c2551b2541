"""The plain line that ends a run in CI."""

from collections.abc import Sequence

from clawd_wrap.base.text import shorten
from clawd_wrap.compare.result import Result
from clawd_wrap.sdk.outcome import Outcome

Fought = tuple[Outcome, Result]

WITHOUT_RESULT = {"crashed": "ended without a result", "empty": "ran no test"}


def verdict_line(runs: Sequence[Fought], exit_code: int, *, creature: bool) -> str:
    """It names no test: a CI server looks for its own commands anywhere in a line."""
    return "clawd: " + "; ".join(_verdict(*run, creature) for run in runs) + f" (exit {exit_code})"


def headline(outcome: Outcome) -> str:
    verdict = outcome.verdict or "crashed"
    if outcome.unloaded and verdict != "failed":
        return f"{shorten(outcome.boss or '', 40)} does not load"
    return f"{shorten(outcome.boss or '', 40)} {WITHOUT_RESULT.get(verdict, verdict)}"


def counts(outcome: Outcome) -> list[str]:
    return _tally({"failed": outcome.failed, "passed": outcome.passed, "skipped": outcome.skipped})


def fight(result: Result) -> str:
    match result.event:
        case "appeared":
            return f"a boss appears with {result.hp:,} HP"
        case "fought":
            return f"the boss has {result.hp:,}/{result.max_hp:,} HP"
        case "down":
            return "the boss is down"
        case "ko":
            return f"K.O.! +{result.xp:,} XP"
        case "fled":
            return "the boss fled"
    return ""


def _verdict(outcome: Outcome, result: Result, creature: bool) -> str:
    changes = _tally({what: getattr(result, what).total for what in ("fixed", "rewritten", "broke", "new", "vanished")})
    parts = (headline(outcome), ", ".join(counts(outcome)), ", ".join(changes), fight(result) if creature else "")
    return " - ".join(filter(None, parts))


def _tally(totals: dict[str, int | None]) -> list[str]:
    return [f"{total:,} {what}" for what, total in totals.items() if total]

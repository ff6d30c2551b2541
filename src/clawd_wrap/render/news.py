"""The line of news after a run: `3 fixed, 1 broke (test_tax), 2 still failing · +15 XP`."""

import re

from clawd_wrap.base.text import plural, shorten
from clawd_wrap.compare.result import Result, Tests
from clawd_wrap.render.look import BLUE, GREEN, RED, YELLOW, Look
from clawd_wrap.sdk.outcome import Outcome

CUT_SHORT = "the run stopped early or did not all load, so what it missed stays"

_NAMES_SHOWN = 2
_NAME_LENGTH = 40
_CLASS = r"(?!\d)(?>(?:\w++\.)+)(?=\w++(?: ?\(| #| ?$))"
_GO_PACKAGE = r"\S*?\.(?=(?:Test|Example|Fuzz|Benchmark)\w*+(?:/|$))"


def news(
    outcome: Outcome,
    result: Result,
    look: Look,
    *,
    creature: bool = True,
    level: int | None = None,
    hatched: bool = False,
) -> str:
    """Without the `creature`, only the facts."""
    parts = [_headline(outcome, result, look, creature), ", ".join(_changes(result, look)), _advice(result, look)]
    if holds_back(outcome, result):
        parts.append(look.paint(CUT_SHORT, dim=True))
    if result.afresh:
        parts.append(look.paint("another line of work: starting afresh", dim=True))
    if creature:
        parts += [
            look.paint(f"+{result.xp} XP", BLUE, bold=True) if result.xp else "",
            look.paint(f"level {level}!", YELLOW, bold=True) if level else "",
            look.paint("the egg hatched!", YELLOW) if hatched else "",
        ]
    return look.dotted(parts)


def holds_back(outcome: Outcome, result: Result) -> bool:
    """The boss has more HP than this red run had failures, because the run did not get through."""
    return outcome.verdict == "failed" and not outcome.complete and result.hp > (outcome.failed or 0)


def short_name(name: str) -> str:
    """The last part of a test's full name."""
    head, bracket, parameters = name.partition("[")
    for separator in ("::", " › ", " > "):
        head = head.rpartition(separator)[2]
    owner = re.match(_CLASS, head) or re.match(_GO_PACKAGE, head)
    return shorten(head[owner.end() if owner else 0 :] + bracket + parameters, _NAME_LENGTH)


def _headline(outcome: Outcome, result: Result, look: Look, creature: bool) -> str:
    boss = look.safe(outcome.boss or "")
    passed = f"{outcome.passed:,} passed" if outcome.passed else "passed"
    match result.event:
        case "nothing":
            return look.paint(f"{_why_nothing(outcome, result)}; nothing changed", dim=True)
        case "appeared":
            headline = f"{boss} appears with {result.hp:,} HP" if creature else f"{boss}: {result.hp:,} failing"
            return look.paint(headline, RED, bold=True)
        case "ko":
            return look.paint(f"K.O.! {boss} is beaten" if creature else f"{boss}: {passed}", GREEN, bold=True)
        case "fled":
            return look.paint(f"{boss} fled: no K.O." if creature else f"{boss}: {passed}", YELLOW, bold=True)
    return look.paint(passed, GREEN) if outcome.verdict == "passed" else ""


def _why_nothing(outcome: Outcome, result: Result) -> str:
    if result.stashed:
        return "your changes are stashed"
    if outcome.verdict == "empty":
        return "no test ran"
    return "the run ended without a result"


def _changes(result: Result, look: Look) -> list[str]:
    appeared = result.event == "appeared"
    is_first_sight = appeared and result.revealed.total == result.hp
    changes = [
        _tests(result.fixed, "fixed", GREEN, look, named=False),
        _tests(result.broke, "broke", RED, look),
        _names(result.revealed, look) if is_first_sight else _tests(result.revealed, "revealed", RED, look),
        _tests(result.vanished, "vanished", YELLOW, look) + _why_vanished(result),
        f"{len(result.renamed):,} renamed" if result.renamed else "",
        _tests(result.still, "still failing", None, look, named=False),
        _tests(Tests(result.flaky, len(result.flaky)), "flaky", YELLOW, look),
    ]
    return [change for change in changes if change]


def _why_vanished(result: Result) -> str:
    if not result.vanished:
        return ""
    return ": deleted or skipped" if len(result.removed) == result.vanished.total else ": fewer tests ran"


def _tests(tests: Tests, what: str, colour: int | None, look: Look, *, named: bool = True) -> str:
    if not tests:
        return ""
    names = _names(tests, look) if named else ""
    return look.paint(f"{tests.total:,} {what}", colour) + (f" ({names})" if names else "")


def _names(tests: Tests, look: Look) -> str:
    shown = [look.safe(short_name(name)) for name in tests.names[:_NAMES_SHOWN]]
    if shown and tests.total > len(shown):
        shown.append(f"+{tests.total - len(shown):,} more")
    return ", ".join(shown)


def _advice(result: Result, look: Look) -> str:
    if not result.finish_with:
        return ""
    command = look.paint(look.safe(shorten(result.finish_with, 120)), bold=True)
    return f"to clear {plural(result.hp, 'test')}, run: {command}"

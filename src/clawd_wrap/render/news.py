"""The line of news after a run: `3 fixed, 1 broke (test_tax), 2 still failing · +15 XP`."""

import re

from clawd_wrap.base.text import plural, shorten
from clawd_wrap.compare.causes import largest_cause
from clawd_wrap.compare.result import Result, Tests
from clawd_wrap.game.events import COMMIT
from clawd_wrap.render.look import BLUE, GREEN, RED, YELLOW, Look
from clawd_wrap.render.wrapping import cells_of, continued, packed
from clawd_wrap.sdk.outcome import Outcome

CUT_SHORT = "the run stopped early or did not all load, so what it missed stays"
GATED = "no test failed, but the command did"
ASIDE = {
    "stashed": "your changes are stashed",
    "older": "newer results are known",
    "elsewhere": "it ran on another commit than your branch's",
}

_NAMES_SHOWN = 2
_NAME_LENGTH = 40
_MESSAGE_LENGTH = 70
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
    commits: int = 0,
    columns: int | None = None,
) -> str:
    """Without the `creature`, only the facts. It is one line, unless that would take more than `columns`."""
    parts = [_headline(outcome, result, look, creature), ", ".join(_changes(result, look))]
    lead, command = _advice(result, look)
    advice = lead and f"{lead} {look.paint(command, bold=True)}"
    parts += [_cause(outcome, result, look), _unloaded(outcome, result, look), advice]
    if holds_back(outcome, result):
        parts.append(look.paint(CUT_SHORT, dim=True))
    if result.paid_before and creature:
        parts.append(look.paint("no pay: the work was done elsewhere", dim=True))
    if creature:
        parts += [
            look.paint(f"+{result.xp} XP", BLUE, bold=True) if result.xp else "",
            look.paint(f"{plural(commits, 'commit')}: +{commits * COMMIT.xp} XP", BLUE) if commits else "",
            look.paint(f"level {level}!", YELLOW, bold=True) if level else "",
            look.paint("the egg hatched!", YELLOW) if hatched else "",
        ]
    if columns is None or cells_of(look.dotted(parts), look) <= columns:
        return look.dotted(parts)
    if cells_of(advice, look) <= columns:
        return "\n".join(packed(parts, look, columns))
    pasteable = (look.paint(line, bold=True) for line in continued(command, look, columns))
    return "\n".join([*packed([*(part for part in parts if part != advice), lead], look, columns), *pasteable])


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
        case "down":
            return look.paint(f"{boss} is down" if creature else f"{boss}: no known failure is left", GREEN, bold=True)
    return look.paint(passed, GREEN) if outcome.verdict == "passed" else ""


def _why_nothing(outcome: Outcome, result: Result) -> str:
    if result.aside:
        return ASIDE[result.aside]
    if outcome.verdict == "empty":
        return "no test ran"
    return "the run ended without a result"


def _changes(result: Result, look: Look) -> list[str]:
    appeared = result.event == "appeared"
    is_first_sight = appeared and result.revealed.total == result.hp
    changes = [
        _tests(result.fixed, "fixed", GREEN, look, named=False),
        _tests(result.rewritten, "rewritten", YELLOW, look) + _why_rewritten(result, look),
        _tests(result.broke, "broke", RED, look),
        _tests(result.new, "new", RED, look),
        _names(result.revealed, look) if is_first_sight else _tests(result.revealed, "revealed", RED, look),
        _tests(result.vanished, "vanished", YELLOW, look) + _why_vanished(result),
        f"{len(result.renamed):,} renamed" if result.renamed else "",
        _tests(result.still, "still failing", None, look, named=False),
        _tests(result.unconfirmed, "not confirmed", None, look, named=False),
        _tests(Tests(result.flaky, len(result.flaky)), "flaky", YELLOW, look),
    ]
    return [change for change in changes if change]


def _cause(outcome: Outcome, result: Result, look: Look) -> str:
    if result.event == "nothing" or not (cause := largest_cause(outcome.failures)):
        return ""
    size, place = len(cause.failures), cause.place
    share = f"all {size:,}" if size == result.hp > 2 else "both" if size == result.hp else f"{size:,}"
    where = f" ({shorten(place.file.rpartition('/')[2], _NAME_LENGTH)}:{place.line})" if place and place.line else ""
    message = look.paint(look.safe(shorten(cause.message, _MESSAGE_LENGTH)), bold=True)
    return f"{share} from {message}{look.paint(look.safe(where), dim=True)}"


def _unloaded(outcome: Outcome, result: Result, look: Look) -> str:
    if result.event == "nothing" or not result.unloaded:
        return look.paint(GATED, YELLOW) if outcome.gated and not outcome.failed and result.event != "nothing" else ""
    more = len(result.unloaded) - 1
    what = look.safe(shorten(result.unloaded[0] or "the suite", 60))
    what += f" and {more:,} more do not load" if more else " does not load"
    cause = next((part.cause for part in outcome.unloaded if part.name == result.unloaded[0]), None)
    return look.paint(what, RED, bold=True) + (
        f": {look.safe(shorten(cause.message, 100))}" if cause and cause.message else ""
    )


def _why_rewritten(result: Result, look: Look) -> str:
    reasons = {judgement.reason for _, judgement in result.judgements if judgement.state == "rewritten"}
    return f": {look.safe(reasons.pop())}" if len(reasons) == 1 else ""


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


def _advice(result: Result, look: Look) -> tuple[str, str]:
    """The words that lead to a command, and the command."""
    if not result.finish_with:
        return ("to check the fix, run:", "clawd verify") if result.rewritten else ("", "")
    command = look.safe(shorten(result.finish_with, 120))
    if not result.hp:
        return "to finish, run:", command
    share = f"{result.finishes:,} of " if result.finishes < result.hp else ""
    return f"to clear {share}{plural(result.hp, 'test')}, run:", command

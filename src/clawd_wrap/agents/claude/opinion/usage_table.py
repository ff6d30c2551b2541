"""The usage, for a person."""

from clawd_wrap.agents.claude.opinion.usage import Spent, day_of, total
from clawd_wrap.base.text import plural
from clawd_wrap.render.look import Look
from clawd_wrap.settings import Settings

_ROW = "{:<10}  {:<7}  {:>6}  {:>6}  {:>11}  {:>10}  {:>9}"


def usage_lines(entries: list[tuple[str, str, Spent]], settings: Settings, look: Look, now: float) -> list[str]:
    footer = _allowance(total([spent for day, _, spent in entries if day == day_of(now)]), settings)
    if not entries:
        return ["No calls in these days.", footer]
    heading = _ROW.format("Day", "Kind", "Calls", "Failed", "Tokens in", "Tokens out", "Cost")
    summed = _row("Total", "", total([spent for _, _, spent in entries]))
    return [look.paint(heading, dim=True), *(_row(*it) for it in entries), look.paint(summed, bold=True), "", footer]


def _row(day: str, kind: str, spent: Spent) -> str:
    return _ROW.format(day, kind, *(f"{count:,}" for count in spent[:-1]), f"${spent.dollars:.4f}")


def _allowance(today: Spent, settings: Settings) -> str:
    if not settings.flag("opinion"):
        return "The second opinion is off, so clawd calls no model."
    calls, dollars = plural(settings.whole("opinion_daily_calls"), "call"), settings.number("opinion_daily_dollars")
    return f"Today: {today.calls:,} of {calls}, ${today.dollars:.2f} of ${dollars:.2f}."

"""What the calls cost, by day and kind, and the daily cap."""

import time
from typing import NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import plural
from clawd_wrap.game.pet import DAY
from clawd_wrap.render.look import Look
from clawd_wrap.settings import Settings
from clawd_wrap.store import Db, documents

DAYS_KEPT = 400

_KIND = "opinion usage"
_ROW = "{:<10}  {:<7}  {:>6}  {:>6}  {:>11}  {:>10}  {:>9}"


class Spent(NamedTuple):
    calls: int = 0
    failed: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: float = 0.0


class CappedError(ClawdError):
    pass


def day_of(now: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(now))


def total(parts: list[Spent]) -> Spent:
    return Spent(*map(sum, zip(Spent(), *parts, strict=True)))


def on_day(db: Db, day: str) -> dict[str, Spent]:
    return {kind: Spent(*fields) for kind, fields in documents.get(db, _KIND, day, {}).items()}


def since(db: Db, first_day: str) -> list[tuple[str, str, Spent]]:
    days = sorted(day for day in documents.every(db, _KIND) if day >= first_day)
    return [(day, kind, spent) for day in days for kind, spent in sorted(on_day(db, day).items())]


def add(db: Db, kind: str, spent: Spent, now: float) -> None:
    kinds = on_day(db, day_of(now))
    kinds[kind] = total([kinds.get(kind, Spent()), spent])
    documents.put(db, _KIND, day_of(now), kinds, lapses_at=now + DAYS_KEPT * DAY)


def reserve(db: Db, kind: str, settings: Settings, now: float) -> None:
    """Counts a call before it is made, so that chats side by side cannot pass the cap together."""
    today = total(list(on_day(db, day_of(now)).values()))
    if today.calls >= (calls := settings.whole("opinion_daily_calls")):
        raise CappedError(f"today's cap of {plural(calls, 'call')} is reached (opinion_daily_calls)")
    if today.dollars >= (dollars := settings.number("opinion_daily_dollars")):
        raise CappedError(f"today's cap of ${dollars:g} is reached (opinion_daily_dollars)")
    add(db, kind, Spent(calls=1), now)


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

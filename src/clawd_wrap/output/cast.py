"""Which readers a command calls for, and whose boss their results are."""

from collections.abc import Sequence

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.cmdline.declarations import bosses
from clawd_wrap.output.channel import Channel
from clawd_wrap.registry.catalog import Card, Kind, card_of
from clawd_wrap.sdk.reader import Reader
from clawd_wrap.sdk.selection import Invocation


class Cast:
    def __init__(self, invocations: Sequence[Invocation], runner: str | None, cards: Sequence[Card]) -> None:
        self._cards = cards
        self._runner_bosses = {card.boss for card in cards if not card.is_launcher}
        self.invocations = [self._forced(runner, invocations)] if runner else list(invocations)
        self.bosses = list(dict.fromkeys(invocation.boss for invocation in self.invocations))
        self.direct = bool(self.invocations) and not any(invocation.launcher for invocation in self.invocations)
        self._own = {card: card.load() for card in cards if self._called_as(card)}
        self.own = list(self._own.values())

    def channel(self, *, launchers: bool) -> Channel:
        cards = [card for card in self._cards if card.is_launcher == launchers]
        awake = [card for card in cards if card in self._own and not getattr(self._own[card], "waits", False)]
        return Channel(awake, [card for card in cards if card not in awake], self._make)

    def boss(self, reader: Reader) -> str:
        called_as = self._called_as(card_of(type(reader)))
        return called_as[0].boss if called_as else self.bosses[0] if self.direct else reader.boss

    def fails_fast(self, boss: str | None) -> bool:
        return any(one.fail_fast for one in self.invocations if one.launcher or one.boss == boss)

    def _called_as(self, card: Card) -> list[Invocation]:
        called_as = [one for one in self.invocations if one.boss == card.boss or one.boss in card.also]
        if called_as and card.is_launcher and card.boss in self._runner_bosses:
            # One program may be both: `bun test` runs tests, `bun run test` a script.
            return [one for one in called_as if one.launcher]
        return called_as

    def _make(self, kind: Kind) -> Reader:
        called_as = self._called_as(card_of(kind))
        return kind(called_as[0].argv if len(called_as) == 1 else ())

    def _forced(self, runner: str, invocations: Sequence[Invocation]) -> Invocation:
        boss = runner.upper()
        known = {*bosses(), *(name for card in self._cards for name in (card.boss, *card.also))}
        if boss not in known:
            raise ClawdError(f"unknown runner {runner!r}: choose from {', '.join(sorted(known)).lower()}")
        stand_in = Invocation(boss, (), 0, fail_fast=any(one.fail_fast for one in invocations))
        return next((one for one in invocations if one.boss == boss), stand_in)

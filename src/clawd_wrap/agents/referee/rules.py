"""Standing rules: the user's orders for one chat or one project, in their own words."""

from typing import NamedTuple

from clawd_wrap.agents.referee.spending import CHAT_KEPT
from clawd_wrap.base.errors import ChoiceError, ClawdError
from clawd_wrap.base.text import inert, shorten
from clawd_wrap.store import Db, documents

CHAT, PROJECT = "chat", "project"
RULES_KEPT = 10
RULE_LENGTH = 500


class Scope(NamedTuple):
    kind: str
    """CHAT or PROJECT."""
    key: str
    """The session's id, or the project's folder."""


class Rule(NamedTuple):
    scope: Scope
    text: str
    by_claude: bool = False
    """It came through the agent's shell, so the words may not be the user's."""


def in_force(db: Db, project: str, session: str | None) -> list[Rule]:
    """The project's, then the chat's: the order that numbers them."""
    return load(db, Scope(PROJECT, project)) + (load(db, Scope(CHAT, session)) if session else [])


def load(db: Db, scope: Scope) -> list[Rule]:
    return [Rule(scope, *fields) for fields in documents.get(db, f"{scope.kind} rules", scope.key, ())]


def add(db: Db, rule: Rule, now: float) -> bool:
    """False if the rule was there already."""
    text, kept = " ".join(rule.text.split()), load(db, rule.scope)
    if not text:
        raise ClawdError("a rule needs some words")
    if len(text) > RULE_LENGTH:
        raise ClawdError(f"a rule has at most {RULE_LENGTH} characters, and this one has {len(text):,}")
    if any(other.text.casefold() == text.casefold() for other in kept):
        return False
    if len(kept) >= RULES_KEPT:
        raise ClawdError(f"this {rule.scope.kind} already has {RULES_KEPT} rules; remove one first")
    _save(db, rule.scope, [*kept, rule._replace(text=text)], now)
    return True


def remove(db: Db, rule: Rule, now: float) -> None:
    _save(db, rule.scope, [other for other in load(db, rule.scope) if other != rule], now)


def pick(rules: list[Rule], words: str) -> Rule:
    """By its number, or by words that only it holds."""
    words = " ".join(words.split()).casefold()
    if words.isdecimal():
        matches = [rule for number, rule in enumerate(rules, 1) if str(number) == words]
    else:
        holding = [rule for rule in rules if words and words in rule.text.casefold()]
        matches = [rule for rule in holding if rule.text.casefold() == words] or holding
    if len(matches) != 1:
        problem = f"{len(matches)} rules match" if matches else "no rule matches"
        choices = [f"{number}. {rule.text}" for number, rule in enumerate(rules, 1) if rule in matches]
        raise ChoiceError(f"{problem} {shorten(words, 60)!r}; give a number from the list of rules", choices)
    return matches[0]


def renew(db: Db, session: str, now: float) -> None:
    """A chat's rules last as long as the chat is in use."""
    if kept := load(db, Scope(CHAT, session)):
        _save(db, kept[0].scope, kept, now)


def reminder(rules: list[Rule]) -> str:
    """What rides with a prompt."""
    lines = (f"- {inert(rule.text)}{' (entered through your shell)' if rule.by_claude else ''}" for rule in rules)
    # The client puts context between tags, which a rule must not be able to close.
    return "\n".join(["Standing rules that the user keeps with clawd, still in force:", *lines]).replace("</", "<\\/")


def _save(db: Db, scope: Scope, rules: list[Rule], now: float) -> None:
    lapses_at = now + CHAT_KEPT if scope.kind == CHAT else None
    documents.put(db, f"{scope.kind} rules", scope.key, [rule[1:] for rule in rules], lapses_at=lapses_at)

"""How a reader asks for lines."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

Handler = TypeVar("Handler", bound=Callable[..., None])
Patterns = str | tuple[str, ...]


class Rule(NamedTuple):
    pattern: str
    method: str
    in_bulk: bool = False


def on(*patterns: str) -> Callable[[Handler], Handler]:
    """Call this method with the match for each line that starts with one of the patterns."""
    return _marker(patterns, in_bulk=False)


def on_all(pattern: str) -> Callable[[Handler], Handler]:
    """Call this method with what `findall` gives for a stretch of lines: for lines that come by the thousand.

    It gets only the lines that no other pattern matched, and how they are batched must not matter to it.
    """
    return _marker((pattern,), in_bulk=True)


def _marker(patterns: Sequence[str], *, in_bulk: bool) -> Callable[[Handler], Handler]:
    def mark(method: Handler) -> Handler:
        vars(method)["rules"] = [Rule(pattern, method.__name__, in_bulk) for pattern in patterns]
        return method

    return mark


def marked_rules(owner: type[Any]) -> list[Rule]:
    """The rules of a class's methods in their written order, a subclass's first."""
    found: dict[str, list[Rule]] = {}
    for ancestor in owner.__mro__:
        for name, member in vars(ancestor).items():
            if callable(member) and hasattr(member, "rules"):
                found.setdefault(name, member.rules)
    return [rule for rules in found.values() for rule in rules]


def each(patterns: Patterns) -> tuple[str, ...]:
    return (patterns,) if isinstance(patterns, str) else patterns

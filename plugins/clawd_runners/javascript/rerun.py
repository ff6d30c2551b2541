"""What the commands that rerun JavaScript tests share."""

import re
from collections.abc import Iterable

from clawd_runners._shared import literal, split_before
from clawd_runners.javascript.scripts import BUN, NPM, PNPM, YARN
from clawd_wrap.api import Arguments, Command, Invocation, untwinned

_WORKSPACES = ("--workspaces", "-ws", "--workspace", "--recursive", "--filter", "--filter-prod")


def runner_call(runner: Command, invocation: Invocation) -> tuple[list[str], Arguments] | None:
    """The words that lead to the runner, and its arguments; None if more arguments might not reach it alone."""
    lead = list(invocation.argv[: invocation.arguments_at])
    if not invocation.launcher:
        return (lead, Arguments.of(runner, invocation)) if invocation.boss == runner.boss else None
    manager = next((each for each in (NPM, PNPM, YARN, BUN) if each.boss == invocation.boss), None)
    if manager is None:
        return None
    given = Arguments.of(manager, invocation)
    own, rest = (given, tuple(given.forwarded)) if manager is NPM else given.split_at_operand()
    if own.has(*_WORKSPACES) or (own.verb or "").startswith(("workspace", "recursive")):
        return None
    if manager is NPM:
        return [*lead, *split_before(given.words)[0], "--"], Arguments(runner, rest)
    return [*lead, *own.words], Arguments(runner, [word for word in rest if word != "--"])


def name_pattern(titles: Iterable[str], separator: str) -> str:
    """Matches these tests alone. Runners join a test's titles with a space, and a title may hold the separator."""
    choices = dict.fromkeys(_title_pattern(title, separator) for title in titles)
    return rf"^\s*(?:{'|'.join(choices)})\s*$"


def from_any_folder(file: str) -> str:
    """The end of a path: a script runs in its package's folder, wherever it was called."""
    return re.sub(r"^(?:\.\.?/)+", "", file)


def _title_pattern(title: str, separator: str) -> str:
    name, number = untwinned(title)
    return f"(?:{separator}| )".join(map(literal, name.split(separator))) + (f"(?: #{number})?" if number > 1 else "")

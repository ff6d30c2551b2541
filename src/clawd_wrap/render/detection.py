"""Which boss a command line would fight, in words and as JSON."""

from collections.abc import Sequence

from clawd_wrap.base.text import inert
from clawd_wrap.sdk.selection import DEFAULT_TARGET, Invocation


def detection_lines(found: Sequence[Invocation]) -> list[str]:
    lines = [inert(f"Fights {_whom(each)}{_where(each)} on {_what(each)}.") for each in found]
    return lines or ["This line runs no tests."]


def detection_fields(found: Sequence[Invocation]) -> dict[str, object]:
    """The first command's boss, then every command."""
    commands = [
        {"boss": each.boss, "partial": each.partial, "folder": each.folder, **each.selection._asdict()}
        for each in found
    ]
    first = commands[0] if commands else {}
    return {"boss": first.get("boss"), "partial": first.get("partial"), "commands": commands}


def _whom(invocation: Invocation) -> str:
    return f"{invocation.boss}, or the runner that it starts," if invocation.launcher else invocation.boss


def _where(invocation: Invocation) -> str:
    if invocation.folder is None:
        return " in a folder that the line does not tell"
    return "" if invocation.folder == "." else f" in {invocation.folder}"


def _what(invocation: Invocation) -> str:
    selection = invocation.selection
    target = "" if selection.target == DEFAULT_TARGET else selection.target
    if not invocation.partial:
        return target or "the whole suite"
    chosen = [*(path for path in selection.paths if path != "."), *selection.filters]
    return f"part of {target or 'the suite'}: {', '.join(chosen)}"

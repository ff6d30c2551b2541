"""What the commands that rerun JavaScript tests share."""

import re
from collections.abc import Sequence

from clawd_runners._shared import split_before
from clawd_runners.javascript.scripts import BUN, DENO, NPM, PNPM, YARN
from clawd_runners.javascript.selected import file_of, is_whole_file
from clawd_wrap.api import Arguments, Command, Failure, Invocation

_WORKSPACES = ("--workspaces", "-ws", "--workspace", "--recursive", "--filter", "--filter-prod")


def runner_call(runner: Command, invocation: Invocation) -> tuple[list[str], Arguments] | None:
    """The words that lead to the runner, and its arguments; None if more arguments might not reach it alone."""
    lead = list(invocation.argv[: invocation.arguments_at])
    if not invocation.launcher:
        return (lead, Arguments.of(runner, invocation)) if invocation.boss == runner.boss else None
    manager = next((each for each in (NPM, PNPM, YARN, BUN, DENO) if each.boss == invocation.boss), None)
    if manager is None:
        return None
    given = Arguments.of(manager, invocation)
    own, rest = (given, tuple(given.forwarded)) if manager is NPM else given.split_at_operand()
    if own.has(*_WORKSPACES) or (own.verb or "").startswith(("workspace", "recursive")):
        return None
    if manager is NPM:
        return [*lead, *split_before(given.words)[0], "--"], Arguments(runner, rest)
    return [*lead, *own.words], Arguments(runner, [word for word in rest if word != "--"])


def batches(failures: Sequence[Failure]) -> list[tuple[list[str], list[Failure]]]:
    """The files and tests of each command. Files that did not load get one without tests: no name can pick theirs.

    No files means all of them, as when the whole suite did not load.
    """
    if not all(failure.name for failure in failures):
        return [([], [])]
    whole = _files([failure for failure in failures if is_whole_file(failure)])
    tests = [one for one in failures if not is_whole_file(one) and file_of(one) not in whole]
    return [batch for batch in ((_files(tests), tests), (whole, [])) if any(batch)]


def _files(failures: Sequence[Failure]) -> list[str]:
    files = dict.fromkeys(map(file_of, failures))
    return [] if "" in files else list(files)


def from_any_folder(file: str) -> str:
    """The end of a path: a script runs in its package's folder, wherever it was called."""
    return re.sub(r"^(?:\.\.?/)+", "", file)


def as_operand(file: str) -> str:
    return f"./{file}" if file.startswith("-") else file


def exact_paths(files: Sequence[str], invocation: Invocation) -> list[str]:
    """For a runner that takes whole paths. None for a script: the folder in which that runs is not known."""
    return [] if invocation.launcher else list(map(as_operand, files))

"""Mocha: how it is called, what its filters pick, and how to rerun its failures."""

import posixpath
from collections.abc import Sequence

from clawd_runners._selecting import Answer, agreed, all_of, in_paths, negated, values
from clawd_runners._shared import literal
from clawd_runners.javascript.mocha_output import HOOK
from clawd_runners.javascript.rerun import runner_call
from clawd_runners.javascript.selected import answers, file_of, is_whole_file, only_known, operands
from clawd_runners.javascript.spellings import in_both_cases
from clawd_runners.javascript.titles import name_pattern, picks_as_literal
from clawd_wrap.api import Command, Failure, Invocation, Selection, hookimpl

_DECLARED = Command(
    "MOCHA",
    "mocha _mocha mocha.js",
    example="npx mocha",
    locations="node_modules/.bin/mocha",
    manifests="package.json",
    forwards="options",
    options="""
        -R|--reporter= -O|--reporter-options|--reporter-option= -r|--require= -t|--timeouts|--timeout= -s|--slow=
        -u|--ui= -j|--jobs= -n|--node-option= --retries= --global|--globals= --watch-files= --watch-ignore= --loader=
        --import=
    """,
    filters="-g|--grep= -f|--fgrep= -i|--invert --exclude|--ignore=",
    variants="--config= --package= --recursive --extension= --file=",
    widening="--recursive --file",
    paths="--spec=",
    idle="-V --list-reporters --list-interfaces --dry-run",
    idle_verbs="init",
    fail_fast="-b|--bail",
    options_variable="MOCHA_OPTIONS",
)
MOCHA = in_both_cases(_DECLARED)


def _picked(selection: Selection, folder: str, failure: Failure) -> Answer:
    understood = only_known(selection, "--grep", "--fgrep", "--invert") if not operands(selection) else None
    return all_of([understood, _in_files(selection, file_of(failure)), _by_name(selection, failure)])


def _in_files(selection: Selection, file: str) -> Answer:
    """A folder's own folders run only if the configuration says so."""
    if selection.paths and {file, posixpath.dirname(file)}.isdisjoint(selection.paths):
        return in_paths(selection, file) and None
    return True


def _by_name(selection: Selection, failure: Failure) -> Answer:
    patterns = [*values(selection, "--grep"), *map(literal, values(selection, "--fgrep"))]
    if not patterns or not failure.name:
        return True
    if HOOK.search(failure.name):
        return (patterns == [_suite_pattern(failure)] and "--invert" not in selection.filters) or None
    answer = agreed(picks_as_literal(pattern, failure.name) for pattern in patterns)
    return negated(answer) if "--invert" in selection.filters else answer


def _suite_pattern(hook: Failure) -> str:
    return f"^{literal(HOOK.split(hook.name)[0])}"


@hookimpl
def clawd_commands() -> list[Command]:
    return [MOCHA]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    return answers(MOCHA, selection, folder, failures, _picked) if boss == MOCHA.boss else None


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    call = runner_call(MOCHA, invocation)
    if boss != MOCHA.boss or not call:
        return None
    lead, arguments = call
    # The paths stay: any file among them may set up the others' tests.
    lead += arguments.without("--grep", "--fgrep", "--invert", "--bail", "--watch", "-w")
    if any(map(is_whole_file, failures)):
        return [lead]
    tests = [failure.name for failure in failures if not HOOK.search(failure.name)]
    suites = dict.fromkeys(_suite_pattern(failure) for failure in failures if HOOK.search(failure.name))
    return [[*lead, f"--grep={pattern}"] for pattern in [*([name_pattern(tests)] if tests else []), *suites]]

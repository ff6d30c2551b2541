"""Node's own test runner: how it is called, what its filters pick, and how to rerun its failures."""

from collections.abc import Sequence

from clawd_runners._selecting import Answer, all_of, any_of, in_paths, values
from clawd_runners.javascript.rerun import batches, exact_paths, runner_call
from clawd_runners.javascript.selected import answers, file_of, is_whole_file, only_known, operands
from clawd_runners.javascript.titles import name_pattern, picks_as_literal
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Launcher, Selection, hookimpl

_OPTIONS = """
    -r|--require= --import= --experimental-loader|--loader= -C|--conditions= --env-file= --tsconfig= --test-reporter=
    --test-reporter-destination= --test-concurrency= --test-timeout= --test-isolation= --test-coverage-include=
    --test-coverage-exclude= --test-global-setup= --disable-warning= --watch-path= --test-random-seed=
    --test-coverage-branches= --test-coverage-functions= --test-coverage-lines=
"""


def _select(arguments: Arguments) -> Selection | None:
    before_script, _ = arguments.split_at_operand()
    return arguments.selection() if before_script.has("--test") else None


NODE = Command(
    "NODE",
    "node tsx",
    example="node --test",
    manifests="package.json",
    hints="--test",
    options=_OPTIONS,
    filters="""
        --test-name-pattern= --test-skip-pattern= --test-only --test-shard= --test-rerun-failures=
        --experimental-test-tag-filter=
    """,
    shifting="--test-shard --test-rerun-failures",
    options_variable="NODE_OPTIONS",
    idle="-v",
    runs_here=True,
    select=_select,
    options_first=True,
)
INTERPRETER = Launcher("node", options=_OPTIONS, idle="-e|--eval= -p|--print= -c|--check -v")


def _picked(selection: Selection, folder: str, failure: Failure) -> Answer:
    patterns = [] if is_whole_file(failure) else values(selection, "--test-name-pattern")
    understood = None if operands(selection) else only_known(selection, "--test-name-pattern")
    return all_of(
        [understood, in_paths(selection, file_of(failure)), _by_name(patterns, failure) if patterns else True]
    )


def _by_name(patterns: list[str], failure: Failure) -> Answer:
    """Versions differ on whether a suite's title, or all the titles together, pick a test."""

    def matches(title: str) -> Answer:
        return any_of(picks_as_literal(pattern, title) for pattern in patterns)

    if all_of(map(matches, _needed(failure))):
        return True
    return any_of(map(matches, [*failure.name.split(" > "), failure.name.replace(" > ", " ")])) and None


def _needed(failure: Failure) -> list[str]:
    """The titles that a pattern must match: a subtest runs only inside its parents, while a suite always runs."""
    titles = failure.name.split(" > ")
    return titles if failure.unit else titles[-1:]


def _naming(tests: list[Failure]) -> list[str]:
    # What looks like a separator may be part of a title.
    titles = [title for test in tests for title in (*_needed(test), test.name)]
    return [f"--test-name-pattern={name_pattern(titles)}"] if tests else []


@hookimpl
def clawd_commands() -> list[Command | Launcher]:
    return [NODE, INTERPRETER]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    return answers(NODE, selection, folder, failures, _picked) if boss == NODE.boss else None


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    call = runner_call(NODE, invocation)
    # Node takes no option after a file, and a script may name files.
    if boss != NODE.boss or not call or invocation.launcher:
        return None
    lead, arguments = call
    lead += arguments.without_selection("--watch")
    return [
        [*lead, *_naming(tests), *(exact_paths(files, invocation) or arguments.operands)]
        for files, tests in batches(failures)
    ]

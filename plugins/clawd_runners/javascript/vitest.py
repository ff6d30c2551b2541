"""Vitest: how it is called, what its filters pick, and how to rerun its failures."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from clawd_runners._selecting import Answer, agreed, all_of, values
from clawd_runners.javascript.paths import naming
from clawd_runners.javascript.rerun import as_operand, batches, from_any_folder, runner_call
from clawd_runners.javascript.selected import answers, by_substring, file_of, is_whole_file, only_known
from clawd_runners.javascript.spellings import in_both_cases
from clawd_runners.javascript.titles import name_pattern, picks, project_of, title_of
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Selection, excerpt, hookimpl, untwinned


def _select(arguments: Arguments) -> Selection:
    if arguments.verb == "related":
        return arguments.selection(paths=(), filters=[f"related {word}" for word in arguments.operands])
    return arguments.selection()


_DECLARED = Command(
    "VITEST",
    "vitest vitest.mjs",
    example="npx vitest run",
    locations="node_modules/.bin/vitest",
    manifests="package.json",
    verbs=("", "run", "watch", "dev", "related"),
    idle_verbs="list init bench complete",
    operands="patterns",
    forwards="options",
    options="""
        --reporter= --outputFile= --environment= --pool= --mode= --maxWorkers= --minWorkers= --maxConcurrency=
        --testTimeout= --hookTimeout= --teardownTimeout= --retry= --slowTestThreshold= --coverage.provider=
        --coverage.reporter= --coverage.include= --coverage.exclude= --coverage.reportsDirectory= --sequence.seed=
        --browser.name= --outputFile.json= --outputFile.junit= --configLoader= --execArgv= --vmMemoryLimit= --diff=
        --attachmentsDir=
    """,
    filters="-t|--testNamePattern= --changed=? --shard= --project= --exclude= --typecheck.only --tagsFilter=",
    shifting="--changed --shard",
    variants="-c|--config= --workspace= --typecheck",
    widening="--typecheck",
    paths="--dir=",
    idle="-v --clearCache --mergeReports --listTags",
    fail_fast="--bail=",
    chdir="-r|--root=",
    runs_here=True,
    select=_select,
)
VITEST = in_both_cases(_DECLARED)


def _picked(selection: Selection, folder: str, failure: Failure) -> Answer:
    if any(word.startswith("related ") for word in selection.filters):
        return None
    names = [] if is_whole_file(failure) else values(selection, "--testNamePattern")
    return all_of(
        [
            only_known(selection, "--testNamePattern", "--project"),
            by_substring(selection, folder, file_of(failure)),
            _in_projects(values(selection, "--project"), project_of(failure)),
            agreed(picks(pattern, title_of(failure, " > "), " > ") for pattern in names),
        ]
    )


def _in_projects(globs: list[str], project: str) -> Answer:
    if not globs:
        return True
    if not project or any(glob.startswith("!") for glob in globs):
        return None
    # A browser's tests are labelled "web (chromium)".
    return any(fnmatchcase(name, glob) for glob in globs for name in (project, project.partition(" (")[0]))


@hookimpl
def clawd_commands() -> list[Command]:
    return [VITEST]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    return answers(VITEST, selection, folder, failures, _picked) if boss == VITEST.boss else None


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    call = runner_call(VITEST, invocation)
    if boss != VITEST.boss or not call:
        return None
    lead, arguments = call
    kept = arguments.without_selection("--bail", "--reporter", "--run", "--watch", "-w", "--coverage")
    if arguments.verb:
        kept[kept.index(arguments.verb)] = "run"
    lead += kept + arguments.spelt("--project", "--dir") + ([] if arguments.verb else ["--run"])
    return [[*lead, "--reporter=verbose", *_picking(files, tests)] for files, tests in batches(failures)]


def _picking(files: list[str], tests: list[Failure]) -> list[str]:
    pattern = name_pattern((title_of(test, " > ") for test in tests), " > ")
    names = [f"--testNamePattern={pattern}"] if tests else []
    return [*names, *(as_operand(from_any_folder(file)) for file in files)]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != VITEST.boss:
        return None
    title, nth = untwinned(title_of(failure, " > "))
    heading = naming(failure.file, lines, " FAIL ", f" > {re.escape(title)} *$")
    found = excerpt(lines, heading, "⎯", nth=nth)
    # Tests with the same error share one report, under all their headings.
    return found and [found[0], *(line for line in found[1:] if not line.startswith(" FAIL  "))]

"""Playwright Test: how it is called, what its filters pick, and how to rerun its failures."""

import re
from collections.abc import Sequence

from clawd_runners._selecting import Answer, agreed, all_of, negated, searches, values
from clawd_runners._shared import literal
from clawd_runners.javascript.rerun import batches, from_any_folder, runner_call
from clawd_runners.javascript.selected import answers, by_regex, file_of, is_whole_file, only_known, operands
from clawd_runners.javascript.titles import any_title, is_among, project_of, title_of
from clawd_wrap.api import Command, Failure, Invocation, Selection, hookimpl

PLAYWRIGHT = Command(
    "PLAYWRIGHT",
    "playwright",
    example="npx playwright test",
    locations="node_modules/.bin/playwright",
    manifests="package.json",
    verbs=("test",),
    operands="patterns",
    forwards="options",
    options="""
        --reporter= -j|--workers= --retries= --timeout= --global-timeout= --repeat-each= --output= --trace=
        --browser= --tsconfig= -u|--update-snapshots=? --ui-host= --ui-port= --add-reporter= --last-failed-file=
        --run-agents= --update-source-method=
    """,
    filters="""
        -g|--grep= --grep-invert= --project=* --shard= --last-failed --only-changed=? --test-list=
        --test-list-invert=
    """,
    shifting="--shard --last-failed --only-changed --test-list --test-list-invert",
    variants="-c|--config=",
    idle="--list",
    fail_fast="-x --max-failures=",
)
# The file's extension before them, and tags after.
_AROUND_TITLES = (r"\.\w+ (?:", r")(?: @\S+)*$")


def _picked(selection: Selection, folder: str, failure: Failure) -> Answer:
    # A line number picks some of a file's tests.
    numbered = any(re.search(r":\d++$", word) for word in operands(selection))
    in_files = by_regex(selection, folder, file_of(failure), operands(selection))
    projects, project = " ".join(values(selection, "--project")).lower(), project_of(failure).lower()
    return all_of(
        [
            only_known(selection, "--grep", "--grep-invert", "--project", "--last-failed"),
            in_files and None if numbered else in_files,
            not projects or (f" {project} " in f" {projects} " if project and "*" not in projects else None),
            agreed(_greps(pattern, failure) for pattern in values(selection, "--grep")),
            agreed(negated(_greps(pattern, failure)) for pattern in values(selection, "--grep-invert")),
        ]
    )


def _greps(pattern: str, failure: Failure) -> Answer:
    """It is matched against the project, some end of the path, the titles and the tags, joined by spaces."""
    if is_whole_file(failure):
        return None
    if pattern.startswith(_AROUND_TITLES[0]) and pattern.endswith(_AROUND_TITLES[1]):
        return is_among(pattern, _AROUND_TITLES, title_of(failure, " › "), " › ", ignore_case=True)
    if re.search(r"^/|[$^]", pattern):
        return None
    title = title_of(failure, " › ").replace(" › ", " ")
    if searches(pattern, title, ignore_case=True):
        return True
    return searches(pattern, f"{project_of(failure)} {failure.file} {title}", ignore_case=True) and None


def _picking(files: list[str], tests: list[Failure]) -> list[str]:
    titles = any_title((title_of(test, " › ") for test in tests), " › ")
    projects = [f"--project={project}" for project in dict.fromkeys(map(project_of, tests)) if project]
    # An option must follow the projects, or the files would be taken for more of them.
    names = [*projects, f"--grep={titles.join(_AROUND_TITLES)}"] if tests else []
    return [*names, *(f"/{literal(from_any_folder(file))}$" for file in files)]


@hookimpl
def clawd_commands() -> list[Command]:
    return [PLAYWRIGHT]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    return answers(PLAYWRIGHT, selection, folder, failures, _picked) if boss == PLAYWRIGHT.boss else None


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    call = runner_call(PLAYWRIGHT, invocation)
    if boss != PLAYWRIGHT.boss or not call:
        return None
    lead, arguments = call
    lead += [*arguments.without_selection("-x", "--max-failures", "--reporter"), "--reporter=list"]
    return [[*lead, *_picking(files, tests)] for files, tests in batches(failures)]

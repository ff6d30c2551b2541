"""Jest: how it is called, what its filters pick, and how to rerun its failures."""

from collections.abc import Sequence

from clawd_runners._selecting import Answer, agreed, all_of, any_of, negated, searches, values
from clawd_runners._shared import literal
from clawd_runners.javascript.rerun import batches, from_any_folder, runner_call
from clawd_runners.javascript.selected import answers, by_regex, file_of, is_whole_file, only_known, operands
from clawd_runners.javascript.spellings import in_both_cases
from clawd_runners.javascript.titles import name_pattern, picks
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Selection, hookimpl

_SWITCHED_OFF = {f"--{option}=false" for option in ("watch", "onlyChanged", "onlyFailures", "lastCommit")}


def _select(arguments: Arguments) -> Selection:
    selection = arguments.selection()
    return selection._replace(filters=tuple(word for word in selection.filters if word not in _SWITCHED_OFF))


_DECLARED = Command(
    "JEST",
    "jest jest.js",
    example="npx jest",
    locations="node_modules/.bin/jest",
    manifests="package.json",
    operands="patterns",
    forwards="options",
    options="""
        -w|--maxWorkers= --reporters=* --coverageReporters=* --coverageDirectory= --coverageProvider=
        --coverageThreshold= --collectCoverageFrom= --env= --testEnvironment= --testEnvironmentOptions= --outputFile=
        --testTimeout= --cacheDirectory= --seed= --maxConcurrency= --setupFiles=* --setupFilesAfterEnv=*
        --globalSetup= --globalTeardown= --preset= --testRunner= --runner= --testSequencer= --testResultsProcessor=
        --transform= --moduleNameMapper= --workerIdleMemoryLimit= --openHandlesTimeout=
        --coveragePathIgnorePatterns=* --globals= --haste= --moduleDirectories=* --moduleFileExtensions=*
        --modulePaths=* --notifyMode= --prettierPath= --resolver= --snapshotSerializers=* --testFailureExitCode=
        --transformIgnorePatterns=* --watchPathIgnorePatterns=*
    """,
    filters="""
        -t|--testNamePattern= --testPathPattern|--testPathPatterns=* --testPathIgnorePatterns=*
        --testMatch=* --testRegex=* -o|--onlyChanged -f|--onlyFailures --changedSince= --lastCommit
        --changedFilesWithAncestor --findRelatedTests --shard= --selectProjects=* --ignoreProjects=* --projects=*
        --roots=* --filter= --watch --modulePathIgnorePatterns=*
    """,
    shifting="""
        --onlyChanged --onlyFailures --changedSince --lastCommit --changedFilesWithAncestor --findRelatedTests --shard
        --filter --watch
    """,
    variants="-c|--config= --rootDir=",
    idle="-v --listTests --showConfig --clearCache --init --collectTests",
    fail_fast="-b|--bail=#",
    select=_select,
)
JEST = in_both_cases(_DECLARED)
SCRIPTS = JEST._replace(programs="react-scripts craco", verbs=("test",), example="", locations="")


_UNDERSTOOD = (
    *("--testNamePattern", "--testPathPatterns", "--testPathIgnorePatterns"),
    *("--selectProjects", "--ignoreProjects", "--onlyFailures"),
)


def _picked(selection: Selection, folder: str, failure: Failure) -> Answer:
    file, names = file_of(failure), [] if is_whole_file(failure) else values(selection, "--testNamePattern")
    patterns = [*operands(selection), *_listed(selection, "--testPathPatterns")]
    ignored = _listed(selection, "--testPathIgnorePatterns")
    return all_of(
        [
            only_known(selection, *_UNDERSTOOD),
            None if "--findRelatedTests" in selection.filters else by_regex(selection, folder, file, patterns),
            negated(any_of(searches(pattern, f"/{file}") if file else None for pattern in ignored)),
            _in_projects(selection, failure),
            agreed(picks(pattern, _title(failure), " › ", ignore_case=True) for pattern in names),
        ]
    )


def _listed(selection: Selection, option: str) -> list[str]:
    return " ".join(values(selection, option)).split()


def _in_projects(selection: Selection, failure: Failure) -> Answer:
    chosen, ignored = (" ".join(values(selection, option)) for option in ("--selectProjects", "--ignoreProjects"))
    if not (chosen or ignored):
        return True
    project = (failure.unit or "").rpartition(" ")[0] if " " not in file_of(failure) else ""
    return (f" {project} " in f" {chosen or project} " and f" {project} " not in f" {ignored} ") if project else None


def _title(failure: Failure) -> str:
    return failure.name.partition(" › ")[2]


@hookimpl
def clawd_commands() -> list[Command]:
    return [JEST, SCRIPTS]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    return answers(JEST, selection, folder, failures, _picked) if boss == JEST.boss else None


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    call = runner_call(SCRIPTS if invocation.argv[invocation.arguments_at :][:1] == ("test",) else JEST, invocation)
    if boss != JEST.boss or not call:
        return None
    lead, arguments = call
    lead += arguments.without_selection("--bail", "--watchAll", "--verbose", "--coverage", "--reporters")
    lead += arguments.spelt("--projects", "--selectProjects", "--roots", "--testMatch", "--testRegex")
    # Inside an agent Jest names no passing test unless told. A script may name the reporter too, and get it twice.
    lead += [] if invocation.launcher else ["--reporters=default"]
    lead += ["--verbose", "--watchAll=false", "--coverage=false"]
    return [[*lead, *_picking(files, tests)] for files, tests in batches(failures)]


def _picking(files: list[str], tests: list[Failure]) -> list[str]:
    names = [f"--testNamePattern={name_pattern(map(_title, tests), ' › ')}"] if tests else []
    return [*names, *(f"[/ ]{literal(from_any_folder(file))}$" for file in files)]

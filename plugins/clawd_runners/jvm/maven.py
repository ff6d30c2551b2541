"""Maven."""

import re
from collections.abc import Sequence

from clawd_runners._selecting import Answer, all_of, any_of, decided, from_root, negated, other_filters, values
from clawd_runners.jvm.surefire import LATE_PHASES
from clawd_runners.jvm.surefire_names import owner_of
from clawd_runners.jvm.traces import fits
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Selection, hookimpl

_NO_CLASS = "NoSuchClass"
_ALLOW_NO_MATCH = (
    "-DfailIfNoTests=false",
    "-Dsurefire.failIfNoSpecifiedTests=false",
    "-Dit.failIfNoSpecifiedTests=false",
    "-Dfailsafe.failIfNoSpecifiedTests=false",
)


def _select(arguments: Arguments) -> Selection:
    """Every later phase runs the unit tests too, so only failsafe's own goal leaves them out."""
    if arguments.tasks == ["failsafe:integration-test"]:
        return arguments.selection(filters=arguments.tasks)
    return arguments.selection(filters=() if set(LATE_PHASES).isdisjoint(arguments.tasks) else ["verify"])


MAVEN = Command(
    "MAVEN",
    "mvn mvnw mvnd",
    example="mvn test",
    locations="./mvnw",
    manifests="pom.xml",
    tasks="test verify install package integration-test deploy surefire:test failsafe:integration-test",
    operands="ignored",
    options="""
        -D|--define= -s|--settings= -gs|--global-settings= -t|--toolchains= -gt|--global-toolchains=
        -T|--threads=
        -l|--log-file= -b|--builder= -fae|--fail-at-end -fn|--fail-never -ff|--fail-fast --color=
    """,
    filters="""
        -Dtest= -Dit.test= -Dgroups= -DexcludedGroups= -Dsurefire.includes= -Dsurefire.excludes=
        -Dsurefire.includesFile= -Dsurefire.excludesFile= -Dsurefire.suiteXmlFiles= -Dsuites= -DwildcardSuites=
        -Dsurefire.includeJUnit5Engines= -Dsurefire.excludeJUnit5Engines= -Dcucumber.features= -Dcucumber.filter.name=
        -Dcucumber.filter.tags= -DskipITs -pl|--projects= -rf|--resume-from= -r|--resume -N|--non-recursive
    """,
    variants="verify -P|--activate-profiles=",
    widening="verify",
    idle="-v -DskipTests -Dmaven.test.skip -Dmaven.test.skip.exec",
    fail_fast="-Dsurefire.skipAfterFailureCount=",
    chdir="-f|--file=",
    options_variable="MAVEN_ARGS",
    clusters=False,
    select=_select,
)


@hookimpl
def clawd_commands() -> list[Command]:
    return [MAVEN]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == MAVEN.boss or not all(failure.unit for failure in failures):
        return None
    arguments = Arguments.of(MAVEN, invocation)
    picks: dict[str, dict[str, None]] = {"-Dtest": {}, "-Dit.test": {}}
    for failure in failures:
        picks["-Dit.test" if _is_for_failsafe(failure) else "-Dtest"].update(dict.fromkeys(_patterns(failure)))
    # Each plugin runs all its tests unless given a pattern, and most modules have none that match.
    options = [f"{option}={','.join(patterns) or _NO_CLASS}" for option, patterns in picks.items()]
    words = arguments.without(*picks, "-Dsurefire.skipAfterFailureCount")
    return [[*invocation.argv[: invocation.arguments_at], *words, *options, *_ALLOW_NO_MATCH]]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != MAVEN.boss:
        return None
    unknown = bool(other_filters(selection, "-Dtest", "-Dit.test", "--projects") or selection.target)
    modules = [from_root(folder, one) for value in values(selection, "--projects") for one in value.split(",")]

    def picked(failure: Failure) -> Answer:
        in_module = not modules or any((failure.file or "").startswith(f"{module}/src/") for module in modules)
        return all_of([_by_name(selection, failure), True if in_module and not unknown else None])

    return decided(failures, picked)


def _by_name(selection: Selection, failure: Failure) -> Answer:
    by_surefire = _by_option(values(selection, "-Dtest"), failure)
    if not _is_for_failsafe(failure) or (by_surefire and values(selection, "-Dtest")):
        return by_surefire
    runs_failsafe = any(variant.endswith("verify") for variant in selection.variants)
    return _by_option(values(selection, "-Dit.test"), failure) if runs_failsafe else None


def _by_option(given: Sequence[str], failure: Failure) -> Answer:
    """The answer on which all the values, and all the classes that the test may be in, agree."""
    if not given:
        return True
    classes, method = _parts(failure)
    answers = {_by_patterns(value, test_class, method) for value in given for test_class in classes}
    return answers.pop() if len(answers) == 1 else None


def _by_patterns(value: str, test_class: str, method: str) -> Answer:
    patterns = [pattern.strip() for pattern in value.split(",") if pattern.strip()]
    wanted = [_matches(pattern, test_class, method) for pattern in patterns if pattern[0] != "!"]
    unwanted = (_matches(pattern[1:], test_class, method) for pattern in patterns if pattern[0] == "!")
    return all_of([any_of(wanted) if wanted else True, negated(any_of(unwanted))])


def _matches(pattern: str, test_class: str, method: str) -> Answer:
    classes, _, methods = pattern.partition("#")
    path = classes.removesuffix(".java").removesuffix(".class").removeprefix("**/")
    if "%regex" in pattern or "**" in path or path.endswith(".*"):
        return None
    if not _fits_class(path, test_class):
        # Whether a class brings its nested ones along depends on the framework.
        return None if _fits_class(path, test_class.partition("$")[0]) else False
    return any_of(_fits_method(one, method) for one in methods.split("+")) if methods else True


def _fits_class(path: str, test_class: str) -> bool:
    wanted, parts = re.split(r"[./]", path or "*"), test_class.split(".")
    return len(wanted) <= len(parts) and all(map(fits, reversed(wanted), reversed(parts)))


def _fits_method(pattern: str, method: str) -> Answer:
    """Frameworks differ on whether the `[2]` of `rounds[2]` is part of the name."""
    answers = {fits(pattern, method), fits(pattern, method.partition("[")[0])}
    return answers.pop() if method and len(answers) == 1 else None


def _is_for_failsafe(failure: Failure) -> bool:
    return bool(re.search(r"(?:^|\.)IT[A-Z]\w*$|IT(?:Case)?$", (failure.unit or "").partition("$")[0]))


def _parts(failure: Failure) -> tuple[list[str], str]:
    """The classes that the test may be in, and its method, if it has one.

    Some versions report a class's own tests and those of its nested classes together, under either name.
    """
    unit = failure.unit or owner_of(failure.name)
    owner = unit if failure.name.startswith(f"{unit}.") else owner_of(failure.name) or unit
    method = re.match(rf"{re.escape(owner)}\.([\w$]++(?:\[.*)?)(?:[({{]| #\d|$)", failure.name)
    return list(dict.fromkeys(filter(None, (owner, unit)))), method[1] if method else ""


def _patterns(failure: Failure) -> list[str]:
    """The filter cannot escape what parameters hold, so a method runs with all of them."""
    classes, method = _parts(failure)
    name, parameters, _ = method.partition("[")
    if len(classes) > 1:
        classes[1] = f"{classes[0].partition('$')[0]}$*"
    return [f"{one}#{name}{'*' if parameters else ''}" if name else one for one in classes]

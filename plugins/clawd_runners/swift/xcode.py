"""xcodebuild."""

import re
from collections.abc import Sequence

from clawd_runners._selecting import Answer, all_of, any_of, decided, negated, other_filters, values
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Selection, hookimpl

XCODE = Command(
    "XCODE",
    "xcodebuild",
    example="xcodebuild test",
    manifests="*.xcworkspace *.xcodeproj Package.swift",
    tasks="test test-without-building",
    operands="ignored",
    options="""
        -project= -workspace= -target= -destination= -configuration= -sdk= -arch= -derivedDataPath=
        -resultBundlePath= -xcconfig= -xctestrun= -enableCodeCoverage=
    """,
    filters="-only-testing= -skip-testing= -only-test-configuration= -skip-test-configuration=",
    variants="-scheme= -testPlan=",
    idle="-list -version -showBuildSettings -showTestPlans -showdestinations -enumerate-tests -dry-run",
    clusters=False,
)


@hookimpl
def clawd_commands() -> list[Command]:
    return [XCODE]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    # The filter takes a target, whose module has underscores for its spaces and dashes.
    if not boss == invocation.boss == XCODE.boss or not all((failure.unit or "").isalnum() for failure in failures):
        return None
    kept = Arguments.of(XCODE, invocation).without("-only-testing", "-skip-testing")
    picks = [f"-only-testing:{failure.unit}/{failure.name.replace('.', '/')}" for failure in failures]
    return [[*invocation.argv[: invocation.arguments_at], *kept, *picks]]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != XCODE.boss:
        return None
    if other_filters(selection, "-only-testing", "-skip-testing") or selection.target:
        return {}
    wanted, unwanted = values(selection, "-only-testing"), values(selection, "-skip-testing")

    def picked(failure: Failure) -> Answer:
        included = any_of(_holds(identifier, failure) for identifier in wanted) if wanted else True
        return all_of([included, negated(any_of(_holds(identifier, failure) for identifier in unwanted))])

    return decided(failures, picked)


def _holds(identifier: str, failure: Failure) -> Answer:
    """Whether `Target`, `Target/Class` or `Target/Class/test` takes in the test."""
    target, *levels = identifier.removesuffix("()").split("/")
    own = re.split(r"[./]", failure.name.removesuffix("()"))
    if identifier.startswith("@") or len(own) < 2:
        return None
    if levels != own[: len(levels)]:
        return False
    return re.sub(r"\W", "_", target) == failure.unit or (bool(levels) and not failure.unit) or None

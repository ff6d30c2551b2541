"""swift test."""

import re
from collections.abc import Sequence

from clawd_runners._selecting import Answer, any_of, decided, other_filters, searches, values
from clawd_runners._shared import literal
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Launcher, Selection, hookimpl, untwinned


def _select(arguments: Arguments) -> Selection | None:
    return None if arguments.operands[:1] in (["list"], ["last"]) else arguments.selection()


SWIFT = Command(
    "SWIFT",
    "swift",
    example="swift test",
    manifests="Package.swift",
    verbs=("test",),
    operands="ignored",
    filters="--filter= --skip= -s|--specifier= --test-product= --disable-xctest --disable-swift-testing",
    options="-c|--configuration= -Xswiftc= -Xcc= -Xlinker= -Xcxx=",
    variants="--traits= --enable-all-traits --disable-default-traits",
    idle="-l|--list-tests --show-codecov-path --show-code-coverage-path",
    chdir="--package-path=",
    clusters=False,
    select=_select,
)
XCRUN = Launcher("xcrun", options="--sdk= --toolchain=", idle="-f|--find")


@hookimpl
def clawd_commands() -> list[Command | Launcher]:
    return [SWIFT, XCRUN]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == SWIFT.boss:
        return None
    patterns = dict.fromkeys(map(_pattern, failures))
    kept = Arguments.of(SWIFT, invocation).without("--filter", "--skip", "--specifier")
    picks = [word for pattern in patterns for word in ("--filter", pattern)]
    return [[*invocation.argv[: invocation.arguments_at], *kept, *picks]] if all(patterns) else None


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != SWIFT.boss:
        return None
    patterns = values(selection, "--filter")
    if other_filters(selection, "--filter") or not patterns:
        return {}
    return decided(failures, lambda failure: any_of(_matches(pattern, failure) for pattern in patterns))


def _printed_part(failure: Failure) -> str:
    """What is known of `Module.Class/test`, or of Swift Testing's `Module.Suite/test()/File.swift:1:2`."""
    name = untwinned(failure.name)[0]
    if re.fullmatch(r"\w++\.\w++", name):
        return "." + name.replace(".", "/")
    return name if re.fullmatch(r"\w++\([\w:]*+\)", name) else ""


def _pattern(failure: Failure) -> str:
    """A display name cannot be picked, which leaves its file."""
    part = _printed_part(failure)
    if part:
        return f"{literal(part)}$" if part.startswith(".") else f"[./]{literal(part)}"
    return f"/{literal(failure.file.rpartition('/')[2])}" if failure.file else ""


def _matches(pattern: str, failure: Failure) -> Answer:
    """A pattern that is not found may match the part of the name that is not printed."""
    part = _printed_part(failure)
    if pattern == _pattern(failure):
        return True
    if not part or "^" in pattern or ("$" in pattern and not part.startswith(".")):
        return None
    module = failure.unit or (re.findall(r"^\w++(?=\\?\.)", pattern) or [""])[0]
    return searches(pattern, module + part if part.startswith(".") else part) or None

"""go test."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from clawd_runners._shared import literal, split_before
from clawd_runners._volatile_names import is_masked
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Selection, hookimpl

_LOOSE_FILES = "command-line-arguments"


def _select(arguments: Arguments) -> Selection:
    arguments, for_binary = split_at_args(arguments)
    filters = arguments.passed_on(for_binary[1:]) or []
    packages = arguments.operands + " ".join(arguments.values("--packages")).split()
    if not packages:
        packages = ["./..." if arguments.command.boss == "GOTESTSUM" and not arguments.has("--") else "."]
    paths = [path for package in packages if (path := package_path(package))]
    if len(paths) < len(packages):
        return arguments.selection(paths=(), filters=filters + packages)
    return arguments.selection(paths=paths, filters=filters)


def split_at_args(arguments: Arguments) -> tuple[Arguments, list[str]]:
    """Go's own arguments, and those from -args on."""
    own, for_binary = split_before(arguments.words, "-args")
    return Arguments(arguments.command, own), for_binary


def package_path(package: str) -> str | None:
    """None for an import path, which only the module's name could place."""
    if package.endswith(".go"):
        return package
    if not package.startswith((".", "/")) or "..." in package.removesuffix("/..."):
        return None
    return package.removesuffix("/...") if package.endswith("/...") else f"{package}/*.go"


GO = Command(
    "GO",
    "go richgo",
    example="go test ./...",
    manifests="go.mod go.work",
    verbs=("test",),
    forwards="options",
    options="""
        -count= -cpu= -parallel= -p= -timeout= -shuffle= -vet= -exec= -o= -mod= -modfile= -overlay= -pgo=
        -pkgdir= -toolexec= -buildmode= -compiler= -gcflags= -ldflags= -asmflags= -gccgoflags= -installsuffix=
        -covermode= -coverpkg= -coverprofile= -cpuprofile= -memprofile= -memprofilerate= -blockprofile=
        -blockprofilerate= -mutexprofile= -mutexprofilefraction= -outputdir= -trace= -benchtime=
        -fuzztime= -fuzzminimizetime=
    """,
    filters="""
        -test.run|-run= -test.skip|-skip= -test.short|-short -fuzz= -testify.m= -ginkgo.focus= -ginkgo.skip=
        -check.f=
    """,
    variants="-tags= -test.bench|-bench=",
    widening="-tags -bench",
    idle="-c -n -list=",
    fail_fast="-failfast",
    chdir="-C=",
    options_variable="GOFLAGS",
    clusters=False,
    select=_select,
)


@hookimpl
def clawd_commands() -> list[Command]:
    return [GO]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == GO.boss:
        return None
    arguments, for_binary = split_at_args(Arguments.of(GO, invocation))
    start = [*invocation.argv[: invocation.arguments_at], *arguments.without_selection("-failfast", "-bench", "-v")]
    if not arguments.has("-count"):
        start.append("-count=1")  # or a flaky test's one pass would come from the cache ever after
    # Only -v names the tests that pass.
    return [
        [*start, "-v", *run, *(arguments.operands if package == _LOOSE_FILES else [package]), *for_binary]
        for package, run in run_options(failures).items()
    ]


def levels_of(failure: Failure) -> list[str]:
    """A test's name and those of its subtests; nothing for a package that did not build."""
    if failure.unit:
        return [] if failure.name == failure.unit else failure.name.removeprefix(f"{failure.unit}.").split("/")
    return failure.name.split("/") if failure.name.startswith(("Test", "Example", "Benchmark", "Fuzz")) else []


def run_options(failures: Iterable[Failure]) -> dict[str, list[str]]:
    """For each package, the options that pick its failures. Empty if the package of one is not known."""
    tests = defaultdict(list)
    for failure in failures:
        levels = levels_of(failure)
        package = failure.unit or ("" if levels else failure.name)
        if not package or package.startswith("-"):
            return {}
        tests[package].append(list(takewhile(lambda level: not is_masked(level), levels)))
    return {package: _picking(names) if all(names) else [] for package, names in tests.items()}


def _picking(tests: list[list[str]]) -> list[str]:
    patterns: dict[bool, dict[str, None]] = {False: {}, True: {}}
    for levels in tests:
        patterns[levels[0].startswith("Benchmark")]["/".join(f"^{literal(level)}$" for level in levels)] = None
    run, bench = map("|".join, patterns.values())
    return [f"-run={run or '^$'}", *([f"-bench={bench}"] if bench else [])]

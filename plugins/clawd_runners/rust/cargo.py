"""cargo test."""

import re
from collections import defaultdict
from collections.abc import Sequence

from clawd_runners._selecting import decided, passed_to
from clawd_runners._shared import split_before
from clawd_runners.rust.filters import picks
from clawd_runners.rust.targets import TARGET, Target, whole_file
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Launcher, Selection, excerpt, hookimpl, untwinned


def _select(arguments: Arguments) -> Selection:
    """--ignored reaches other tests, and also leaves the usual ones out."""
    return arguments.selection(filters=["only ignored"] if arguments.has("--ignored") else ())


def names_one_target(arguments: Arguments) -> bool:
    """One per package, that is: a workspace may select several packages by default."""
    targets = [option for option in ("--lib", "--doc") if arguments.has(option)]
    targets += arguments.values("--bin", "--test", "--example", "--bench")
    packages = arguments.values("--package")
    is_open = arguments.has("--bins", "--tests", "--examples", "--benches", "--all-targets", "--workspace")
    return (
        len(targets) == 1 and len(packages) <= 1 and not is_open and set("*?[").isdisjoint("".join(targets + packages))
    )


CARGO = Command(
    "CARGO",
    "cargo cross",
    example="cargo test",
    manifests="Cargo.toml",
    verbs=("test", "t", "+* test", "+* t", "miri test", "+* miri test"),
    hints="test t",
    operands="filters",
    forwards="options",
    options="""
        -q|--quiet -j|--jobs= --target= --target-dir= --profile= --color= --config= --message-format= -Z=
        --test-threads= --format= --logfile= --shuffle-seed=
    """,
    filters="""
        -p|--package= --exclude= --lib --bin= --bins --test= --tests --example= --examples --bench= --benches
        --doc --skip= --exact
    """,
    variants="""
        -F|--features= --all-features --no-default-features --all|--workspace --all-targets --ignored --include-ignored
    """,
    widening="--features --all-features --workspace --include-ignored",
    idle="--no-run --list --unit-graph",
    keep_going="--no-fail-fast",
    chdir="-C= --manifest-path=",
    stops_early=lambda arguments: not names_one_target(arguments),  # then the reader decides
    select=_select,
)
RUSTUP = Launcher("rustup", verbs=("run",), skips=1)


@hookimpl
def clawd_commands() -> list[Command | Launcher]:
    return [CARGO, RUSTUP]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != CARGO.boss:
        return None
    own = passed_to(CARGO, selection, folder)
    return decided(failures, lambda failure: picks(own, _target(failure), _own_name(failure))) if own else {}


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == CARGO.boss:
        return None
    if not all(failure.name for failure in failures):
        return [list(invocation.argv)]
    tests = defaultdict(list)
    for failure in failures:
        if not (target := _target(failure)):
            return None
        tests[target].append("" if whole_file(failure.name) else _filter(target, failure))
    # A quiet run would not name the tests that pass.
    words = Arguments.of(CARGO, invocation).without_selection("--workspace", "--all-targets", "--quiet")
    own, harness = split_before(words)
    start = [*invocation.argv[: invocation.arguments_at], *own]
    harness = harness or ["--"]
    return [[*start, *target.options.split(), *harness, *_picking(target, names)] for target, names in tests.items()]


def _target(failure: Failure) -> Target | None:
    match = re.fullmatch(TARGET, failure.unit or "")
    return Target.of(match) if match else whole_file(failure.name)


def _own_name(failure: Failure) -> str:
    """Within its binary."""
    target = _target(failure)
    return untwinned(failure.name)[0].removeprefix(target.lead if target and target.kind != "doc" else "")


def _filter(target: Target, failure: Failure) -> str:
    """rustdoc splits its filters at spaces, so a doc test is picked by its item, or else its file."""
    name = _own_name(failure)
    if target.kind == "doc":
        file, _, item = name.partition(" -")
        return item.strip() or file
    return name


def _picking(target: Target, names: list[str]) -> list[str]:
    if not all(names):
        return []
    dashed = ["--"] if any(name.startswith("-") for name in names) else []
    return names if target.kind == "doc" else ["--exact", *dashed, *names]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != CARGO.boss:
        return None
    target = _target(failure) or Target("", "", "")
    if target.kind == "doc":
        heading = re.escape(f"---- {untwinned(failure.name)[0]} (line {failure.line})")
    else:
        heading = re.escape(f"---- {_filter(target, failure)} stdout ----")
    # Several binaries may have a test of this name: cargo names each after its reports.
    closing = re.compile(rf"error: .* pass `{re.escape(target.options)}`").match
    end = next((at for at, line in enumerate(lines) if closing(line)), len(lines))
    stop = r"---- .* stdout ----$|failures:$"
    return excerpt(lines[:end], heading, stop, nth=len(lines)) or excerpt(lines, heading, stop)

"""Nx."""

from clawd_runners.javascript.scripts import is_test_script
from clawd_runners.javascript.spellings import in_both_cases
from clawd_wrap.api import Arguments, Command, LauncherReader, Reader, Selection, hookimpl


def _select(arguments: Arguments) -> Selection | None:
    targets, filters = _asked(arguments)
    tests = sorted(filter(is_test_script, targets))
    return arguments.selection(paths=(), filters=filters, target=" ".join(tests)) if tests else None


def _asked(arguments: Arguments) -> tuple[list[str], list[str]]:
    """The targets, and what narrows them."""
    first, *rest = arguments.operands or [""]
    if arguments.verb in ("run-many", "affected"):
        targets = " ".join(arguments.values("--targets")).replace(",", " ").split()
        return targets, ["affected"] if arguments.verb == "affected" else []
    if arguments.verb == "run":
        project, _, target = first.partition(":")
        return [target], [project, *rest]
    return ([first.removeprefix("affected:")], ["affected"]) if first.startswith("affected:") else ([first], rest)


_DECLARED = Command(
    "NX",
    "nx",
    example="nx run-many -t test",
    locations="./nx",
    manifests="nx.json package.json",
    verbs=("", "run", "run-many", "affected"),
    hints="*test* *e2e* *unit*",
    forwards="script",
    options="""
        -t|--target|--targets=* -c|--configuration= --parallel=? --maxParallel= --outputStyle=
        --runner= --reporter= --reporters= --maxWorkers= --coverageReporters=
    """,
    filters="""
        -p|--project|--projects=* --exclude= --base= --head= --files= --testFile= --testNamePattern=
        --testPathPattern= --testPathPatterns= --grep= --spec= --shard= --include= --onlyChanged --changedSince=
    """,
    shifting="affected --base --head --files --shard --onlyChanged --changedSince",
    idle="--graph",
    fail_fast="--nx-bail",
    launcher=True,
    select=_select,
)
NX = in_both_cases(_DECLARED)


_BANNER = r"(?: > )? NX ++"


class Nx(LauncherReader):
    """A passing project's output is usually hidden, so a pass has no count."""

    boss = "NX"
    wake = (r"NX ++(?:Running targets? |No tasks were run)", r">  NX ", r"> nx run \S")
    precedence = 2
    prefix = r"(?!error|warning)(?P<member>[@a-z][\w@/.-]*+): "
    heading = (
        r"(?:(?P<flush>(?:(?:::group::|##\[group\])\S++ ++)?> )| *+[✖✔] ++)nx run (?P<member>[^\s:]++):"
        rf"|{_BANNER}(?:Running target.* failed|Ran target|Successfully ran)"
    )
    margin = " {6}"
    summary = rf"{_BANNER}Successfully ran target"
    empty = rf"{_BANNER}(?:No tasks were run|No projects (?:were run|with target))"
    red = rf"{_BANNER}(?:Running target.* failed|Ran target)"


@hookimpl
def clawd_commands() -> list[Command]:
    return [NX]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Nx]

"""Hatch."""

from clawd_runners.python.project import MANIFESTS
from clawd_runners.python.pytest import PYTEST
from clawd_wrap.api import Arguments, Command, LauncherReader, Reader, Selection, hookimpl


def _script(arguments: Arguments) -> Selection | None:
    own, rest = arguments.split_at_operand()
    filters = arguments.passed_on(rest)
    return own.selection(filters=filters) if own.tasks and filters is not None else None


HATCH = Command(
    "HATCH",
    "hatch",
    example="hatch test",
    modules="hatch",
    manifests=MANIFESTS,
    verbs=("test",),
    forwards="options",
    options=f"{PYTEST.options} -c|--cover -p|--parallel -r|--randomize --retries= --retry-delay= --cover-xml-output=",
    filters=f"{PYTEST.filters} -py|--python= -i|--include= -x|--exclude=",
    shifting=PYTEST.shifting,
    variants="-a|--all --doctest-modules --doctest-glob=",
    widening="--all --doctest-modules --doctest-glob",
    idle=f"{PYTEST.idle} -s|--show",
    fail_fast="--exitfirst --maxfail=",
    launcher=True,
)
SCRIPT = Command(
    "HATCH",
    "hatch",
    modules="hatch",
    verbs=("run",),
    tasks="test test:* test-* *:test",
    options="-e|--env=",
    launcher=True,
    select=_script,
)


class Hatch(LauncherReader):
    boss = "HATCH"
    merge = "union"
    wake = r"──*+ (?:hatch-)?test\.\S++ ─"


@hookimpl
def clawd_commands() -> list[Command]:
    return [HATCH, SCRIPT]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Hatch]

"""unittest."""

from clawd_runners.python.project import MANIFESTS
from clawd_wrap.api import Arguments, Command, Selection, hookimpl

_USUAL_PATTERNS = ("test*.py", "test_*.py")


def _select(arguments: Arguments) -> Selection:
    operands = arguments.operands
    patterns = arguments.values("--pattern")
    if arguments.verb == "discover":
        paths, names, patterns = operands[:1], [], patterns + operands[1:2]
    else:
        paths = [word for word in operands if word.endswith(".py")]
        names = [word for word in operands if not word.endswith(".py")]
    filters = [f"--pattern={pattern}" for pattern in patterns if pattern not in _USUAL_PATTERNS]
    return arguments.selection(paths=() if names else paths, filters=filters + (operands if names else []))


UNITTEST = Command(
    "UNITTEST",
    "",
    example="python -m unittest",
    modules="unittest",
    manifests=MANIFESTS,
    verbs=("", "discover"),
    options="-p|--pattern= -t|--top-level-directory= --durations=",
    filters="-k=",
    paths="-s|--start-directory=",
    fail_fast="-f|--failfast",
    runs_here=True,
    select=_select,
)


@hookimpl
def clawd_commands() -> list[Command]:
    return [UNITTEST]

"""Stack."""

from clawd_wrap.api import Arguments, Command, Selection, hookimpl


def _select(arguments: Arguments) -> Selection | None:
    if arguments.verb == "build" and not arguments.has("--test"):
        return None
    return arguments.selection()


STACK = Command(
    "STACK",
    "stack",
    example="stack test",
    manifests="stack.yaml",
    verbs=("test", "build"),
    hints="test --test",
    operands="filters",
    options="""
        --snapshot|--resolver= --ghc-options= -j|--jobs= --work-dir= --color= --verbosity=
        --stack-root=
    """,
    filters="--ta|--test-arguments=",
    variables="HSPEC_MATCH HSPEC_SKIP HSPEC_OPTIONS TASTY_PATTERN",
    variants="--stack-yaml= --flag=",
    idle="--no-run-tests --dry-run",
    select=_select,
)


@hookimpl
def clawd_commands() -> list[Command]:
    return [STACK]

"""Cabal."""

from clawd_wrap.api import Arguments, Command, Selection, hookimpl


def _select(arguments: Arguments) -> Selection:
    return arguments.selection(paths=(), filters=[target for target in arguments.operands if target != "all"])


CABAL = Command(
    "CABAL",
    "cabal",
    example="cabal test",
    manifests="cabal.project *.cabal",
    verbs=("test", "v2-test", "new-test", "v1-test"),
    options="""
        --test-show-details= --test-log= --ghc-options= -w|--with-compiler= --builddir= --constraint=
    """,
    filters="--test-option|--test-options=",
    variables="HSPEC_MATCH HSPEC_SKIP HSPEC_OPTIONS TASTY_PATTERN",
    variants="-f|--flags= --project-file=",
    idle="--dry-run --only-dependencies",
    select=_select,
)


@hookimpl
def clawd_commands() -> list[Command]:
    return [CABAL]

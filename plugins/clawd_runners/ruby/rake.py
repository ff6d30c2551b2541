"""Rake."""

from clawd_wrap.api import DEFAULT_TARGET, Arguments, Command, Selection, hookimpl


def _select(arguments: Arguments) -> Selection | None:
    if arguments.tasks == ["test:prepare"]:
        return None
    settings = [word for word in arguments.operands if word.startswith(("TEST", "SPEC", "N=")) and "=" in word]
    filters = [word for word in settings if arguments.passed_on(word.partition("=")[2].split())]
    return arguments.selection(filters=filters, target=DEFAULT_TARGET if arguments.tasks == ["spec"] else None)


RAKE = Command(
    "RAKE",
    "rake",
    example="rake test",
    locations="bin/rake",
    manifests="Rakefile Gemfile",
    tasks="test test:* spec spec:*",
    operands="ignored",
    variants="-f|--rakefile=",
    options="-I|--libdir= -r|--require= -j|--jobs=#",
    idle="-T|--tasks -D|--describe -P|--prereqs -W|--where -n|--dry-run -V",
    chdir="-C|--directory=",
    variables="TEST TESTOPTS SPEC SPEC_OPTS",
    launcher=True,
    select=_select,
)


@hookimpl
def clawd_commands() -> list[Command]:
    return [RAKE]

"""Rake."""

import re
import shlex

from clawd_runners._selecting import passed_to
from clawd_wrap.api import DEFAULT_TARGET, Arguments, Command, Selection, hookimpl

_NARROWING = re.compile(r"(?:(?:TEST|SPEC)\w*+|[NXA])=")
_SETTING = re.compile(r"([A-Z_]++)=(.*)")


def _select(arguments: Arguments) -> Selection | None:
    if arguments.tasks == ["test:prepare"]:
        return None
    settings = [word for word in arguments.operands if _NARROWING.match(word)]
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
    variables="TEST TESTOPTS TESTOPT TEST_OPTS SPEC SPEC_OPTS N X",
    launcher=True,
    select=_select,
)


def passed_through_rake(
    command: Command, selection: Selection, folder: str, paths: str, options: str
) -> Selection | None:
    """`selection` in the runner's own terms, also if it came by the variables `paths` and `options` of Rake's task."""
    settings = [match for word in selection.filters if (match := _SETTING.match(word))]
    if not settings:
        return passed_to(command, selection, folder)
    if selection.paths or len(settings) < len(selection.filters) or {one[1] for one in settings} - {paths, options}:
        return None
    words = " ".join(shlex.quote(one[2]) if one[1] == paths else one[2] for one in settings)
    verb = "test " if command.tasks else ""
    return passed_to(command, Selection(filters=(verb + words,), target=DEFAULT_TARGET), folder)


@hookimpl
def clawd_commands() -> list[Command]:
    return [RAKE]

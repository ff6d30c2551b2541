"""nose, and its fork pynose."""

from clawd_runners.python.project import MANIFESTS
from clawd_wrap.api import Command, hookimpl

NOSE = Command(
    "NOSE",
    "nosetests pynose",
    example="nosetests",
    modules="nose",
    manifests=MANIFESTS,
    operands="filters",
    options="""
        -c|--config= --verbosity= -l|--debug= --debug-log= --log-config|--logging-config= --logging-format=
        --logging-datefmt= --logging-filter= --logging-level= --cover-package= --cover-min-percentage=
        --cover-html-dir= --cover-xml-file= --doctest-extension= --doctest-fixtures= --doctest-options= --id-file=
        --processes= --process-timeout= --xunit-file= --xunit-testsuite-name=
    """,
    filters="""
        -a|--attr= -A|--eval-attr= -m|--match|--testmatch= -e|--exclude= -I|--ignore-files= --tests= --failed
        --exclude-dir=
    """,
    shifting="--failed",
    variants="--with-doctest -i|--include=",
    widening="--with-doctest --include",
    paths="-w|--where=",
    idle="-V -p|--plugins --collect-only",
    fail_fast="-x|--stop",
    variables="NOSE_ATTR NOSE_EVAL_ATTR NOSE_TESTMATCH NOSE_EXCLUDE NOSE_IGNORE_FILES NOSE_WHERE",
    runs_here=True,
)


@hookimpl
def clawd_commands() -> list[Command]:
    return [NOSE]

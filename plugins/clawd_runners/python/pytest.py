"""pytest."""

from clawd_runners.python.project import MANIFESTS
from clawd_wrap.api import Arguments, Command, Selection, hookimpl


def _select(arguments: Arguments) -> Selection:
    if arguments.has("--pyargs"):
        return arguments.selection(paths=(), filters=arguments.operands)
    return arguments.selection()


PYTEST = Command(
    "PYTEST",
    "pytest py.test",
    example="pytest",
    modules="pytest py.test",
    locations=".venv/bin/pytest venv/bin/pytest",
    manifests=MANIFESTS,
    options="""
        -o|--override-ini= -p= -W|--pythonwarnings= -n|--numprocesses= --tb= --capture= --color= --code-highlight=
        --show-capture= --durations= --durations-min= --verbosity= --rootdir= --confcutdir= --basetemp=
        --import-mode= --assert= --junitxml|--junit-xml= --junit-prefix= --pastebin= --pdbcls= --debug=?
        --doctest-report= --lfnf|--last-failed-no-failures= --log-level= --log-format= --log-date-format=
        --log-cli-level= --log-cli-format= --log-cli-date-format= --log-file= --log-file-mode= --log-file-level=
        --log-file-format= --log-file-date-format= --log-auto-indent= --log-disable= --cov=? --cov-report=
        --cov-config= --cov-fail-under= --cov-context= --dist= --tx= --maxprocesses= --max-worker-restart= --timeout=
        --timeout-method= --session-timeout= --reruns= --reruns-delay= --only-rerun= --rerun-except= --count= --html=
        --css= --alluredir= --json-report-file= --report-log= --ds= --dc= --asyncio-mode= --randomly-seed=
        --random-order-seed= --hypothesis-seed= --hypothesis-profile= --browser= --base-url= --tracing= --video=
        --screenshot= --record-mode= --splitting-algorithm= --durations-path= --benchmark-json= -r|--report-chars=
        --max-warnings= --hypothesis-verbosity= --ramp= --px= --rsyncdir= --rsyncignore= --testrunuid=
        --maxschedchunk= --sugar-trace-dir= --anyio-mode=
    """,
    filters="""
        -k= -m= --lf|--last-failed --sw|--stepwise --sw-skip|--stepwise-skip --deselect= --ignore= --ignore-glob=
        --testmon --picked --splits= --group= --shard-id= --num-shards= --test-group= --test-group-count=
        --benchmark-only --benchmark-skip
    """,
    shifting="""
        --last-failed --stepwise --stepwise-skip --testmon --picked --splits --group --shard-id --num-shards
        --test-group --test-group-count
    """,
    variants="-c|--config-file= --doctest-modules --doctest-glob=",
    widening="--doctest-modules --doctest-glob",
    idle="""
        -V --co|--collectonly|--collect-only --funcargs|--fixtures --fixtures-per-test --markers --setup-only
        --setup-plan --cache-show
    """,
    fail_fast="-x|--exitfirst --maxfail=",
    options_variable="PYTEST_ADDOPTS",
    runs_here=True,
    select=_select,
)


@hookimpl
def clawd_commands() -> list[Command]:
    return [PYTEST]

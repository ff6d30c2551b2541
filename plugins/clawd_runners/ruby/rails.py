"""Rails' test command."""

from clawd_wrap.api import Arguments, Command, Selection, hookimpl


def _select(arguments: Arguments) -> Selection | None:
    tasks = [task for task in arguments.tasks if task != "test:prepare"]
    if not tasks:
        return None
    paths = arguments.operands[arguments.operands.index(tasks[0]) + 1 :]
    named = [task for task in tasks if task not in ("test", "t", "test:all", "test:db")]
    return arguments.selection(paths=[path for path in paths if path not in tasks], filters=named)


RAILS = Command(
    "RAILS",
    "rails",
    example="bin/rails test",
    locations="bin/rails",
    manifests="Gemfile",
    idle_verbs="generate g destroy d new console c server s runner r",
    tasks="test t test:*",
    options="-e|--environment= -s|--seed= --profile=#",
    filters="-n|-i|--include|--name= --exclude=",
    fail_fast="-f|--fail-fast",
    variables="TEST TESTOPTS",
    select=_select,
)


@hookimpl
def clawd_commands() -> list[Command]:
    return [RAILS]

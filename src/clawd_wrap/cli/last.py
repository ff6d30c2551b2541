import click

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.text import plural
from clawd_wrap.cli.completion import complete_recent_test
from clawd_wrap.cli.screen import echo_exactly, echo_json, json_option, looking, open_screen
from clawd_wrap.diagnose.known_tests import last_failures_of
from clawd_wrap.ledger.last import last_fields, last_run
from clawd_wrap.ledger.log_colours import with_colours
from clawd_wrap.ledger.log_text import failure_lines, log_lines
from clawd_wrap.ledger.logs import read_log
from clawd_wrap.ledger.snapshots import changes_since
from clawd_wrap.ledger.status import failure_fields
from clawd_wrap.ledger.views import last_lines

_NO_RUN = "no test run is recorded for this project; start one with `clawd run -- COMMAND`"
_NAMES_SHOWN = 30
_CASES_SHOWN = 3


@click.command("last")
@click.argument("test", required=False, shell_complete=complete_recent_test)
@click.option("--log", "show_log", is_flag=True, help="Replay the run's output.")
@click.option(
    "--all",
    "show_all",
    is_flag=True,
    help=f"Name every case, not only {_NAMES_SHOWN} tests of a kind.",
)
@json_option
def last_command(test: str | None, show_log: bool, show_all: bool, as_json: bool) -> None:
    """Show what the last run fixed and broke.

    With TEST, part of a failing test's name, show just that test's failure from the log.
    """
    if test:
        _show_failure(test, show_all, as_json)
        return
    screen = open_screen()
    with looking() as (db, project):
        last = last_run(db, project)
    if as_json:
        log = {"log": last and log_lines(last.run)} if show_log else {}
        echo_json(last_fields(last, last and changes_since(last.run)) | log)
    elif last is None:
        raise ClawdError(_NO_RUN)
    elif show_log:
        echo_exactly("\n".join(log_lines(last.run)))
    else:
        limit = None if show_all else _NAMES_SHOWN
        click.echo("\n".join(last_lines(last, changes_since(last.run), screen.look, screen.now, limit, screen.columns)))


def _show_failure(test: str, show_all: bool, as_json: bool) -> None:
    with looking() as (db, project):
        run, cases = last_failures_of(db, project, test)
        last = last_run(db, run.project)
    shown = cases if show_all else cases[:_CASES_SHOWN]
    lines = failure_lines(run, shown)
    if as_json:
        names = [case.name for case in cases]
        cause = {key: failure_fields(cases)[0][key] for key in ("message", "file", "line")}
        echo_json({"test": names[0], "cases": names, **cause, "finished_at": run.finished_at, "log": lines})
        return
    if last and last.run.id != run.id:
        click.echo("clawd: this is from an earlier run; the test did not fail in the last one", err=True)
    echo_exactly("\n".join(with_colours(lines, read_log(run.log) or b"") if open_screen().look.colour else lines))
    if left_out := len(cases) - len(shown):
        click.echo(f"clawd: {plural(left_out, 'more case')} of this test failed; --all shows every one", err=True)

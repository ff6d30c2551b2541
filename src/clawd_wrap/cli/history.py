import click

from clawd_wrap.agents.referee import turns
from clawd_wrap.agents.referee.turn_lines import dated_line, turn_fields
from clawd_wrap.cli.completion import complete_recent_test
from clawd_wrap.cli.screen import Screen, echo_json, json_option, looking, open_screen
from clawd_wrap.diagnose.known_tests import current_suites, story_named
from clawd_wrap.game.pet import DAY
from clawd_wrap.ledger import views
from clawd_wrap.ledger.history import Fight, Filters, Story, fights_of
from clawd_wrap.ledger.last import run_fields
from clawd_wrap.store import runs
from clawd_wrap.store.pruning import RUNS_KEPT
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.worktree.position import location_of

_FIGHTS_SHOWN = 5


@click.command("history")
@click.argument("test", required=False, shell_complete=complete_recent_test)
@click.option(
    "--limit", "-n", metavar="N", type=click.IntRange(1, RUNS_KEPT), default=20, show_default=True, help="Runs to show."
)
@click.option("--boss", metavar="NAME", help="Only this runner.")
@click.option("--verdict", type=click.Choice(["failed", "passed", "crashed", "empty"]), help="Only runs that ended so.")
@click.option("--days", metavar="N", type=click.FloatRange(0), help="Only the last so many days.")
@click.option("--fights", "only_fights", is_flag=True, help="Only the fights.")
@click.option("--turns", "only_turns", is_flag=True, help="Coding agents' turns instead, one line each.")
@json_option
def history_command(
    test: str | None,
    limit: int,
    boss: str | None,
    verdict: str | None,
    days: float | None,
    only_fights: bool,
    only_turns: bool,
    as_json: bool,
) -> None:
    """List past runs and fights.

    With TEST, part of a test's name, tell its story across renames and branches.
    """
    screen = open_screen()
    filters = Filters(boss, since=screen.now - days * DAY if days is not None else 0)
    if only_turns:
        if test or boss or verdict or only_fights:
            raise click.UsageError("--turns goes only with --limit, --days and --json")
        _list_turns(filters.since, limit, screen, as_json)
    elif test:
        with looking() as (db, project):
            current = current_suites(db, project)
        _tell(story_named(test, _runs(filters), current), screen, as_json)
    else:
        found = _runs(filters)
        shown, fights = list(Filters(verdict=verdict).keep(found))[:limit], fights_of(found)[:limit]
        _list_runs(shown, fights, screen, as_json, only_fights=only_fights)


def _runs(filters: Filters) -> list[RunRecord]:
    with looking() as (db, project):
        return list(filters.keep(runs.in_repository(db, location_of(project).repository, RUNS_KEPT)))


def _list_runs(
    shown: list[RunRecord], fights: list[Fight], screen: Screen, as_json: bool, *, only_fights: bool
) -> None:
    if as_json:
        echo_json({"runs": list(map(run_fields, shown)), "fights": [fight.fields() for fight in fights]})
        return
    run_lines = views.run_lines(shown, screen.look, screen.columns) if shown and not only_fights else []
    fight_lines = views.fight_lines(fights if only_fights else fights[:_FIGHTS_SHOWN], screen.look, screen.columns)
    heading = ["", screen.look.paint("Fights", bold=True)] if run_lines and fight_lines else []
    click.echo("\n".join([*run_lines, *heading, *fight_lines]) or "Nothing is recorded for this project that matches.")


def _tell(story: Story, screen: Screen, as_json: bool) -> None:
    if as_json:
        changes = [
            {"at": run.finished_at, "what": what, "command": run.command, "branch": run.branch, "commit": run.commit}
            for run, what in story.turns
        ]
        echo_json({"test": story.name, "failing_since": story.failing_since, "flaky": story.flaky, "changes": changes})
    else:
        click.echo("\n".join(views.story_lines(story, screen.look, screen.now)))


def _list_turns(since: float, limit: int, screen: Screen, as_json: bool) -> None:
    with looking() as (db, project):
        found = turns.in_project(db, project)
    shown = [turn for turn in found if turn.ended_at and turn.started_at >= since][:limit]
    if as_json:
        echo_json({"turns": list(map(turn_fields, shown))})
    else:
        lines = [dated_line(turn, screen.look) for turn in reversed(shown)]
        click.echo("\n".join(lines) or "No agent's turn is recorded for this project.")

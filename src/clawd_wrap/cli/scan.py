"""Reading saved logs and reports."""

import functools
import json
import os
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

import click

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.secrets import mask_command
from clawd_wrap.cli.screen import Screen, json_option, open_screen, warn_of
from clawd_wrap.ledger.logs import RunLog
from clawd_wrap.ledger.recording import enter
from clawd_wrap.ledger.scanning import SavedFiles, prepare_scan
from clawd_wrap.logs.log import Log
from clawd_wrap.logs.runs import LoggedRun, command_line_of
from clawd_wrap.logs.summary import as_json, total, with_reports_summed
from clawd_wrap.pet.display import after_run
from clawd_wrap.render.look import Look
from clawd_wrap.render.scan import progress_line, run_lines, total_line
from clawd_wrap.store import writing
from clawd_wrap.store.masking import without_values

_PATIENCE = 0.3
_PAUSE = 0.1


class _Line:
    def __init__(self, size: int | None, look: Look) -> None:
        self._size, self._look = size, look
        self._done = self._drawn = 0
        self._due = time.monotonic() + _PATIENCE

    def advance(self, count: int) -> None:
        self._done += count
        if time.monotonic() >= self._due and sys.stderr.isatty():
            line = self._look.cut(progress_line(self._done, self._size, self._look), shutil.get_terminal_size()[0] - 1)
            click.echo(f"\r{line}", nl=False, err=True)
            self._drawn, self._due = self._look.width(line), time.monotonic() + _PAUSE

    def erase(self) -> None:
        if self._drawn:
            click.echo(f"\r{' ' * self._drawn}\r", nl=False, err=True)


@contextmanager
def progress(file: IO[bytes], look: Look) -> Iterator[Callable[[int], None]]:
    """Yields the function to tell how many more bytes of `file` were read."""
    status = os.fstat(file.fileno())
    line = _Line(status.st_size if stat.S_ISREG(status.st_mode) else None, look)
    try:
        yield line.advance
    finally:
        line.erase()


_NAMES_ON_A_TERMINAL = 50
_REPORTS_ON_A_TERMINAL = 10


@click.command("scan")
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(allow_dash=True, readable=False))
@click.option("--command", "line", metavar="LINE", default="", help="The command line, where the log shows none.")
@click.option("--exit-code", type=int, metavar="N", help="Its exit status.")
@json_option
@click.option("--dry-run", is_flag=True, help="Leave the ledger alone.")
def scan_command(files: tuple[str, ...], line: str, exit_code: int | None, as_json: bool, dry_run: bool) -> None:
    """Read the test runs in a saved log or a test report.

    FILE is a terminal or CI log, or a report: JUnit, TRX, NUnit, xUnit.net, CTRF, or the JSON of Jest, Vitest, Mocha,
    RSpec or Dart. It may be plain, gzip or zip. With none, or -, standard input is read.
    Several files are read as the jobs of one build.
    """
    if not files and (sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError("name a log, or pipe one in")
    screen = open_screen()
    saved, text = SavedFiles(), RunLog(screen.settings)
    log = Log(line, exit_code, raw=saved.feed, keep=text.feed)
    for path in files or ["-"]:
        saved.close_file(_read(log, path, path if len(files) > 1 else "", screen))
    runs = _without_secrets(log.finish(), text)
    unread = [f"cannot read {name or next(iter(files), 'standard input')}: {why}" for name, why in log.unread.items()]
    if unread and not runs:
        raise ClawdError(unread[0])
    warn_of(f"{problem}; so nothing here counts as a pass" for problem in unread)
    shown = _as_shown(runs)
    click.echo(_json(shown, line, exit_code, list(log.unread)) if as_json else "\n".join(_view(shown, screen)))
    if runs and not dry_run:
        news = _record(runs, saved, text, screen)
        if not as_json:
            click.echo("\n".join(["", *news]))


def _read(log: Log, path: str, job: str, screen: Screen) -> float:
    """Returns when the file was written."""
    try:
        with click.open_file(path, "rb") as file, progress(file, screen.look) as advance:
            log.read(file, job, advance)
            status = os.fstat(file.fileno())
            return status.st_mtime if stat.S_ISREG(status.st_mode) else time.time()
    except IsADirectoryError as error:
        pattern = os.path.join(path, "*")
        raise ClawdError(f"cannot read {path}: it is a folder; name its files, as in {pattern}") from error
    except (ClawdError, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise ClawdError(f"cannot read {'standard input' if path == '-' else path}: {reason or error}") from error


def _without_secrets(runs: list[LoggedRun], text: RunLog) -> list[LoggedRun]:
    """A secret that one command is given may show in the output of another."""
    values = text.learn_secrets(run.call.line for run in runs)
    return [run._replace(outcome=without_values(run.outcome, values)) for run in runs]


def _as_shown(runs: list[LoggedRun]) -> list[LoggedRun]:
    masked = functools.cache(mask_command)
    return [run._replace(call=run.call._replace(line=masked(run.call.line))) for run in runs]


def _json(runs: list[LoggedRun], line: str, exit_code: int | None, unread: list[str]) -> str:
    partial = any(invocation.partial for invocation in command_line_of(line).invocations)
    return json.dumps(as_json(runs, partial=partial, exit_code=exit_code) | ({"unread": unread} if unread else {}))


def _view(runs: list[LoggedRun], screen: Screen) -> list[str]:
    limit = _NAMES_ON_A_TERMINAL if sys.stdout.isatty() else sys.maxsize
    if sys.stdout.isatty() and sum(run.report for run in runs) > _REPORTS_ON_A_TERMINAL:
        runs = with_reports_summed(runs)
    lines = [
        line for run in runs for line in run_lines(run.outcome, (run.job, run.call.line), screen.look, limit=limit)
    ]
    if len(runs) > 1:
        lines += ["", total_line(total(runs), len(runs), screen.look)]
    return lines or ["No test run in this log."]


def _record(runs: list[LoggedRun], saved: SavedFiles, text: RunLog, screen: Screen) -> list[str]:
    now, key = time.time(), saved.digest.key
    entries = prepare_scan(
        runs, cwd=os.getcwd(), now=now, key=key, log=text.save(), written_at=min(saved.written_at, now)
    )
    with writing() as db:
        records = enter(db, entries)
    if not records:
        return [screen.look.paint("This log was counted before; the ledger is unchanged.", dim=True)]
    return after_run(records, screen.settings, screen.look, screen.columns)

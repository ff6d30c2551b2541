"""The entry point of `clawd run`. It starts the child first and imports the rest while the child runs."""

from __future__ import annotations

import os
import time

from clawd_wrap.base.environment import is_disabled
from clawd_wrap.relay.environment import original_environment
from clawd_wrap.relay.program import Program
from clawd_wrap.relay.routes import Route, lacks_terminal, open_routes
from clawd_wrap.relay.signals import exit_like
from clawd_wrap.run.options import Options, parse

TYPE_CHECKING = False  # importing typing would delay the child
if TYPE_CHECKING:
    from typing import NoReturn

    from clawd_wrap.relay.job import Job

MARKER = "CLAWD_RUN"
_HOME_PREFIX = "home:"


def main(arguments: list[str]) -> None:
    """Returns only for help and usage errors, which click words."""
    if options := parse(arguments):
        run(options)


def run(options: Options) -> NoReturn:
    environment = original_environment()
    options.nested = _is_nested()
    if options.report and os.path.isfile(options.report):
        from clawd_wrap.run.report_file import withdraw_report

        withdraw_report(options.report)
    if is_disabled() or (options.nested and options.report is None):
        Program(options.argv, environment).become()
    program = Program(options.argv, {**environment, MARKER.encode(): os.fsencode(_marker_value())})
    started = time.time()
    job, routes = _start(program, options.pty)
    for route in routes:
        os.close(route.inlet)
    exit_like(_attend(job, routes, program, options, started))


def _marker_value() -> str:
    home = os.environ.get("CLAWD_HOME")
    return _HOME_PREFIX + (os.path.normpath(os.path.expanduser(home)) if home else "")


def _is_nested() -> bool:
    """An outer wrapper with another CLAWD_HOME keeps another ledger, so it does not count this run for us."""
    marker = os.environ.get(MARKER, "")
    return marker == _marker_value() if marker.startswith(_HOME_PREFIX) else bool(marker)


def _start(program: Program, pty: bool | None) -> tuple[Job, list[Route]]:
    try:
        if pty and lacks_terminal():
            return _start_in_terminal(program)
        routes = open_routes(pty)
        child = program.start({descriptor: route.inlet for route in routes for descriptor in route.descriptors})
    except Exception as error:
        _warn(f"cannot watch this run: {error}", error)
        program.become()

    from clawd_wrap.relay.job import Job

    return Job(child), routes


def _start_in_terminal(program: Program) -> tuple[Job, list[Route]]:
    from clawd_wrap.relay.whole_terminal import TerminalJob

    routes = open_routes(pty=False)
    return TerminalJob(program, routes), routes


def _attend(job: Job, routes: list[Route], program: Program, options: Options, started: float) -> int:
    from clawd_wrap.run.reader_process import start_reader_process

    reader = start_reader_process(options, started, unwanted=[route.source for route in routes])

    from clawd_wrap.relay.session import Session
    from clawd_wrap.run.backlog import Backlog

    backlog = Backlog(reader.pipe, hurried=lambda: session.hurried)
    session: Session = Session(job, routes, backlog.feed, program.signals.ignored)
    status = session.run()
    if backlog.failed or session.unwatched:
        reader.close()
        trouble = "no thread could be started"
    else:
        backlog.finish(128 - status if status < 0 else status, session.interrupted, session.fresh_line)
        session.wait_for(reader.has_ended)
        trouble = reader.close()
    if trouble:
        _warn(f"this run was not recorded: {trouble}")
    for error in session.write_errors:
        _warn(f"cannot write the command's output: {error.strerror}", error)
    return status


def _warn(message: str, error: Exception | None = None) -> None:
    from clawd_wrap.base import faults

    faults.warn(message, error)

"""What the wrapper adds after a run. Off a terminal and outside CI, that is not one byte."""

import os
from contextlib import suppress

from clawd_wrap.base.environment import in_ci
from clawd_wrap.pet.display import after_run, news_of
from clawd_wrap.render.look import look_for
from clawd_wrap.settings import Settings
from clawd_wrap.store import StoreError
from clawd_wrap.store.runs import RunRecord

STDOUT, STDERR = 1, 2


def print_summary(records: list[RunRecord], settings: Settings, *, fresh_line: bool, exit_code: int) -> None:
    if not records:
        return
    if in_ci():
        from clawd_wrap.run.ci import report_to_ci

        report_to_ci(records, settings, fresh_line=fresh_line, exit_code=exit_code)
    # With stdout in a pipe, rows on stderr would land in the middle of what the next command prints.
    elif os.isatty(STDOUT) and os.isatty(STDERR):
        _show_rows(records, settings, fresh_line)


def _show_rows(records: list[RunRecord], settings: Settings, fresh_line: bool) -> None:
    with suppress(OSError):  # the terminal may have hung up
        columns = os.get_terminal_size(STDERR).columns or 80
        lines = _after_run(records, settings, columns)
        os.write(STDERR, (("" if fresh_line else "\n") + "\n".join(lines) + "\n").encode(errors="replace"))


def _after_run(records: list[RunRecord], settings: Settings, columns: int) -> list[str]:
    look = look_for(settings, terminal=True)
    try:
        return after_run(records, settings, look, columns)
    except StoreError:  # already reported, when the run could not be recorded
        return [news_of(run, look, creature=False) for run in records]

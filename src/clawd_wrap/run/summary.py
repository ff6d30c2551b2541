"""What the wrapper adds after a run. Under an agent, or off a terminal and outside CI, that is not one byte."""

import os
from contextlib import suppress

from clawd_wrap.base.environment import in_ci, under_another_agent, under_claude
from clawd_wrap.pet.display import after_run, news_of
from clawd_wrap.render.look import Look, look_for
from clawd_wrap.settings import Settings
from clawd_wrap.store import StoreError
from clawd_wrap.store.runs import RunRecord

STDOUT, STDERR = 1, 2

_ROWS_FOR_A_SCENE = 16
"""In a lower terminal, a scene would push the runner's own summary off the screen."""


def print_summary(records: list[RunRecord], settings: Settings, *, fresh_line: bool, exit_code: int) -> None:
    if not records or under_another_agent():
        return
    if in_ci():
        from clawd_wrap.run.ci import report_to_ci

        report_to_ci(records, settings, fresh_line=fresh_line, exit_code=exit_code)
    # With stdout in a pipe, rows on stderr would land in the middle of what the next command prints.
    elif os.isatty(STDOUT) and os.isatty(STDERR):
        _show_rows(records, settings, fresh_line)


def _show_rows(records: list[RunRecord], settings: Settings, fresh_line: bool) -> None:
    with suppress(OSError):  # the terminal may have hung up
        columns, height = os.get_terminal_size(STDERR)
        lines = summary_lines(records, settings, look_for(settings, terminal=True), columns or 80, height or 24)
        os.write(STDERR, (("" if fresh_line else "\n") + "\n".join(lines) + "\n").encode(errors="replace"))


def summary_lines(records: list[RunRecord], settings: Settings, look: Look, columns: int, height: int) -> list[str]:
    try:
        lines = after_run(records, settings, look, columns)
    except StoreError:  # already reported, when the run could not be recorded
        return [news_of(run, look, creature=False, columns=columns) for run in records]
    moments = list(filter(_is_a_moment, records))
    if not moments or height < _ROWS_FOR_A_SCENE or under_claude():
        return lines
    from clawd_wrap.run.scenes import scene_after  # an ordinary round loads no art

    return scene_after(moments, settings, look, columns) + lines


def _is_a_moment(run: RunRecord) -> bool:
    """A fight begins or ends. A suite that stops loading is a new boss only if none is out."""
    result = run.result
    begins = result.event == "appeared" or (result.event == "unloaded" and result.fight is None)
    ends = result.event == "ko" or (result.event == "fled" and bool(result.rewritten))
    return (begins or ends) and not run.interrupted

"""What a command that was started from the view prints, and how it stands."""

import functools
import time

from clawd_wrap.game.scene import frame_number
from clawd_wrap.render.look import GREEN, ORANGE, RED, YELLOW, Look
from clawd_wrap.watch.jobs import Job
from clawd_wrap.watch.pages.text import output_rows, paragraph

_rows = functools.lru_cache(2048)(output_rows)  # the page is drawn again whenever a line is added


def output_lines(job: Job, look: Look, cells: int) -> list[str]:
    lines = paragraph(f"clawd {job.title}", look, cells, bold=True)
    lines += [row for line in job.lines for row in _rows(line, look, cells)]
    if job.status is None:
        return lines
    if job.stopped:
        return [*lines, look.paint("Stopped.", YELLOW)]
    return [*lines, look.paint(f"Ended with status {job.status}.", RED) if job.status else look.paint("Done.", GREEN)]


def progress_line(job: Job, look: Look, now: float, cells: int) -> str:
    turns = look.pick("⠋⠙⠸⠴⠦⠇", "|/-\\")
    start = f"{turns[frame_number(now) % len(turns)]} {time.monotonic() - job.began:.0f}s "
    told = look.safe(("stopping " if job.stopped else "") + job.title[: cells * 4])
    return look.paint(start, ORANGE) + look.clip(told, cells - len(start))

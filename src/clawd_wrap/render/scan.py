"""What a scan found, and how far it has got."""

from collections.abc import Sequence

from clawd_wrap.base.text import shorten
from clawd_wrap.render.failing import failing_lines
from clawd_wrap.render.look import GREEN, RED, YELLOW, Look
from clawd_wrap.render.verdict import WITHOUT_RESULT, counts
from clawd_wrap.sdk.outcome import Outcome

_COLOURS = {"failed": RED, "passed": GREEN}
_BAR_CELLS = 20


def run_lines(outcome: Outcome, whereabouts: Sequence[str], look: Look, *, limit: int) -> list[str]:
    """A heading with the job and the command, then the failing tests."""
    about = [look.paint(look.safe(shorten(text.replace("\n", "; "), 70)), dim=True) for text in whereabouts if text]
    heading = look.dotted([_heading(outcome.boss or "", outcome, look), *about])
    return [heading, *failing_lines(outcome.failing, outcome.failed or 0, look, limit=limit)]


def total_line(outcome: Outcome, runs: int, look: Look) -> str:
    return look.dotted([_heading(f"{runs:,} runs", outcome, look), look.paint("each test counted once", dim=True)])


def progress_line(done: int, size: int | None, look: Look) -> str:
    """`size` is None for a pipe."""
    if not size:
        return f"Reading {done / 1e6:,.0f} MB"
    share = min(done / size, 1)
    bar = (look.pick("▰", "#") * int(share * _BAR_CELLS)).ljust(_BAR_CELLS, look.pick("▱", "-"))
    return f"Reading {bar} {share:4.0%} of {size / 1e6:,.0f} MB"


def _heading(title: str, outcome: Outcome, look: Look) -> str:
    verdict = outcome.verdict or ""
    words = counts(outcome)
    if verdict in WITHOUT_RESULT or not (outcome.failed or outcome.passed):
        words.insert(0, WITHOUT_RESULT.get(verdict, verdict))
    elif not outcome.complete:
        words.append("incomplete")
    words[0] = look.paint(words[0], _COLOURS.get(verdict, YELLOW))
    return f"{look.paint(look.safe(title), bold=True)}  {', '.join(words)}"

"""A turn's numbers as one line, and as JSON."""

import time
from typing import Any

from clawd_wrap.agents.referee.turns import Numbers, Turn
from clawd_wrap.base.text import plural
from clawd_wrap.render.formatting import duration
from clawd_wrap.render.look import GREEN, RED, YELLOW, Look

_RUNS_SHOWN = 8
_COLOURS = {"failed": RED, "passed": GREEN}


def dated_line(turn: Turn, look: Look) -> str:
    moment = time.strftime("%Y-%m-%d %H:%M", time.localtime(turn.started_at))
    return f"{look.paint(f'{moment}  {look.safe(turn.session[:8])}', dim=True)}  {turn_line(turn, look)}"


def turn_line(turn: Turn, look: Look) -> str:
    """What is unknown, and what did not happen, is left out."""
    numbers = turn.numbers
    failures = f" ({numbers.tool_failures:,} failed)" if numbers.tool_failures else ""
    parts = (
        duration(_seconds(turn)),
        plural(numbers.requests, "request") if numbers.requests else "",
        plural(numbers.tool_calls, "tool call") + failures if numbers.tool_calls else "",
        f"{plural(numbers.files_changed, 'file')} changed" if numbers.files_changed else "",
        _runs(numbers, look),
        plural(len(turn.commits), "commit") if turn.commits else "",
        f"{_short(numbers.tokens)} tokens, {numbers.cache_share:.0%} cached" if numbers.cache_share is not None else "",
        "" if turn.cost is None else _dollars(turn.cost),
        _context(numbers),
        look.paint(f"referee: {', '.join(turn.findings)}", YELLOW) if turn.findings else "",
        "interrupted" if turn.interrupted else "",
        "" if numbers.complete else "transcript not read whole",
    )
    return look.pick(" · ", " | ").join(filter(None, parts))


def turn_fields(turn: Turn) -> dict[str, Any]:
    numbers = turn.numbers
    return {
        **{key: getattr(turn, key) for key in ("session", "number", "started_at", "interrupted")},
        "duration": _seconds(turn),
        **numbers._asdict(),
        "runs": [dict(zip(("boss", "verdict", "failed", "passed"), run, strict=True)) for run in numbers.runs],
        "context_window": numbers.context_window or None,
        "commits": len(turn.commits),
        "tokens": numbers.tokens,
        "cache_share": numbers.cache_share,
        "cost_usd": turn.cost and round(turn.cost, 6),
        "referee": list(turn.findings),
    }


def _seconds(turn: Turn) -> float | None:
    return None if turn.ended_at is None else max(turn.ended_at - turn.started_at, 0)


def _runs(numbers: Numbers, look: Look) -> str:
    earlier = len(numbers.runs) - _RUNS_SHOWN
    words, last_boss = [plural(earlier, "run")] if earlier > 0 else [], ""
    for boss, verdict, failed, passed in numbers.runs[-_RUNS_SHOWN:]:
        count = {"failed": failed, "passed": passed}.get(verdict)
        told = look.paint(f"{count:,} {verdict}" if count else verdict, _COLOURS.get(verdict, YELLOW))
        words.append(told if boss == last_boss else f"{look.safe(boss)} {told}")
        last_boss = boss
    return look.pick(" → ", " -> ").join(words)


def _dollars(cost: float) -> str:
    return f"${cost:.2f}" if cost >= 0.005 else "<$0.01"


def _context(numbers: Numbers) -> str:
    share = f" ({numbers.context / numbers.context_window:.0%})" if numbers.context_window else ""
    return f"context {_short(numbers.context)}{share}" if numbers.context else ""


def _short(count: int) -> str:
    if count < 1000:
        return str(count)
    return f"{count / 1000:.1f}k" if count < 999_950 else f"{count / 1e6:.1f}M"

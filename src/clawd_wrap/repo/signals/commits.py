"""How recent and how frequent commits are."""

from clawd_wrap.game.vitals import STARVES_AFTER
from clawd_wrap.worktree import git

_ENOUGH = 1000


def rhythm(tree: str, now: float) -> tuple[int | None, int | None]:
    """The seconds since the latest commit, and the number of commits this week."""
    lines = git.history(tree, "--format=%ct", f"--max-count={_ENOUGH}") or ()
    ages = [max(int(now) - int(line), 0) for line in lines if line.isdecimal()]
    if not ages:
        return None, None
    this_week = sum(age < STARVES_AFTER for age in ages)
    cut_short = this_week == len(ages) and git.answer(tree, "rev-parse", "--is-shallow-repository") == "true"
    return min(ages), None if cut_short else this_week

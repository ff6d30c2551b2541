"""Pays the XP that a repository has earned since its last check-in."""

from typing import NamedTuple

from clawd_wrap.game.pet import DAY, Effect
from clawd_wrap.game.vitals import Earnings, coverage_xp, extend_streak
from clawd_wrap.pet.feeding import feed, new_commits
from clawd_wrap.pet.projects import work_tree
from clawd_wrap.repo.survey import CheckIn
from clawd_wrap.store import Db, documents, reading, run_index, writing
from clawd_wrap.worktree import git

_KIND = "repository"
_TIPS_KEPT = 200
_COMMITS_AT_ONCE = 1000
_GRACE = 7 * DAY


class _Marks(NamedTuple):
    """What has been counted in one project."""

    tips: list[str] | None = None
    """Where its branches were at the first check-in: nothing behind them is paid."""
    met_at: float = 0
    best_coverage: int | None = None
    streak: int = 0
    run_id: int = 0


def pay(visit: CheckIn, now: float) -> Earnings:
    with reading() as db:
        before = _marks(db, visit.project)
    tips, commit_ids = _commits(visit.project, before)
    with writing() as db:
        marks = _marks(db, visit.project)
        if marks.tips is None:
            marks = marks._replace(tips=tips, met_at=now)
        marks, for_coverage = _count_coverage(marks, visit.signals.coverage)
        marks, for_streaks = _count_runs(marks, run_index.decided(db, visit.project, after_id=marks.run_id))
        documents.put(db, _KIND, visit.project, marks._asdict())
        commits = [effect._replace(visit=False) for effect in new_commits(db, commit_ids)]
        earned = Earnings(len(commits), sum(effect.xp for effect in commits), for_coverage, for_streaks)
        if earned.xp:
            feed(db, visit.project, [*commits, Effect(xp=for_coverage + for_streaks, visit=False)], now)
    return earned


def _marks(db: Db, project: str) -> _Marks:
    return _Marks(**documents.get(db, _KIND, project, {}))


def _commits(project: str, marks: _Marks) -> tuple[list[str] | None, list[str]]:
    """The tips to remember, and the user's commits beyond those remembered."""
    if not work_tree(project):
        return None, []
    if marks.tips is None:
        tips = git.history(project, "--remotes", "--no-walk", "--format=%H")
        return tips and tips[:_TIPS_KEPT], []
    return marks.tips, _own_commits(project, marks.tips, marks.met_at - _GRACE)


def _own_commits(tree: str, tips: list[str], since: float) -> list[str]:
    """The date keeps old history unpaid when a rebase gives it new ids, or a deeper fetch brings it in."""
    if not (email := git.answer(tree, "config", "user.email")):
        return []
    mine = ("--fixed-strings", "--regexp-ignore-case", "--no-mailmap", f"--author=<{email}>")
    known = "".join(f"^{tip}\n" for tip in tips)
    lines = git.history(tree, *mine, "--format=%H %at", f"--max-count={_COMMITS_AT_ONCE}", "--stdin", stdin=known)
    dated = (line.partition(" ") for line in lines or ())
    return [commit for commit, _, date in dated if date.isdecimal() and int(date) >= since]


def _count_coverage(marks: _Marks, percent: float | None) -> tuple[_Marks, int]:
    if percent is None:
        return marks, 0
    best = max(marks.best_coverage or 0, int(percent))
    return marks._replace(best_coverage=best), coverage_xp(marks.best_coverage, percent)


def _count_runs(marks: _Marks, greens: dict[int, bool]) -> tuple[_Marks, int]:
    streak, xp = extend_streak(marks.streak, greens.values())
    return marks._replace(streak=streak, run_id=max(greens, default=marks.run_id)), xp

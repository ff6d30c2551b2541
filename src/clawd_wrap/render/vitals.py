"""A repository's check-in, for a terminal and as Markdown. It states facts and gives no advice."""

from itertools import zip_longest
from typing import NamedTuple

from clawd_wrap.base.text import plural
from clawd_wrap.game.scene import Scene
from clawd_wrap.game.vitals import CONTENT, DIRE, Earnings, Signals, Vitals
from clawd_wrap.render import markdown
from clawd_wrap.render.cells import Cell, Span, bar, draw, width_of
from clawd_wrap.render.creature import Creature
from clawd_wrap.render.formatting import ago
from clawd_wrap.render.look import BLUE, GREEN, RED, YELLOW, Look
from clawd_wrap.render.sprites import Expression, painted, sprite, sprite_width

_MOOD_COLOURS = {"thriving": GREEN, "content": GREEN, "sick": RED, "critical": RED}
_UNREAD = "unreadable to git"
_CELLS_BESIDE_A_PET = 52


class Report(NamedTuple):
    repository: str
    vitals: Vitals
    mood: str
    signals: Signals
    earned: Earnings
    scene: Scene
    creature: Creature
    refused: bool = False
    problems: tuple[str, ...] = ()

    @property
    def known_mood(self) -> str | None:
        """Without git, only an ailment can be told."""
        return None if self.refused and self.mood == "content" else self.mood


def terminal_view(report: Report, look: Look, now: float, columns: int) -> list[str]:
    creature, width = report.creature, sprite_width(report.creature)
    if report.scene.hidden or columns < width + _CELLS_BESIDE_A_PET:
        return _panel(report, look, columns)
    panel = _panel(report, look, columns - width - 1)
    art = painted(_wearing(creature, report.mood, now, look), creature, now, look)
    art = [""] * ((len(panel) - len(art) + 1) // 2) + art
    return [f"{left or ' ' * width} {right}".rstrip() for left, right in zip_longest(art, panel, fillvalue="")]


def markdown_report(report: Report) -> str:
    rows = [(name, "-" if value is None else str(value), facts) for name, value, facts in _readings(report)]
    parts = [f"### {markdown.literal(report.repository)} is {report.known_mood or _UNREAD}"]
    parts += map(markdown.literal, report.problems)
    if not report.scene.hidden:
        pet = report.scene.pet
        parts.append(markdown.block(_wearing(report.creature, report.mood, 0, Look(ascii=True))))
        parts.append(f"{markdown.code(pet.name)} is at level {pet.level}. {_pay(report.earned)}".rstrip())
    return "\n\n".join([*parts, markdown.table(("Vital", "Of 100", "From"), rows)]) + "\n"


def gauge(name: str, value: int | None, look: Look) -> Cell:
    figure = Span(f" {'-' if value is None else value:>3}  ", bold=value is not None)
    return [Span(f"{name:<8}"), *bar(value or 0, 100, vital_colour(value), look), figure]


def vital_colour(value: int | None) -> int:
    return RED if value is None or value < DIRE else YELLOW if value < CONTENT else GREEN


def mood_colour(mood: str) -> int:
    return _MOOD_COLOURS.get(mood, YELLOW)


def _panel(report: Report, look: Look, cells: int) -> list[str]:
    lines = [_title(report, look), *(_vital_line(*reading, look, cells) for reading in _readings(report))]
    if not report.scene.hidden:
        lines.append(_pet_line(report, look))
    return [draw(line, look, cells) for line in lines]


def _wearing(creature: Creature, mood: str, now: float, look: Look) -> list[str]:
    return sprite(creature, Expression("repository", mood), now, look)


def _title(report: Report, look: Look) -> Cell:
    word = report.known_mood or _UNREAD
    mood = Span(word, mood_colour(word), bold=True)
    return [Span(look.cut(look.safe(report.repository), 32), bold=True), Span(" is "), mood]


def _vital_line(name: str, value: int | None, facts: str, look: Look, cells: int) -> Cell:
    start = gauge(name, value, look)
    return [*start, Span(look.clip(facts, cells - width_of(start, look)), dim=True)]


def _pet_line(report: Report, look: Look) -> Cell:
    who = Span(f"{look.cut(look.safe(report.scene.pet.name), 24)}, level {report.scene.pet.level}", dim=True)
    return [who, Span(f"  {_pay(report.earned)}", BLUE, bold=True)]


def _pay(earned: Earnings) -> str:
    causes = {
        plural(earned.commits, "commit"): earned.commit_xp,
        "best coverage": earned.coverage_xp,
        "green streak": earned.streak_xp,
    }
    return f"+{earned.xp:,} XP: " + ", ".join(cause for cause, xp in causes.items() if xp) if earned.xp else ""


def _readings(report: Report) -> list[tuple[str, int | None, str]]:
    from_git = [["unknown"] if report.refused else tell(report.signals) for tell in (_hunger, _hygiene, _social)]
    facts = (", ".join(filter(None, told)) for told in (_health(report.signals), *from_git))
    return list(zip(Vitals._fields, report.vitals, facts, strict=True))


def _health(signals: Signals) -> list[str]:
    facts = [
        "tests do not load" if signals.unloaded else "tests pass" if signals.failing == 0 else "",
        f"{signals.failing:,} failing" if signals.failing else "",
        "" if signals.coverage is None else f"{int(signals.coverage)}% covered",
        {None: "", True: "workflows pass", False: "a workflow fails"}[signals.actions_green],
        f"{signals.recent_green}/{signals.recent_runs} runs green" if signals.recent_runs else "",
    ]
    return facts if any(facts) else ["no test run or coverage yet"]


def _hunger(signals: Signals) -> list[str]:
    if signals.quiet_seconds is None:
        return ["no commit to read"]
    this_week = f"{signals.commits_this_week:,} this week" if signals.commits_this_week else ""
    return [f"last commit {ago(signals.quiet_seconds)}", this_week]


def _hygiene(signals: Signals) -> list[str]:
    if signals.markers is None or not signals.files:
        return ["no tracked file to read"]
    return [f"{plural(signals.markers, 'marker')} in {plural(signals.files, 'file')}"]


def _social(signals: Signals) -> list[str]:
    stale, unpushed = signals.stale_branches, signals.unpushed
    if stale is None and unpushed is None:
        return ["no branch to read"]
    return [
        "" if stale is None else f"{stale or 'no'} stale branch{'es' if stale > 1 else ''}",
        "no remote branch" if unpushed is None else plural(unpushed, "unpushed commit") if unpushed else "all pushed",
    ]

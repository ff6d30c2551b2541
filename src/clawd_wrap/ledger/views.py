"""The last run and the history, for a person."""

import time

from clawd_wrap.base.text import plural, shorten
from clawd_wrap.compare.result import Result, Tests
from clawd_wrap.compare.suite import Suite
from clawd_wrap.ledger.history import Fight, Story
from clawd_wrap.ledger.last import Last
from clawd_wrap.ledger.snapshots import Changes
from clawd_wrap.ledger.status import failure_fields, unloaded_fields
from clawd_wrap.render.failing import more_line, row_lines, unloaded_lines
from clawd_wrap.render.formatting import ago, duration, sparkline, thinned
from clawd_wrap.render.look import GREEN, RED, YELLOW, Look
from clawd_wrap.render.news import ASIDE, CUT_SHORT, GATED, holds_back
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.store.runs import RunRecord

_VERDICT_COLOURS = {"failed": RED, "passed": GREEN}
_IN_A_SENTENCE = {"no load": "did not load", "gated": "failed a gate"}
_ENDINGS = {"ko": ("K.O.", GREEN), "fled": ("fled", YELLOW), "open": ("not beaten", RED)}
_TURN_COLOURS = {"fixed": GREEN, "flaky": YELLOW}
_SPARKS = 40
_DIFFS_SHOWN = 5
_BRANCH_CELLS = 24
_COLUMNS_FOR_A_YEAR = 56
_VERDICT_CELLS = 7


def last_lines(
    last: Last, changes: Changes | None, look: Look, now: float, limit: int | None, columns: int
) -> list[str]:
    """With a `limit`, each section has that many rows, and the cases of a test share one."""
    run, result = last.run, last.run.result
    boss = look.paint(look.safe(run.boss), bold=True)
    where = f" on {look.safe(_place(run))}" if _place(run) else ""
    lines = [
        f"{boss} {_verdict(run, look)} {ago(now - run.finished_at)}{where}: {_counts(run)}",
        look.paint(
            look.safe(f"$ {shorten(run.command, 200) or '(a saved log)'}  ({duration(run.duration)})"), dim=True
        ),
    ]
    if last.suite.unloaded:
        lines += ["", *unloaded_lines(unloaded_fields(last.suite), look, limit=limit)]
    known = Tests(tuple(last.suite.failing), last.suite.hp)
    sections = [
        ("Fixed", result.fixed, GREEN),
        ("Rewritten (they pass, but the tests changed)", result.rewritten, YELLOW),
        ("Broke", result.broke, RED),
        ("New", result.new, RED),
        ("Failing" if result.revealed.total == result.hp else "Revealed", result.revealed, RED),
        ("Still failing", known if result.event == "nothing" else result.still, RED),
        ("Not confirmed (this run may have left them out)", result.unconfirmed, YELLOW),
        ("Vanished (deleted, skipped or left out)", result.vanished, YELLOW),
        ("Renamed", Tests(tuple(f"{old} → {new}" for old, new in result.renamed), len(result.renamed)), None),
        ("Flaky", Tests(tuple(sorted(last.suite.flaky)), len(last.suite.flaky)), YELLOW),
    ]
    reasons = _reasons(result, look)
    for title, tests, colour in sections:
        if tests:
            lines += ["", look.paint(f"{title}: {tests.total:,}", colour, bold=True)]
            lines += _section(tests, last.suite, reasons, look, limit, columns)
    return [*lines, "", *_caveats(run), _changes(changes, look)]


def run_lines(runs: list[RunRecord], look: Look, columns: int) -> list[str]:
    """`runs` come newest first, and are shown oldest first, so that the newest is by the prompt."""
    counts = max(len(_counts(run)) for run in runs)
    bosses = max(len(run.boss) for run in runs)
    places = max(look.width(look.safe(_place(run))) for run in runs)
    lines = []
    for run in reversed(runs):
        start = f"{_moment_in(run.finished_at, columns)}  {look.safe(run.boss):{bosses}}  "
        room = columns - len(start) - _VERDICT_CELLS
        figures = f"  {_counts(run):{counts}}  {duration(run.duration):>6}  "
        if places and len(figures) + places <= room:
            figures += look.pad(look.safe(_place(run)), places) + "  "
        if len(_counts(run)) + 2 > room:
            lines += [(start + _verdict(run, look, _VERDICT_CELLS)).rstrip(), f"  {_counts(run)}"]
            continue
        if len(figures.rstrip()) > room:
            rest = f"  {_counts(run)}"
        else:
            rest = figures + look.paint(
                look.clip(look.safe(run.command[: columns * 4]), room - look.width(figures)), dim=True
            )
        lines.append((start + _verdict(run, look, _VERDICT_CELLS) + rest).rstrip())
    failures = [run.outcome.failed or 0 for run in reversed(runs) if run.result.event not in ("nothing", "unloaded")]
    return [*lines, "", f"Failures  {look.paint(sparkline(failures[-_SPARKS:], look), RED)}"] if failures else lines


def fight_lines(fights: list[Fight], look: Look, columns: int) -> list[str]:
    lines = []
    for fight in reversed(fights):
        first, (ending, colour) = fight.rounds[0], _ENDINGS[fight.ending]
        start = f"{_moment_in(first.finished_at, columns)}  {look.safe(first.boss)}  "
        facts = [f"peak {max(fight.hp):,} HP", plural(len(fight.rounds), "round"), duration(fight.duration)]
        stories = ["".join(f"{fact}, " for fact in facts[:kept]) for kept in (3, 2, 1)]
        story = next((each for each in stories if len(start + each + ending) <= columns), stories[-1])
        room = min(columns - len(start + story + ending) - 2, _SPARKS)
        sparks = f"{look.paint(sparkline(thinned(fight.hp, room), look), RED)}  " if room > 1 else ""
        lines.append(start + sparks + story + look.paint(ending, colour))
    return lines


def story_lines(story: Story, look: Look, now: float) -> list[str]:
    lines = [look.paint(look.safe(story.name), bold=True)]
    for run, what in story.turns:
        command = f"{look.safe(_place(run))}  ".lstrip() + look.paint(look.safe(shorten(run.command, 80)), dim=True)
        lines.append(
            f"  {_moment(run.finished_at)}  {look.paint(f'{what:13}', _TURN_COLOURS.get(what, RED))}  {command}"
        )
    since = story.failing_since
    lines += [look.paint("It is flaky: it has both passed and failed on the same code.", YELLOW)] if story.flaky else []
    return [*lines, "Not failing now." if since is None else f"Failing since {_moment(since)} ({ago(now - since)})."]


def _caveats(run: RunRecord) -> list[str]:
    if run.result.aside:
        return [f"This run changed nothing: {ASIDE[run.result.aside]}."]
    if run.is_gated:
        return [f"{GATED.capitalize()}."]
    if run.outcome.verdict == "crashed" and run.log and not (run.interrupted or run.outcome.unloaded):
        return ["It ended without a result; `clawd last --log` shows why."]
    if run.result.rewritten and not holds_back(run.outcome, run.result):
        return ["`clawd verify` runs the rewritten tests as they were."]
    return [f"{CUT_SHORT.capitalize()}."] if holds_back(run.outcome, run.result) else []


def _reasons(result: Result, look: Look) -> dict[str, list[str]]:
    """For each test that was rewritten or vanished, with the lines that changed for the first few."""
    reasons = {}
    for number, (name, judgement) in enumerate(result.judgements):
        reasons[name] = [look.paint(f"    {look.safe(judgement.reason or f'now {judgement.new_name}')}", dim=True)]
        for line in judgement.lines if number < _DIFFS_SHOWN else ():
            reasons[name].append(
                look.paint(look.safe(f"    {line.sign} {line.text}"), RED if line.sign == "-" else GREEN)
            )
    return reasons


def _place(run: RunRecord) -> str:
    """The branch and the commit, as far as they are known."""
    return "@".join(filter(None, (run.branch and shorten(run.branch, _BRANCH_CELLS), (run.commit or "")[:7])))


def _moment(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at))


def _verdict(run: RunRecord, look: Look, width: int = 0) -> str:
    """Without a column's `width`, it is worded for a sentence."""
    words = f"{run.ending:{width}}" if width else _IN_A_SENTENCE.get(run.ending, run.ending)
    return look.paint(words, _VERDICT_COLOURS.get(run.ending, YELLOW))


def _counts(run: RunRecord) -> str:
    counts = [(getattr(run.outcome, name), name) for name in ("failed", "passed", "skipped")]
    told = ", ".join(f"{count:,} {name}" for count, name in counts if count)
    told = told or ("no failure" if run.outcome.verdict == "passed" else "no count")
    told += f", {run.result.rewritten.total:,} rewritten" if run.result.rewritten else ""
    return told + (" (partial)" if run.partial else "")


def _moment_in(at: float, columns: int) -> str:
    return _moment(at) if columns >= _COLUMNS_FOR_A_YEAR else _moment(at).partition("-")[2]


def _section(
    tests: Tests, suite: Suite, reasons: dict[str, list[str]], look: Look, limit: int | None, columns: int
) -> list[str]:
    failures = [suite.failing[name].failure if name in suite.failing else Failure(name) for name in tests.names]
    rows = failure_fields(failures)[:limit] if limit else [row for each in failures for row in failure_fields([each])]
    lines = [line for row in rows for line in (*row_lines(row, look, columns), *reasons.get(row["cases"][0], ()))]
    return lines + more_line(tests.total - sum(row["count"] for row in rows), look) if rows else []


def _changes(changes: Changes | None, look: Look) -> str:
    if changes is None:
        return "Whether files changed since is unknown."
    files = [*changes.code, *changes.documents]
    if not files:
        return "No file has changed since."
    names = ", ".join(look.safe(shorten(name, 60)) for name in files[:3]) + (", ..." if len(files) > 3 else "")
    return (
        look.paint("Files changed since" if changes.code else "Only documentation changed since", YELLOW) + f": {names}"
    )

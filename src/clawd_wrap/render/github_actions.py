"""A run for GitHub Actions: annotations that pin a cause to its line, and the job's summary."""

from clawd_wrap.base.text import inert, plural, shorten
from clawd_wrap.compare.causes import CauseGroup, group_by_cause
from clawd_wrap.compare.parameters import folded
from clawd_wrap.compare.result import Result, Tests, some_tests
from clawd_wrap.render import verdict
from clawd_wrap.render.cells import bar
from clawd_wrap.render.look import RED, Look
from clawd_wrap.render.markdown import code, literal
from clawd_wrap.sdk.outcome import Outcome

NAMES_SHOWN = 50
_NAME_LENGTH = 300
_CAUSES_SHOWN = 20
_NAMES_OF_A_CAUSE = 10
_NOT_COMPARED = "Whether these tests were rewritten is unknown: there is no snapshot of the code that failed."
_IN_DATA = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_DATA = str.maketrans(_IN_DATA)
_PROPERTY = str.maketrans(_IN_DATA | {":": "%3A", ",": "%2C"})


def annotation(boss: str, cause: CauseGroup, file: str, line: int) -> str:
    """`file` is relative to the workspace."""
    where = f"file={inert(file).translate(_PROPERTY)},line={line},title={boss.translate(_PROPERTY)}"
    first, others = shorten(cause.failures[0].name, _NAME_LENGTH) or "the suite", len(cause.failures) - 1
    text = (f"{first} and {others:,} more" if others else first) + " failed"
    return f"::error {where}::{inert(f'{text}: {cause.message}' if cause.message else text).translate(_DATA)}"


def job_summary(outcome: Outcome, result: Result, *, creature: bool) -> str:
    mark = {"passed": "✅", "failed": "❌"}.get(outcome.verdict or "", "⚠️")
    parts = [
        f"### {mark} {literal(verdict.headline(outcome))}",
        ", ".join(verdict.counts(outcome)),
        _boss(result) if creature else "",
        _listed("Broke since the last run", result.broke),
        _listed("New, and failing", result.new),
        _listed("Does not load", some_tests([name or "the suite" for name in result.unloaded])),
        _listed("Rewritten: they pass, but the tests changed", result.rewritten),
        _listed("Fixed since the last run", result.fixed),
        _NOT_COMPARED if result.fixed and not result.compared else "",
        _listed("Vanished: deleted or skipped", result.vanished),
        _failing(outcome),
        _listed("Flaky", Tests(result.flaky, len(result.flaky))),
    ]
    return "\n" + "\n\n".join(filter(None, parts)) + "\n"


def _boss(result: Result) -> str:
    if not (news := verdict.fight(result)):
        return ""
    health = "".join(span.text for span in bar(result.hp, max(result.max_hp, 1), RED, Look()))
    face = "(╬ ಠ_ಠ)" if result.hp else "(x_x)" if result.event == "ko" else "(._.)"
    return f"`{face}` {health} **{news}**"


def _failing(outcome: Outcome) -> str:
    total, causes = max(outcome.failed or 0, len(outcome.failures)), group_by_cause(outcome.failures)
    if not any(cause.message for cause in causes):
        return _listed("Failing", Tests(tuple(outcome.failing), total))
    shown = causes[:_CAUSES_SHOWN]
    left_out = total - sum(len(cause.failures) for cause in shown)
    parts = [f"#### Failing ({total:,})", *map(_cause, shown)]
    return "\n\n".join([*parts, f"and {left_out:,} more"] if left_out else parts)


def _cause(cause: CauseGroup) -> str:
    size, place = len(cause.failures), cause.place
    where = f" at {code(f'{place.file}:{place.line}')}" if place and place.line else ""
    title = f"**{plural(size, 'test')}**: {code(cause.message) if cause.message else 'no message'}{where}"
    return "\n".join([title, "", *_items(Tests(tuple(cause.names), size), _NAMES_OF_A_CAUSE)])


def _listed(title: str, tests: Tests) -> str:
    return "\n".join([f"#### {title} ({tests.total:,})", "", *_items(tests, NAMES_SHOWN)]).rstrip() if tests else ""


def _items(tests: Tests, limit: int) -> list[str]:
    rows = folded(tests.names)[:limit]
    items = [f"- {code(test)}" + (f" ({len(cases):,} cases)" if len(cases) > 1 else "") for test, cases in rows]
    left_out = tests.total - sum(len(row.cases) for row in rows)
    return [*items, f"- and {left_out:,} more"] if items and left_out else items

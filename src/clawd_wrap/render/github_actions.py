"""A run for GitHub Actions: annotations that pin a failing test to its line, and the job's summary."""

from clawd_wrap.base.text import inert, shorten
from clawd_wrap.compare.result import Result, Tests, some_tests
from clawd_wrap.render import verdict
from clawd_wrap.render.cells import bar
from clawd_wrap.render.look import RED, Look
from clawd_wrap.render.markdown import code, literal
from clawd_wrap.sdk.outcome import Outcome

NAMES_SHOWN = 50
_NAME_LENGTH = 300
_IN_DATA = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_DATA = str.maketrans(_IN_DATA)
_PROPERTY = str.maketrans(_IN_DATA | {":": "%3A", ",": "%2C"})


def annotation(boss: str, test: str, file: str, line: int) -> str:
    """`file` is relative to the workspace."""
    where = f"file={inert(file).translate(_PROPERTY)},line={line},title={boss.translate(_PROPERTY)}"
    return f"::error {where}::{shorten(test, _NAME_LENGTH).translate(_DATA)} failed"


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
        _listed("Vanished: deleted or skipped", result.vanished),
        _listed("Failing", Tests(tuple(outcome.failing), max(outcome.failed or 0, len(outcome.failures)))),
        _listed("Flaky", Tests(result.flaky, len(result.flaky))),
    ]
    return "\n" + "\n\n".join(filter(None, parts)) + "\n"


def _boss(result: Result) -> str:
    if not (news := verdict.fight(result)):
        return ""
    health = "".join(span.text for span in bar(result.hp, max(result.max_hp, 1), RED, Look()))
    face = "(╬ ಠ_ಠ)" if result.hp else "(x_x)" if result.event == "ko" else "(._.)"
    return f"`{face}` {health} **{news}**"


def _listed(title: str, tests: Tests) -> str:
    if not tests:
        return ""
    items = [f"- {code(name)}" for name in tests.names[:NAMES_SHOWN]]
    if items and tests.total > len(items):
        items.append(f"- and {tests.total - len(items):,} more")
    return "\n".join([f"#### {title} ({tests.total:,})", "", *items]).rstrip()

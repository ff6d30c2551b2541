"""The tests that gave both results on one snapshot."""

from typing import Any, NamedTuple

from clawd_wrap.base.text import plural
from clawd_wrap.compare.flakiness import still_flaky
from clawd_wrap.compare.suite import Flaky, Suite
from clawd_wrap.render.formatting import ago
from clawd_wrap.render.look import RED, YELLOW, Look
from clawd_wrap.store.keys import SuiteKey


class FlakyTest(NamedTuple):
    name: str
    boss: str
    record: Flaky
    failing: bool

    def fields(self) -> dict[str, Any]:
        return {"test": self.name, "boss": self.boss, **self.record._asdict(), "failing": self.failing}


def flaky_tests(current: dict[SuiteKey, Suite], now: float) -> list[FlakyTest]:
    """The most unsteady first."""
    found = [
        FlakyTest(name, key.boss, record, name in suite.failing)
        for key, suite in current.items()
        for name, record in still_flaky(suite, now).items()
    ]
    return sorted(found, key=lambda test: (-test.record.flips - test.record.retries, -test.record.last_at))


def flaky_lines(tests: list[FlakyTest], look: Look, now: float) -> list[str]:
    lines = [look.paint(plural(len(tests), "flaky test"), bold=True), ""]
    for name, _, (flips, retries, last_at), failing in tests:
        facts = [
            f"changed its result {plural(flips, 'time')} on the same code" if flips else "",
            f"passed on a retry {plural(retries, 'time')}" if retries else "",
            f"last {ago(now - last_at)}",
        ]
        state = look.paint(" (failing now)", RED) if failing else ""
        lines += [f"{look.paint('~', YELLOW, bold=True)} {look.safe(name)}{state}", f"  {look.dotted(facts)}"]
    return lines

"""A test whose result flips twice on one snapshot is flaky, since one flip may be a database that was started."""

from clawd_wrap.compare.evidence import SuiteRun
from clawd_wrap.compare.result import Result, Tests
from clawd_wrap.compare.suite import Flaky, Suite

_LAPSES_AFTER = 30 * 24 * 3600


def note_flakiness(before: Suite, after: Suite, run: SuiteRun, result: Result) -> tuple[Suite, Result]:
    """A flaky test's turn is luck, so the result calls it flaky and nothing else."""
    snapshot, now = run.seen.snapshot, run.seen.at
    flaky = still_flaky(before, now)
    flips = {name: flipped_on for name, flipped_on in before.flips.items() if snapshot in (flipped_on, None)}
    for name in _flipped(before, after, result, snapshot):
        if name in flips or name in flaky:
            record = flaky.get(name, Flaky(flips=1))
            flaky[name] = record._replace(flips=record.flips + 1, last_at=now)
        flips[name] = snapshot or ""
    for name in run.outcome.retried:
        record = flaky.get(name, Flaky())
        flaky[name] = record._replace(retries=record.retries + 1, last_at=now)

    def steady(tests: Tests) -> Tests:
        names = tuple(name for name in tests.names if name not in flaky)
        return Tests(names, tests.total - len(tests.names) + len(names))

    met = dict.fromkeys((*result.fixed.names, *run.outcome.failing, *run.outcome.retried))
    return after._replace(flips=flips, flaky=flaky), result._replace(
        fixed=steady(result.fixed),
        broke=steady(result.broke),
        revealed=steady(result.revealed),
        flaky=tuple(name for name in met if name in flaky),
    )


def still_flaky(suite: Suite, now: float) -> dict[str, Flaky]:
    return {name: record for name, record in suite.flaky.items() if now - record.last_at < _LAPSES_AFTER}


def _flipped(before: Suite, after: Suite, result: Result, snapshot: str | None) -> list[str]:
    if snapshot is None:
        return []
    passes = {name: after.failing[name].passed for name in result.broke.names}
    return [
        *(name for name in result.fixed.names if before.failing[name].failed.snapshot == snapshot),
        *(name for name, passed in passes.items() if passed and passed.snapshot == snapshot),
    ]

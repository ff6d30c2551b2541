"""Several outcomes as one, and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence

from clawd_wrap.sdk.outcome import Failure, Outcome, Verdict
from clawd_wrap.sdk.tally import total, twin

_WORST_FIRST: tuple[Verdict, ...] = ("failed", "crashed", "passed", "empty")


def combine(outcomes: Sequence[Outcome]) -> Outcome:
    """The sum of runs of different tests, under the boss of the worst."""
    if len(outcomes) < 2:
        return outcomes[0] if outcomes else Outcome()
    worst = next((one for verdict in _WORST_FIRST for one in outcomes if one.verdict == verdict), outcomes[0])
    failures = tuple(_numbered(outcomes))
    return worst._replace(
        failed=None if worst.verdict == "crashed" else total(*(one.failed for one in outcomes)),
        passed=total(*(one.passed for one in outcomes)),
        skipped=total(*(one.skipped for one in outcomes)),
        failures=failures,
        passed_names=frozenset().union(*(one.passed_names for one in outcomes)) - {one.name for one in failures},
        skipped_names=frozenset().union(*(one.skipped_names for one in outcomes)),
        complete=all(one.complete for one in outcomes),
        finished_units=frozenset().union(*(one.finished_units for one in outcomes)),
        tests_run=None,
        narrowed=any(one.narrowed for one in outcomes),
        roots=(),
        unloaded=tuple({part.name: part for one in outcomes for part in one.unloaded}.values()),
        unreached=tuple(sorted({start for one in outcomes for start in one.unreached})),
        retried=tuple(sorted({name for one in outcomes for name in one.retried} - {one.name for one in failures})),
        gated=any(one.gated for one in outcomes) and all(one.gated or one.verdict != "crashed" for one in outcomes),
    )


def unite(outcomes: Sequence[Outcome]) -> Outcome:
    """Runs of the same tests in several environments: a test fails if it fails in any."""
    summed = combine(outcomes)
    failures = tuple({failure.name: failure for one in outcomes for failure in one.failures}.values())
    return summed._replace(
        failed=summed.failed and max(len(failures), *(one.failed or 0 for one in outcomes)),
        passed=summed.passed and max(one.passed or 0 for one in outcomes),
        skipped=summed.skipped and max(one.skipped or 0 for one in outcomes),
        failures=failures,
        finished_units=summed.finished_units if summed.complete else frozenset(),
    )


def _numbered(outcomes: Sequence[Outcome]) -> Iterator[Failure]:
    seen: Counter[str] = Counter()
    for outcome in outcomes:
        for failure in outcome.failures:
            seen[failure.name] += 1
            yield failure if seen[failure.name] == 1 else twin(failure, seen[failure.name])


def report(outcomes: Sequence[Outcome], *, partial: bool, exit_code: int | None) -> dict[str, object]:
    """The JSON of `run --report` and `scan --json`."""
    whole = _described(combine(outcomes), partial, exit_code)
    if len(outcomes) > 1:
        whole["runs"] = [_described(outcome, partial, outcome.exit) for outcome in outcomes]
    return whole


def _described(outcome: Outcome, partial: bool, exit_code: int | None) -> dict[str, object]:
    return {
        "schema": 1,
        "boss": outcome.boss,
        "verdict": outcome.verdict,
        "failed": outcome.failed,
        "passed": outcome.passed,
        "skipped": outcome.skipped,
        "failing": outcome.failing,
        "partial": partial,
        "complete": outcome.complete,
        "exit": exit_code,
    }

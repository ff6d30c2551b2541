"""Takes a command's secrets out of all that is stored about it. Records of earlier releases pass here when read."""

import os
import re
from collections.abc import Callable, Sequence

from clawd_wrap.base.secrets import MARK, hide, is_distinctive, mask_command, mask_urls, secret_values, secrets_in
from clawd_wrap.compare.result import Result, Tests
from clawd_wrap.compare.suite import Suite
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.sdk.selection import DEFAULT_TARGET, Selection

# Where a name's parameters or title begin. What comes before is spelt in the source, and identifies the test there.
_FREE_TEXT = r"[\[( ]|\.Test[^/.]*/"


def masked_selection(selection: Selection, commands: Sequence[str]) -> Selection:
    """A runner's unknown option can leave its value among the paths or filters."""
    if selection in (Selection(), Selection(target=DEFAULT_TARGET)):
        return selection
    given, of_variables = [value for command in commands for value in secrets_in(command)], _distinctive_values("")

    def masked(word: str) -> str:
        name, equals, value = word.partition("=")
        if word in of_variables or value in of_variables:
            return MARK if word in of_variables else name + equals + MARK
        return mask_urls(hide(word, given))

    paths, filters, variants = (
        tuple(map(masked, words)) for words in (selection.paths, selection.filters, selection.variants)
    )
    target = selection.target if selection.target == DEFAULT_TARGET else masked(mask_command(selection.target))
    return Selection(paths, filters, target, variants)


def masked_outcome(outcome: Outcome, command: str) -> Outcome:
    if not (masked := _name_masker(command)):
        return outcome
    return outcome._replace(
        failures=tuple(failure._replace(name=masked(failure.name)) for failure in outcome.failures),
        passed_names=frozenset(map(masked, outcome.passed_names)),
        skipped_names=frozenset(map(masked, outcome.skipped_names)),
    )


def masked_result(result: Result, command: str) -> Result:
    result = result._replace(finish_with=mask_command(result.finish_with))
    if not (masked := _name_masker(command)):
        return result

    def each(tests: Tests) -> Tests:
        return tests._replace(names=tuple(map(masked, tests.names)))

    return result._replace(
        fixed=each(result.fixed),
        broke=each(result.broke),
        revealed=each(result.revealed),
        vanished=each(result.vanished),
        still=each(result.still),
        renamed=tuple((masked(old), masked(new)) for old, new in result.renamed),
        flaky=tuple(map(masked, result.flaky)),
        removed=tuple(map(masked, result.removed)),
    )


def masked_suite(suite: Suite) -> Suite:
    commands = [attempt.command for attempt in suite.attempts.values()]
    masked = _name_masker("; ".join(commands)) or str
    selections = {*suite.attempts, *(each for test in suite.failing.values() for each in test.selections)}
    becomes = {selection: masked_selection(selection, commands) for selection in selections}
    return suite._replace(
        failing={
            masked(name): test._replace(
                failure=test.failure._replace(name=masked(name)),
                selections=frozenset(becomes[each] for each in test.selections),
            )
            for name, test in suite.failing.items()
        },
        attempts={
            becomes[selection]: attempt._replace(command=mask_command(attempt.command))
            for selection, attempt in suite.attempts.items()
        },
        flips={masked(name): tree for name, tree in suite.flips.items()},
        flaky=frozenset(map(masked, suite.flaky)),
        paid=frozenset(map(masked, suite.paid)),
    )


def _name_masker(command: str) -> Callable[[str], str] | None:
    """A secret gets into a test's name as a parameter. None if there is no secret."""
    values = _distinctive_values(command)

    def masked(name: str) -> str:
        free = re.search(_FREE_TEXT, name) if any(value in name for value in values) else None
        return name[: free.end()] + hide(name[free.end() :], values) if free else name

    return masked if values else None


def _distinctive_values(command: str) -> list[str]:
    return list(filter(is_distinctive, secret_values(os.environ, command)))

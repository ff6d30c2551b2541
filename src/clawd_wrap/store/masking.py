"""Takes a command's secrets out of all that is stored about it. Records of earlier releases pass here when read."""

import os
from collections.abc import Sequence

from clawd_wrap.base.secrets import hide, is_distinctive, mask_command, mask_urls, secret_values, secrets_in
from clawd_wrap.compare.suite import Suite
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.sdk.selection import DEFAULT_TARGET, Selection


def masked_selection(selection: Selection, commands: Sequence[str]) -> Selection:
    """A runner's unknown option can leave its value among the paths or filters."""
    if selection in (Selection(), Selection(target=DEFAULT_TARGET)):
        return selection
    values = [value for command in commands for value in secrets_in(command)] + _telling_values("")

    def masked(words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(mask_urls(hide(word, values)) for word in words)

    target = selection.target if selection.target == DEFAULT_TARGET else hide(mask_command(selection.target), values)
    return Selection(masked(selection.paths), masked(selection.filters), target, masked(selection.variants))


def masked_outcome(outcome: Outcome, command: str) -> Outcome:
    """A secret gets into a test's name as a parameter."""
    if not (values := _telling_values(command)):
        return outcome

    def masked(name: str) -> str:
        file, separator, rest = name.partition("::")
        return file + separator + hide(rest, values) if separator else hide(name, values)

    return outcome._replace(
        failures=tuple(failure._replace(name=masked(failure.name)) for failure in outcome.failures),
        passed_names=frozenset(map(masked, outcome.passed_names)),
        skipped_names=frozenset(map(masked, outcome.skipped_names)),
    )


def masked_suite(suite: Suite) -> Suite:
    commands = [attempt.command for attempt in suite.attempts.values()]
    selections = {*suite.attempts, *(each for test in suite.failing.values() for each in test.selections)}
    masked = {selection: masked_selection(selection, commands) for selection in selections}
    return suite._replace(
        failing={
            name: test._replace(selections=frozenset(masked[each] for each in test.selections))
            for name, test in suite.failing.items()
        },
        attempts={
            masked[selection]: attempt._replace(command=mask_command(attempt.command))
            for selection, attempt in suite.attempts.items()
        },
    )


def _telling_values(command: str) -> list[str]:
    return list(filter(is_distinctive, secret_values(os.environ, command)))

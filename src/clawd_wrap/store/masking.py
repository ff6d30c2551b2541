"""Takes a command's secrets out of all that is stored about it."""

import os
import re
from collections.abc import Callable, Sequence

from clawd_wrap.base.secrets import MARK, hide, is_distinctive, mask, mask_command, mask_urls, secret_values, secrets_in
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.sdk.selection import DEFAULT_TARGET, Selection

# Where a name's parameters or title begin. What comes before is spelt in the source, and identifies the test there.
_FREE_TEXT = r"[\[( ]|\.Test[^/.]*/"


def masked_selection(selection: Selection, commands: Sequence[str]) -> Selection:
    """A runner's unknown option can leave its value among the paths or filters."""
    if selection in (Selection(), Selection(target=DEFAULT_TARGET)):
        return selection
    given, of_variables = [value for command in commands for value in secrets_in(command)], _distinctive_values()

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
    return without_values(outcome, secret_values(os.environ, command))


def without_values(outcome: Outcome, values: list[str]) -> Outcome:
    """Takes them out of the tests' names, and of the failures' messages and reports."""
    if not values:
        return outcome
    masked = name_masker(values)

    def masked_failure(failure: Failure) -> Failure:
        if cause := failure.cause:
            cause = cause._replace(message=hide(cause.message, values), report=hide(cause.report, values))
        return failure._replace(name=masked(failure.name), cause=cause)

    return outcome._replace(
        failures=tuple(map(masked_failure, outcome.failures)),
        unloaded=tuple(map(masked_failure, outcome.unloaded)),
        passed_names=frozenset(map(masked, outcome.passed_names)),
        skipped_names=frozenset(map(masked, outcome.skipped_names)),
        unreached=tuple(map(masked, outcome.unreached)),
        retried=tuple(map(masked, outcome.retried)),
    )


def masked_lines(texts: list[str], command: str = "") -> list[str]:
    """Single lines of a run's output or of its source."""
    values = secret_values(os.environ, command)
    together = mask(hide("\n".join(texts), values)).split("\n")  # many times quicker than each by itself
    return together if len(together) == len(texts) else [mask(hide(text, values)) for text in texts]


def name_masker(secrets: list[str]) -> Callable[[str], str]:
    """A secret gets into a test's name as a parameter."""
    values = list(filter(is_distinctive, secrets))

    def masked(name: str) -> str:
        free = re.search(_FREE_TEXT, name) if any(value in name for value in values) else None
        return name[: free.end()] + hide(name[free.end() :], values) if free else name

    return masked


def _distinctive_values() -> list[str]:
    return list(filter(is_distinctive, secret_values(os.environ)))

"""A command that reruns tests."""

import os
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.secrets import mask_command
from clawd_wrap.base.text import inert
from clawd_wrap.cmdline.declarations import commands_of
from clawd_wrap.cmdline.detect import detect_argv
from clawd_wrap.store.runs import RunRecord


class RerunStep(NamedTuple):
    cwd: str
    argv: tuple[str, ...]
    original: RunRecord
    """The run whose surroundings it needs."""
    widened: str = ""
    """Why it runs more than the tests that were asked for."""
    added: range = range(0)
    """The places in `argv` of the words that are for this once."""

    def spelt(self) -> str:
        """As it would be typed in the working folder, without its secrets."""
        folder = os.path.relpath(self.cwd)
        return inert(("" if folder == "." else f"cd {shlex.quote(folder)} && ") + mask_command(shlex.join(self.argv)))


def with_arguments(step: RerunStep, words: Sequence[str]) -> RerunStep:
    if not words:
        return step
    invocation = next(iter(detect_argv(step.argv)), None)
    if invocation is None or invocation.argv != step.argv or (invocation.launcher and not invocation.selection.filters):
        raise ClawdError(f"cannot pass arguments to the runner through `{step.spelt()}`")
    goes_first = any(command.options_first for command in commands_of(invocation.boss))
    at = invocation.arguments_at if goes_first else len(step.argv)
    return step._replace(argv=(*step.argv[:at], *words, *step.argv[at:]), added=range(at, at + len(words)))

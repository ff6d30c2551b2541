"""The rule for every replay: only what clawd saw run on this machine, and in the surroundings that it had."""

import os
import re
import shlex

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.secrets import MARK
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.ledger.variables import restore
from clawd_wrap.store.runs import RunRecord

# Nothing that a shell would expand, redirect or take for a second command.
_PLAIN_WORDS = r"""(?>(?:[\w @%+=:,./-]|'[^']*+'|"[^"$`\\!]*+")+)"""


def was_run_here(run: RunRecord) -> bool:
    """Never true of a command from a log, a hook's payload, a sandbox or an import."""
    return run.source == "wrapper" and bool(run.argv)


def replayable_argv(run: RunRecord) -> tuple[str, ...]:
    """Empty if it must not be run. Of what only a hook saw, a single plain test command may be, once it is shown."""
    if run.source != "hook":
        return run.argv if was_run_here(run) else ()
    if MARK in run.command or not re.fullmatch(_PLAIN_WORDS, run.command):
        return ()
    words = tuple(shlex.split(run.command))
    found = detect_line(run.command)
    is_single = [invocation.argv for invocation in found] == [words] and not re.match(r"\w++=", words[0])
    return words if is_single and not (found[0].contained or found[0].wrapped) else ()


def environment_for(run: RunRecord) -> dict[str, str]:
    """The whole environment in which to replay `run`. Raises, and names the cause, if it cannot be as it was."""
    if run.source == "hook" and replayable_argv(run):
        return dict(os.environ)  # a plain command sets none of its own
    if not was_run_here(run) or run.variables is None:
        raise ClawdError(f"the variables of `{run.command}` are not known, so run it through `clawd run` once more")
    return restore(run.variables, os.environ)

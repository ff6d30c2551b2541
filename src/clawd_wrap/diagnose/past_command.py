"""Narrows a command that was run before: to some tests, or else to their files."""

import functools
import os
from typing import NamedTuple

from clawd_wrap.base.secrets import MARK
from clawd_wrap.cmdline.declarations import commands_of
from clawd_wrap.cmdline.detect import detect_argv
from clawd_wrap.compare.selections import covers, holds
from clawd_wrap.compare.suite import FailingTest
from clawd_wrap.diagnose.rerun_step import RerunStep
from clawd_wrap.registry.plugins import installed
from clawd_wrap.sdk.command import Arguments
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Invocation
from clawd_wrap.store.runs import RunRecord

_ARGUMENT_BYTES = 100_000  # Linux refuses a single argument over 128 KiB
_TRIED_SINGLY = 200


class _Call(NamedTuple):
    invocation: Invocation
    folder: str
    """Where the runner works."""
    cwd: str
    """Where to start it."""


class PastCommand:
    def __init__(self, run: RunRecord, argv: tuple[str, ...]) -> None:
        self.run, self._argv = run, argv
        self.narrowness = (bool(run.selection.filters), bool(run.selection.paths), run.variables is None)

    def includes(self, test: FailingTest) -> bool:
        own = self.run.selection
        return any(covers(own, selection) for selection in test.selections) or holds(own, test.failure)

    def as_it_was(self) -> RerunStep:
        return RerunStep(self.run.cwd, self._argv, self.run)

    def picking(self, failures: list[Failure]) -> list[RerunStep]:
        """Empty if this command can pick none of them."""
        if self._call is None or any(not failure.name for failure in failures):
            return []
        if steps := self._exactly(failures):
            return steps
        if len(failures) > _TRIED_SINGLY:
            return []
        others = [failure for failure in failures if not self._exactly([failure])]
        steps = self._exactly([failure for failure in failures if failure not in others])
        in_files = self._by_file(others) if steps else []
        return steps + in_files if in_files else []

    def widened(self, failures: list[Failure]) -> list[RerunStep]:
        """A script that is not known to be a test command is rerun only for a suite that does not load."""
        has_names = all(failure.name for failure in failures)
        if self._call is None:
            return [] if has_names else [self.as_it_was()]
        reason = f"these tests cannot be picked through `{self.run.command}`, so all of it runs" if has_names else ""
        return self._by_file(failures) or [RerunStep(self._call.cwd, self._call.invocation.argv, self.run, reason)]

    def _exactly(self, failures: list[Failure]) -> list[RerunStep]:
        # The runner knows a masked name by another.
        if not (failures and self._call) or any(MARK in failure.name for failure in failures):
            return []
        asked = [self._as_the_runner_sees(failure) for failure in failures]
        steps = self._as_steps(installed().rematch(self.run.boss, self._call.invocation, asked) or [])
        are_tests = all(failure.name not in (failure.file, failure.unit) for failure in failures)
        reason = f"{self.run.boss} has no filter for these names, so their neighbours run too"
        return [step._replace(widened=reason) if are_tests and not _has_filter(step) else step for step in steps]

    def _by_file(self, failures: list[Failure]) -> list[RerunStep]:
        """For a runner whose operands are files, and whose tests are not in packages."""
        invocation = self._call and self._call.invocation
        takers = [each for each in commands_of(self.run.boss) if each.operands in ("paths", "patterns")]
        if not (invocation and invocation.boss == self.run.boss and takers) or invocation.launcher or takers[0].tasks:
            return []
        if not all(self._has_file(failure) and failure.unit in (None, failure.file) for failure in failures):
            return []
        files = dict.fromkeys(os.path.join(".", self._as_the_runner_sees(each).file or "") for each in failures)
        options = Arguments.of(takers[0], invocation).without_selection()
        steps = self._as_steps([[*invocation.argv[: invocation.arguments_at], *options, *files]])
        reason = "no filter can express these names, so their whole files run"
        return [step._replace(widened=reason) for step in steps]

    def _as_steps(self, commands: list[list[str]]) -> list[RerunStep]:
        if not self._call or any(len(os.fsencode("".join(command))) > _ARGUMENT_BYTES for command in commands):
            return []
        return [RerunStep(self._call.cwd, tuple(command), self.run) for command in commands]

    def _has_file(self, failure: Failure) -> bool:
        return bool(failure.file) and os.path.isfile(os.path.join(self.run.root, failure.file or ""))

    def _as_the_runner_sees(self, failure: Failure) -> Failure:
        """The ledger keeps paths from the suite root; the runner wants them from where it works."""
        if not (self._call and failure.file and self._has_file(failure)):
            return failure
        file = os.path.relpath(os.path.join(self.run.root, failure.file), self._call.folder)
        name = file + failure.name[len(failure.file) :] if failure.name.startswith(failure.file) else failure.name
        return failure._replace(name=name, file=file)

    @functools.cached_property
    def _call(self) -> _Call | None:
        found = detect_argv(self._argv)
        invocation = next((each for each in found if each.boss == self.run.boss), next(iter(found), None))
        if invocation is None or invocation.folder is None:
            return None
        folder = os.path.realpath(os.path.join(self.run.cwd, invocation.folder))
        # A command taken out of `bash -c 'cd x && ...'` has lost its cd; one with -C still moves by itself.
        moves_itself = invocation.argv == self._argv or detect_argv(invocation.argv)[0].folder != "."
        return _Call(invocation, folder, self.run.cwd if moves_itself else folder)


def _has_filter(step: RerunStep) -> bool:
    return all(invocation.selection.filters for invocation in detect_argv(step.argv))

"""Works out the commands that rerun given tests, from the commands under which they ran."""

from collections.abc import Sequence

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.compare.suite import FailingTest
from clawd_wrap.diagnose.past_command import PastCommand
from clawd_wrap.diagnose.replay import replayable_argv
from clawd_wrap.diagnose.rerun_step import RerunStep
from clawd_wrap.store import Db, runs
from clawd_wrap.store.keys import SuiteKey

_RUNS_SEARCHED = 300


class Reruns:
    """The commands of one suite that may be replayed."""

    def __init__(self, db: Db, project: str, key: SuiteKey) -> None:
        self._boss, root = key.boss, key.folder(project)
        distinct: dict[object, PastCommand] = {}
        for run in runs.latest(db, project, _RUNS_SEARCHED):
            counts = (run.boss, run.root) == (key.boss, root) and run.result.event != "nothing"
            if counts and (argv := replayable_argv(run)):
                distinct.setdefault((argv, run.cwd, run.source, run.selection), PastCommand(run, argv))
        self._widest_first = sorted(distinct.values(), key=lambda command: command.narrowness)

    def steps(self, tests: Sequence[FailingTest]) -> list[RerunStep]:
        """Through a command that can pick them, if there is one, and best one whose variables are known."""
        commands = sorted(self._widest_first, key=lambda command: command.run.variables is None)
        steps, left = [], {test.name: test for test in tests}
        for plan in (PastCommand.picking, PastCommand.widened):
            for command in commands:
                own = [test.failure for test in left.values() if command.includes(test)]
                if own and (found := plan(command, own)):
                    steps += found
                    for failure in own:
                        del left[failure.name]
        if left:
            raise self._refusal(next(iter(left.values())))
        return steps

    def whole_suite(self, tests: Sequence[FailingTest]) -> list[RerunStep]:
        """The widest commands under which they ran, as they were."""
        widest = (next((each for each in self._widest_first if each.includes(test)), None) for test in tests)
        return [command.as_it_was() for command in dict.fromkeys(widest) if command]

    def _refusal(self, test: FailingTest) -> ClawdError:
        if run := next((command.run for command in self._widest_first if command.includes(test)), None):
            return ClawdError(f"cannot pick single {run.boss} tests through `{run.command}`; rerun that command")
        return ClawdError(f"these failures did not come from `clawd run`, so run {self._boss} through it once first")

"""A test whose result flips twice on the same work tree is flaky. One flip may be a started database."""

from clawd_wrap.compare.clearing import last_attempt_at
from clawd_wrap.compare.result import Result
from clawd_wrap.compare.suite import Round, Suite


def note_flips(before: Suite, after: Suite, run: Round, result: Result) -> Suite:
    if run.tree is None:
        return after
    flips = {name: tree for name, tree in before.flips.items() if tree == run.tree}
    flipped = [name for name in result.fixed.names if before.failing[name].tree == run.tree]
    for name in (*result.broke.names, *result.revealed.names):
        passed_in = last_attempt_at(before, run.selection, after.failing[name].failure)
        if name in flips or (passed_in and passed_in.tree == run.tree):
            flipped.append(name)
    flaky = before.flaky | {name for name in flipped if name in flips}
    return after._replace(flips=flips | dict.fromkeys(flipped, run.tree), flaky=flaky)

"""Holds what clawd says against what really happened. It knows the rules of docs/fights.md, and none of the code."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from tests.support.histories.runner import Command, Session
from tests.support.histories.shop import TESTS, Code, file_of

_WORDS = ("fixed", "vanished", "rewritten", "broke", "new", "revealed", "still", "unconfirmed")


class Truth(NamedTuple):
    """One run."""

    number: int
    """In the order of their starts."""
    code: Code
    command: Command
    session: Session
    folder: Path
    line: str
    """The branch, or the detached HEAD, on which it started."""
    ancestors: list[str]
    """Its commit first."""
    is_edited: bool
    rebasing: bool
    to_break: set[str]
    """The tests that the rest of a rebase will break, at a stop where nothing was edited."""
    stashed: Code | None
    """The work tree before `git stash`."""
    patches: str
    """Of all its ancestors, if it is the first run on its line."""

    @property
    def failed(self):
        return self.session.named("failed")

    @property
    def passed(self):
        return self.session.named("passed")

    @property
    def finished(self):
        return bool(self.failed or self.passed) and not self.session.stopped

    @property
    def is_whole(self):
        return self.finished and self.command.is_whole

    @property
    def is_away(self):
        """Some of the line's work is out of the work tree for now."""
        return bool(self.rebasing or self.stashed)

    def lacks(self, test):
        return self.code.state(test) in ("absent", "skip")


def require(wrong, complaint):
    """`wrong` is a set of tests, or a condition."""
    assert not wrong, complaint + (f": {', '.join(sorted(wrong))}" if isinstance(wrong, set) else "")


class Model:
    def __init__(self):
        self.heard = Counter()
        """How often each kind of statement was put to the test."""
        self._runs = []
        self._counted = defaultdict(list)
        """The runs that each line's set is made of."""
        self._forked_from, self._fixed_on = defaultdict(list), defaultdict(set)
        self._exact = set()
        """The numbers of the runs that left no doubt."""
        self._sets, self._unloaded, self._forks, self._paid = {}, {}, {}, {}

    def forked(self, name, parent, folder):
        """Sure to carry the fight on only if the parent's run was the last one here, and nothing came between."""
        self._forked_from[name] = [*self._forked_from[parent], *self._counted[parent]]
        last = next((run for run in reversed(self._runs) if run.folder == folder), None)
        if last and self._counted[parent][-1:] == [last] and last is max(self._runs):
            self._forks[name] = last

    def knows(self, line):
        return line in self._sets and not line.startswith("detached")

    def check_shown(self, line, shown):
        if line in self._sets:
            require(shown ^ self._sets[line], "the set is not as it was left")

    def hear(self, run, result, suites):
        said = {word: set(getattr(result, word).names) for word in _WORDS} | {"flaky": set(result.flaky)}
        self.heard.update([*(word for word, tests in said.items() if tests), result.event, result.aside])
        self.heard.update(["paid before"] * bool(result.paid_before) + ["rebasing"] * run.rebasing)
        sets = {line: set(suite.failing) for line, suite in suites.items()}
        for line in (sets.keys() | self._sets.keys()) - {run.line}:
            require(sets.get(line) != self._sets.get(line), f"the set of {line} changed")
        self._check_aside(run, result)
        after = sets.get(run.line, set())
        if result.event == "nothing" or result.aside:
            require(any(said[word] for word in ("fixed", "vanished", "broke", "new")) or result.xp, "it counted")
            require(run.line in self._sets and after ^ self._sets[run.line], "nothing changed, but the set did")
        else:
            before = self._set_before(run, said, after)
            self._check_words(run, said, before)
            self._check_set(run, said, before, after)
            self._check_loading(run, result)
            self._check_pay(run, result, said, after)
            self._counted[run.line] = sorted([*self._counted[run.line], run])
        self._runs.append(run)
        self._sets, self._unloaded = sets, {line: set(suite.unloaded) for line, suite in suites.items()}
        if run.line in suites:
            self._check_origins(run, result, suites[run.line].failing)
            self._check_flaky(run, set(suites[run.line].flaky))

    def _newer(self, run):
        return [other for other in self._counted[run.line] if other.number > run.number]

    def _is_settled(self, run):
        """Its line has a past of its own, which is all older."""
        return self.knows(run.line) and not self._newer(run)

    def _check_aside(self, run, result):
        require(result.aside == "stashed" and not run.stashed, "nothing is stashed")
        require(result.aside == "older" and not any(other > run for other in self._runs), "no run is newer")
        require(result.aside == "elsewhere", "it ran where it ran")
        tells = bool(run.failed or run.session.errors or run.finished)
        require(tells and result.event == "nothing" and not result.aside, "the run had a result")
        if tells and run.stashed and self._is_settled(run) and (earlier := self._counted[run.line]):
            require(earlier[-1].code == run.stashed and result.aside != "stashed", "the edits are stashed")

    def _set_before(self, run, said, after):
        if self.knows(run.line):
            return self._sets[run.line]
        arrived = said["broke"] | said["new"] | said["revealed"]
        taken = (
            (after | said["fixed"] | said["vanished"] | said["rewritten"]) - arrived - (said["flaky"] - said["still"])
        )
        require({test for test in taken if not self._has_failed_here(run, test)}, "these never failed on this line")
        parent = self._forks.get(run.line)
        if parent and parent is self._runs[-1] and parent.ancestors == run.ancestors and not run.is_away:
            self.heard["carried on"] += 1
            require((taken ^ self._sets[parent.line]) - said["flaky"], "the fork does not carry the fight on")
        elif known := self._run_on_same_code(run):
            self.heard["from an ancestor"] += 1
            require((taken ^ known.failed) - said["flaky"], f"it does not start from run {known.number}")
        return taken | said["flaky"] - run.failed

    def _has_failed_here(self, run, test):
        """Before the line was forked, or by a line of code that it has or has had."""
        lines = {other.code.line(test) for other in self._runs if test in other.failed}
        is_inherited = any(test in other.failed for other in (*self._forked_from[run.line], *self._counted[run.line]))
        return is_inherited or run.code.line(test) in lines or any(f"+{line}\n" in run.patches for line in lines)

    def _run_on_same_code(self, run):
        """A whole run on this very commit, where no other run could be meant."""
        there = [other for other in self._runs if other.ancestors == run.ancestors]
        plain = [each for each in there if each.is_whole and not (each.is_edited or each.is_away)]
        is_sure = len(there) == len(plain) == 1 and run.line not in self._sets and plain[0] < run
        return plain[0] if is_sure and plain[0] in self._counted[plain[0].line] else None

    def _check_words(self, run, said, before):
        require(said["fixed"] - (run.passed & before), "these were not fixed")
        require({test for test in said["vanished"] if not run.lacks(test)}, "these have not vanished")
        require(run.rebasing and said["vanished"], "a rebase may not have reached these")
        require(said["fixed"] & run.to_break, "the rebase has yet to apply what broke these")
        require({test for test in said["rewritten"] if run.code.state(test) != "luck"}, "these were not rewritten")
        require((said["broke"] | said["new"] | said["revealed"]) - (run.failed - before), "these did not begin to fail")
        require((said["still"] | said["unconfirmed"]) - before, "these were not failing")
        require(said["unconfirmed"] & run.failed, "these are confirmed")
        if run.finished and not self._newer(run):
            require(said["still"] & run.passed, "these have just passed")
        for test in said["broke"]:
            require(not any(test in other.passed for other in self._runs), f"{test} never passed, so it did not break")
        for test in said["new"]:
            require(not any(other.lacks(test) for other in self._runs), f"{test} was always there")
        if self._is_settled(run) and (earlier := self._counted[run.line]):
            self._check_arrivals(run, said, before, earlier[-1])

    def _check_arrivals(self, run, said, before, last):
        if last.finished and last.command.flag != "--lf" and not last.failed and not last.session.named("skipped"):
            require((said["new"] | said["revealed"]) & last.passed, f"run {last.number} passed these, so they broke")
        if last.is_whole:
            arrived = run.failed - before - said["flaky"]
            require((arrived & last.passed) ^ said["broke"], f"by run {last.number}, these are wrong about breaking")
            require({test for test in arrived if last.code.state(test) == "absent"} - said["new"], "these are new")

    def _check_set(self, run, said, before, after):
        newer = self._newer(run)
        failed_since = {test for other in newer for test in other.failed}
        passed_since = {test for other in newer for test in other.passed}
        gone_since = {test for test in run.failed if any(other.lacks(test) for other in newer)}
        require(run.failed - after - passed_since - gone_since, "these failed, and are not in the set")
        require(after - before - run.failed, "these came from nowhere")
        require({test for test in before - after if not (test in run.passed or run.lacks(test))}, "these were not run")
        require(before - after - said["fixed"] - said["vanished"] - said["rewritten"] - said["flaky"], "these left")
        require((before - after) & failed_since, "a newer run saw these fail")
        surely_passed = {test for other in newer if other.is_whole for test in other.passed}
        require((after - before) & surely_passed - failed_since, "a newer run saw these pass")
        if newer or not run.finished or self._looks_stopped(run, before):
            return
        if run.is_whole:
            self._exact |= set() if run.rebasing else {run.number}
            require(after - run.failed - (said["unconfirmed"] if run.rebasing else set()), "these are over")
        elif run.command.flag != "--lf" and not run.rebasing and not any(map(run.lacks, before)):
            require(after & run.passed, "the command must have picked these")

    def _looks_stopped(self, run, before):
        """Counts cannot tell a red run that skips more than known failures from one that stopped early."""
        earlier = {test for other in self._runs for test in other.passed | other.failed}
        return (
            bool(run.failed)
            and any(run.code.state(test) == "skip" for test in earlier - before)
            and run.command.flag != "-v"
        )

    def _check_loading(self, run, result):
        now, before = set(result.unloaded), self._unloaded.get(run.line, set())
        if self._newer(run):
            return
        require(set(run.session.errors) - now, "these do not load")
        if run.finished and (
            run.command.flag != "--lf" or len(run.session.results) > len(self._sets.get(run.line, TESTS))
        ):
            require(now & set(map(file_of, run.session.results)), "these have loaded")
            require(run.is_whole and now, "everything has loaded")
        if self._is_settled(run):
            require({file for file in before - now if file in run.code.files and not run.code.loads(file)}, "no load")

    def _check_pay(self, run, result, said, after):
        require(result.hp != len(after), "the boss's HP is not the size of the set")
        require(result.xp and not said["fixed"] and result.event != "ko", "nothing was fixed, but it paid")
        if result.event == "ko":
            require(run.session.exit or after or result.unloaded, "that is no K.O.")
        earlier = self._counted[run.line]
        for test in said["fixed"]:
            self._fixed_on[test].add(run.line)
        fixes = {
            test: (red.code.line(test), run.code.line(test))
            for red in earlier
            for test in said["fixed"] & red.failed
            if red.code.line(test) != run.code.line(test)
        }
        again = {test for test, fix in fixes.items() if self._paid.get(fix, run.line) != run.line}
        require(result.xp and result.paid_before < len(again) and again, "these fixes were paid on another branch")
        if result.xp and not result.paid_before:
            self._paid |= dict.fromkeys(fixes.values(), run.line)
        if self._is_settled(run) and earlier and run.is_whole and not run.failed and not run.rebasing:
            last = earlier[-1]
            is_own_work = all(self._is_own_work(run, test) for test in said["fixed"])
            if last.failed and said["fixed"] == self._sets[run.line] and is_own_work:
                require(result.event != "ko", "that is a K.O.")

    def _is_own_work(self, run, test):
        """Its fix is in no code that an earlier run tested, and no other line has fixed the test."""
        is_new = run.is_edited and all(other.code.line(test) != run.code.line(test) for other in self._runs)
        return is_new and self._fixed_on[test] <= {run.line}

    def _check_origins(self, run, result, failing):
        for test, known in failing.items():
            self.heard[known.origin] += 1
            if known.origin == "inherited":
                witnesses = (other for other in self._runs if other.stashed or other.line == "main")
                require(not any(test in other.failed for other in witnesses), f"nothing shows {test} to be inherited")
            if known.origin == "yours":
                is_shown = any(test in other.passed or other.lacks(test) for other in self._runs)
                require(not is_shown, f"{test} has failed in every run that reached it, so it may not be yours")
            if result.aside == "stashed" and run.is_whole:
                require(known.origin != ("inherited" if test in run.failed else "yours"), f"the origin of {test}")

    def _check_flaky(self, run, flaky):
        for test in flaky:
            reds = [other.code for other in self._runs if test in other.failed]
            require(not any(test in other.passed and other.code in reds for other in self._runs), f"{test} is steady")
        runs = self._counted[run.line][-3:]
        if len(runs) == 3 and self._runs[-3:] == runs and all(each.number in self._exact for each in runs):
            first, second, third = (each.failed for each in runs)
            is_unchanged = all(each.code == run.code for each in runs)
            require(is_unchanged and (first ^ second) & (second ^ third) - flaky, "these flipped twice on one snapshot")

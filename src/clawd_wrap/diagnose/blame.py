"""Finds the commit, or the uncommitted edits, that broke a test."""

import functools
import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.compare.suite import FailingTest
from clawd_wrap.diagnose.bisection import first_bad, smallest_failing
from clawd_wrap.diagnose.edits import Checkouts, Difference, Edit, lines_today, with_tests_of
from clawd_wrap.diagnose.known_tests import current_suites
from clawd_wrap.diagnose.naming import cases_of_one_test
from clawd_wrap.diagnose.probe import FlakyError, Probe
from clawd_wrap.diagnose.trial_process import exiting_on_signals
from clawd_wrap.diagnose.trial_results import Finding, failing
from clawd_wrap.diagnose.trials import Progress, Trials, UnknownError, run_to_replay, runs_of, tree_of_today
from clawd_wrap.store import Db
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.testcode.restoring import CannotSpliceError
from clawd_wrap.worktree import ancestry
from clawd_wrap.worktree.commits import commits_between
from clawd_wrap.worktree.position import location_of, position_at
from clawd_wrap.worktree.scratch.copy import scratch_folder
from clawd_wrap.worktree.scratch.tree import Tree

_TODAY = "today"
_USUAL_TRIES = 9
"""What is left of these after a commit is found goes into narrowing it down."""
_MOST_TRIES = 100
_COMMITS_SEARCHED = 10_000
_SUSPECTS_NAMED = 5
_NOT_THE_COPY = "the test does not seem to run the scratch copy's code, but an installed or prebuilt version"


class Question(NamedTuple):
    project: str
    test: FailingTest
    is_flaky: bool
    runs: list[RunRecord]
    since: str | None = None
    """A commit to start from, in place of the last pass or the base."""
    narrow: bool = False
    """Narrow a commit down to its hunks, whatever that takes."""


class Blame(NamedTuple):
    verdict: Literal["found", "inherited", "flaky", "unknown"]
    reason: str = ""
    commit: str | None = None
    edits: Sequence[tuple[Edit, tuple[int, int] | None]] = ()
    """Each with its first and last line in today's file."""
    minimal: bool | None = None
    """None of the edits can be left out."""


class _Step(NamedTuple):
    """From files on which the test does not fail to files on which it does."""

    before: Tree
    after: Tree
    commit: str | None = None


def question_about(db: Db, project: str, words: str) -> Question:
    """Of a parametrized test, the first case that fails stands for all."""
    known = current_suites(db, project)
    homes = {name: key for key, suite in reversed(known.items()) for name in suite.failing}
    name = cases_of_one_test(words, homes)[0]
    suite = known[homes[name]]
    return Question(project, suite.failing[name], name in suite.flaky, runs_of(db, project, homes[name]))


def blame(question: Question, progress: Progress) -> Blame:
    if question.is_flaky:
        return Blame("flaky", "it has both passed and failed on the same files")
    try:
        run = run_to_replay(question.runs, question.test.name)
        today = tree_of_today(location_of(question.project))
        with exiting_on_signals(), scratch_folder() as folder:
            trials = Trials(folder, today, run, [question.test.failure], progress)
            return _remembering(_Search(question, today, trials, Probe(trials, run, question.test, today)))
    except FlakyError:
        return Blame("flaky", "it both passed and failed on the same files")
    except BrokenPipeError:
        raise
    except (ClawdError, CannotSpliceError, OSError) as error:
        return Blame("unknown", str(error))


def _remembering(search: "_Search") -> Blame:
    """An interrupted search goes on where it was. One without an answer starts anew."""
    try:
        return search.answer()
    except Exception:
        search.probe.forget()
        raise
    finally:
        search.probe.remember()


class _Search:
    def __init__(self, question: Question, today: Tree, trials: Trials, probe: Probe) -> None:
        self._question, self._today, self._trials, self.probe = question, today, trials, probe
        self._top, self._head = today.location.top, position_at(today.location).commit
        self._red = Finding("fails")
        self._allowed = _USUAL_TRIES
        self._with_todays_tests = False

    def answer(self) -> Blame:
        self._check_red()
        green, passed = self._green(), self._question.test.passed
        if green and passed:
            since = passed.commit and self._head and ancestry.merge_base(self._top, passed.commit, self._head)
            has_commits_since = self._head is not None and passed.commit != self._head
            return self._found(self._in_history(since, green) if has_commits_since else _Step(green, self._today))
        base = self._base()
        if self._at(base).state != "fails":
            return self._found(self._in_history(base, None))
        if self._tree(base).digest != self._today.digest and not self.probe.runs_the_copy(self._tree(base)):
            raise UnknownError(_NOT_THE_COPY)
        self.probe.repeat(self._tree(base), f"commit {base[:7]}")
        return Blame("inherited", f"it already fails at {base[:7]}; --since REV searches from an earlier commit")

    def _check_red(self) -> None:
        probe, test = self.probe, self._question.test
        self._red = probe.control(self._today, "control, today's files")
        if self._red.state != "fails" and self._trials.can_widen:
            probe.whole, probe.has_passed = True, False
            self._red = probe.control(self._today, "control, today's files, with the other tests")
        is_as_it_failed = test.failed.snapshot == self._today.origin
        if self._red.state == "passes" and is_as_it_failed:
            raise FlakyError
        if self._red.state == "passes":
            raise UnknownError("it passes on the files as they are now; run the tests again")
        if self._red.state != "fails":
            raise UnknownError(f"in a scratch copy of today's files it {self._red.told}{self._trials.left_out}")
        if is_as_it_failed and not self._red.is_like(failing(test.failure)):
            raise UnknownError(f"in a scratch copy it fails in another way than it did{self._trials.left_out}")

    def _green(self) -> Tree | None:
        """The snapshot on which it last passed, if that is still kept."""
        passed, label = self._question.test.passed, "control, its last pass"
        if self._question.since or not (passed and passed.snapshot):
            return None
        try:
            tree = Tree.load(self._today.location, passed.snapshot)
        except OSError:
            return None
        found = self.probe.control(tree, label)
        if found.state in ("passes", "is absent"):
            return tree if found.state == "passes" else None
        for _ in range(2 if found.state == "fails" else 0):
            self.probe.repeat(tree, label)
        raise UnknownError(
            f"in a scratch copy of the files on which it last passed, it {found.told}{self._trials.left_out}: "
            "its surroundings have changed, or it runs other code than the copy's"
        )

    def _base(self) -> str:
        if self._head is None:
            raise UnknownError("it is not known to have passed, and there is no commit to start from")
        passed = None if self._question.since else self._question.test.passed
        earlier = self._question.since or (passed and passed.commit)
        start = earlier and ancestry.merge_base(self._top, earlier, self._head)
        if start and (self._question.since or self._at(start).state == "passes"):
            return start
        return ancestry.fork_point(self._top, self._head) or self._head

    def _in_history(self, since: str | None, green: Tree | None) -> _Step:
        for first_parent in (False, True):  # a side branch may start where the test failed for an older reason
            graph = self._graph(since, first_parent)
            culprit = self._first_failing(graph)
            states = {parent: self._at(parent).state for parent in graph[culprit]}
            if "fails" not in states.values():
                return self._step_into(culprit, states, since, green)
        if green is None:
            raise UnknownError(f"it also fails before {_named(culprit)}")
        return _Step(green, self._today)  # it passed thanks to edits that were never committed

    def _step_into(self, culprit: str, parents: Mapping[str, str], since: str | None, green: Tree | None) -> _Step:
        first, commit = next(iter(parents), None), None if culprit == _TODAY else culprit
        if green and first in (since, None) and parents.get(since or "") != "passes":
            return _Step(green, self._tree(culprit), commit)
        if first is None or "does not run" in parents.values():
            raise UnknownError(f"it fails from {_named(culprit)} on, but does not run just before")
        if "is absent" in parents.values() and since and self._passes_with_todays_tests(since):
            return self._in_history(since, None)
        return _Step(self._tree(first), self._tree(culprit), commit)

    def _passes_with_todays_tests(self, commit: str) -> bool:
        """A test that was written after the bug can still find it. If so, the search goes on with those tests."""
        if self._with_todays_tests:
            return False
        self._with_todays_tests = True
        self._with_todays_tests = self._at(commit).state == "passes"
        return self._with_todays_tests

    def _graph(self, since: str | None, first_parent: bool) -> dict[str, list[str]]:
        head = self._head or ""
        graph = commits_between(self._top, since, head, _COMMITS_SEARCHED, first_parent=first_parent)
        if graph is None:
            raise UnknownError(f"git cannot list the commits, or there are over {_COMMITS_SEARCHED:,}; try --since REV")
        self._allowed = max(self._allowed, math.ceil(math.log2(len(graph) or 1)) + 3)
        return graph if graph and self._tree(head).digest == self._today.digest else graph | {_TODAY: [head]}

    def _first_failing(self, graph: Mapping[str, Sequence[str]]) -> str:
        def is_bad(commit: str, *, alike: bool) -> bool | None:
            found = self._at(commit)
            if found.state == "does not run":
                return None
            return found.is_like(self._red) if alike else found.state == "fails"

        suspects = first_bad(graph, functools.partial(is_bad, alike=False))
        if not self._at(suspects[-1]).is_like(self._red):  # that may be a slip which was mended before this bug came
            later = first_bad(graph, functools.partial(is_bad, alike=True))
            suspects = later if all(self._at(parent).state == "passes" for parent in graph[later[0]]) else suspects
        if len(suspects) > 1:
            names = ", ".join(map(_named, suspects[-_SUSPECTS_NAMED:]))
            more = f" and {len(suspects) - _SUSPECTS_NAMED:,} before" if len(suspects) > _SUSPECTS_NAMED else ""
            raise UnknownError(f"it is one of {names}{more}, but the test runs only on the last")
        return suspects[0]

    def _found(self, step: _Step) -> Blame:
        probe, difference = self.probe, Difference(step.before, step.after)
        symptom, is_new = probe.ask(step.after, ""), probe.ask(step.before, "").state == "is absent"
        if not probe.runs_the_copy(step.after):
            raise UnknownError(_NOT_THE_COPY)
        is_thorough = step.commit is None or self._question.narrow
        allowed = _MOST_TRIES if is_thorough else self._allowed

        def fails(edits: list[Edit]) -> bool:
            label = f"{len(edits):,} of {len(difference.edits):,} hunks"
            return probe.ask(difference.applied(edits), label).is_like(symptom)

        guilty, minimal = smallest_failing(difference.edits, fails, lambda: probe.tries < allowed - 1)
        self._confirm(step.before, difference.applied(guilty), allowed + 1 if is_thorough else allowed)
        lines = lines_today([edit.hunk for edit in guilty], step.after, self._today)
        reason = "the test came with this change, and has not passed since" if is_new else ""
        if self._with_todays_tests:
            reason = "the test is newer than the bug, so today's tests were run on the older code"
        return Blame("found", reason, step.commit, list(zip(guilty, lines, strict=True)), minimal)

    def _confirm(self, good: Tree, bad: Tree, allowed: int) -> None:
        """The result that came last is repeated first, which shows a test that takes turns."""
        sides = [(bad, "with the change"), (good, "without the change")]
        sides = sides if self.probe.last.state == "fails" else sides[::-1]
        for tree, label in sides * (2 if self.probe.whole else 1):
            if self.probe.tries < allowed or self.probe.whole:
                self.probe.repeat(tree, label)

    def _at(self, commit: str) -> Finding:
        label = _named(commit) if commit == _TODAY else f"commit {commit[:7]}"
        return self.probe.ask(self._tree(commit), label + ", with today's tests" * self._with_todays_tests)

    def _tree(self, commit: str) -> Tree:
        tree = self._today if commit == _TODAY else self._checkouts.tree(commit)
        return with_tests_of(self._today, tree, self.probe.root) if self._with_todays_tests else tree

    @functools.cached_property
    def _checkouts(self) -> Checkouts:
        return Checkouts(self._today, self._head or "")


def _named(commit: str) -> str:
    return "the uncommitted edits" if commit == _TODAY else commit[:7]

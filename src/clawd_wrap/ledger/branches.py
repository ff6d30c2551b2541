"""Finds the failing set that a run starts from, which for a branch seen for the first time is another's."""

from itertools import islice

from clawd_wrap.compare.changes import compare
from clawd_wrap.compare.evidence import Lookups, SuiteRun
from clawd_wrap.compare.suite import Seen, Suite
from clawd_wrap.store import reading, runs, suites
from clawd_wrap.store.documents import storable
from clawd_wrap.store.keys import SuiteKey, Summary
from clawd_wrap.store.suites import StoredSuite
from clawd_wrap.worktree import ancestry, reflog
from clawd_wrap.worktree.changes import changed_paths, uncommitted_paths
from clawd_wrap.worktree.position import Position, pull_request_base
from clawd_wrap.worktree.stash import edits_are_stashed

_RUNS_SEARCHED = 20


class Branches:
    """One suite on all the branches of its repository. Git is never asked while the store is open."""

    def __init__(self, key: SuiteKey, position: Position, snapshot: str | None, known: list[Summary]) -> None:
        self._key, self._position, self._snapshot = key, position, snapshot
        own = SuiteKey(*map(storable, key))
        self._others = [each for each in known if each.key[2:] == own[2:] and each.key.branch != own.branch]

    def starting_point(self, own: StoredSuite | None) -> StoredSuite:
        if own and self._continues(own):
            return own
        if not self._others:
            return StoredSuite()
        if base := self._summary_of(pull_request_base()):
            return StoredSuite(_inherited(_load(base).suite))
        return self._under_former_name() or self._carried_on() or StoredSuite(self._of_nearest_ancestor())

    def is_stashed(self, suite: Suite, branch: str | None = None) -> bool:
        position, latest = self._position._replace(branch=branch or self._position.branch), suite.latest
        if not (self._snapshot and latest.snapshot and position.commit):
            return False
        return edits_are_stashed(position, self._snapshot, latest.snapshot, latest.at)

    def failing_on_base(self) -> set[str]:
        """The tests that fail on a commit of the base branch which this branch has too."""
        top, commit = self._position.location.top, self._position.commit
        if not (commit and any(each.hp for each in self._others)):
            return set()
        base = self._summary_of(ancestry.base_branch(top))
        if not (base and base.hp and base.commit and ancestry.merge_base(top, base.commit, commit) == base.commit):
            return set()
        suite = _load(base).suite
        committed = {seen for seen in {test.failed for test in suite.failing.values()} if self._edits(seen) == []}
        return {name for name, test in suite.failing.items() if test.failed in committed}

    def _continues(self, own: StoredSuite) -> bool:
        """Not so for a detached HEAD that is somewhere else now, or a new branch with the name of a deleted one."""
        position, top = self._position, self._position.location.top
        if position.detached:
            return ancestry.is_built_on(position, own.head)
        if not (own.suite.hp and own.head and position.branch and position.commit) or own.head == position.commit:
            return True
        if position.rebasing or own.tips is None or own.tips.get(position.branch) != own.head:
            return True
        is_another = reflog.has_never_been_at(top, position.branch, own.head)
        return not is_another or ancestry.merge_base(top, own.head, position.commit) in (own.head, None)

    def _under_former_name(self) -> StoredSuite | None:
        position = self._position
        if not (position.branch and any(each.hp or each.peak for each in self._others)):
            return None
        summaries = filter(None, map(self._summary_of, reflog.former_names(position.location.top, position.branch)))
        return next(filter(self._continues, map(_load, summaries)), None)

    def _summary_of(self, branch: str | None) -> Summary | None:
        return next((each for each in self._others if each.key.branch == branch), None)

    def _carried_on(self) -> StoredSuite | None:
        top = storable(self._position.location.top)
        parent = next((each for each in self._others if each.project == top), None)
        if parent is None or not (parent.hp or parent.peak or parent.unloaded):
            return None
        stored = _load(parent)
        if not ancestry.is_just_forked(self._position, parent.key.branch, stored.head, parent.ran_at, stored.tips):
            return None
        if self.is_stashed(stored.suite, parent.key.branch):
            return None
        return stored._replace(suite=self._with_origins(stored.suite, parent.key.branch))

    def _of_nearest_ancestor(self) -> Suite:
        top, commit = self._position.location.top, self._position.commit
        with reading() as db:
            tested = runs.tested_commits(db, self._key) | {each.commit for each in self._others if each.commit}
        if not (nearest := commit and ancestry.nearest_ancestor(top, commit, tested)):
            return Suite()
        for summary in (each for each in self._others if each.commit == nearest):
            if self._holds_here(suite := _load(summary).suite):
                return self._with_origins(suite, summary.key.branch)
        return self._as_a_run_found(nearest)

    def _as_a_run_found(self, commit: str) -> Suite:
        """Its branch has moved on, so only the record of a run tells of it."""
        with reading() as db:
            found = list(islice(runs.on_commit(db, self._key, commit), _RUNS_SEARCHED))
        for run in found:
            if run.key.root == self._key.root and run.outcome.complete and not run.selection.filters:
                seen = Seen(run.started_at, run.snapshot, run.commit, run.id)
                suite, _ = compare(Suite(), SuiteRun(run.outcome, run.selection, run.command, seen), Lookups())
                if self._holds_here(suite):
                    return self._with_origins(suite, run.branch)
        return Suite()

    def _holds_here(self, suite: Suite) -> bool:
        """Results that were seen with uncommitted edits say nothing of a checkout that lacks those edits."""
        location, commit, then = self._position.location, self._position.commit or "", suite.latest.snapshot
        is_red = suite.hp or suite.unloaded
        if not (then and (is_red or suite.latest.commit == commit) and (edits := set(self._edits(suite.latest) or ()))):
            return True
        if not is_red:  # further edits of the same files are what may break a test
            return not edits.isdisjoint(self._edits(Seen(snapshot=self._snapshot, commit=commit)) or ())
        lacking = edits.intersection(uncommitted_paths(location, commit, then) or ())
        differing = changed_paths(location, then, self._snapshot) if self._snapshot else None
        return not lacking or (differing is not None and lacking.isdisjoint(differing))

    def _with_origins(self, suite: Suite, branch: str | None) -> Suite:
        is_base = suite.hp and branch and branch == ancestry.base_branch(self._position.location.top)
        return _inherited(suite) if is_base and self._edits(suite.latest) == [] else suite

    def _edits(self, seen: Seen) -> list[str] | None:
        location = self._position.location
        return uncommitted_paths(location, seen.commit, seen.snapshot) if seen.commit and seen.snapshot else None


def _load(summary: Summary) -> StoredSuite:
    with reading() as db:
        return suites.load(db, summary.key)


def _inherited(suite: Suite) -> Suite:
    return suite._replace(failing={name: test._replace(origin="inherited") for name, test in suite.failing.items()})

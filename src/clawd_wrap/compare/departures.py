"""Sorts the known failures that a run reached and did not name: fixed, rewritten, vanished or not confirmed."""

import re
from collections.abc import Collection, Mapping

from clawd_wrap.compare.evidence import Lookups, SuiteRun
from clawd_wrap.compare.result import Judgement
from clawd_wrap.compare.selections import covers
from clawd_wrap.compare.suite import Attempt, Suite

_SUBTEST = re.compile(r" [(\[#]|(?P<parent>\.(?:Test|Fuzz)\w{0,200})/")


def earlier_count(suite: Suite, run: SuiteRun) -> Attempt | None:
    """The attempt whose count of tests this run should reach."""
    if run.shifting or run.ran is None:
        return None
    if (same := suite.attempts.get(run.selection)) and same.ran is not None:
        return same
    red = (one for other, one in suite.attempts.items() if one.failed and covers(run.selection, other))
    return max(red, key=lambda attempt: attempt.ran or 0, default=None)


def fewer_tests(suite: Suite, run: SuiteRun) -> int:
    """By how much the count of tests fell, the skipped ones included."""
    earlier = earlier_count(suite, run)
    return (earlier.total or 0) - (run.as_attempt().total or 0) if earlier else 0


class Departures:
    def __init__(self, suite: Suite, run: SuiteRun, names: list[str], judgements: Mapping[str, Judgement]) -> None:
        self._suite, self._run = suite, run
        self.states = {name: self._state(name, judgements.get(name)) for name in names}
        """Also "open" for not confirmed, and "either" where the counts tell only how many of them vanished."""
        self.removed = self.named("vanished")
        self.stopped = False
        """The run must have stopped early, though its output does not say so."""
        self.lost = 0
        """Vanished tests that cannot be named."""
        self._proven = {
            name
            for name in names
            if (((judgement := judgements.get(name)) and judgement.new_name) or name) in run.outcome.passed_names
        }

    def named(self, *states: str) -> list[str]:
        return [name for name, state in self.states.items() if state in states]

    def check_filter(self, by_filter: Collection[str]) -> None:
        """A filter's answer stands only if enough tests passed."""
        run, passing = self._run, [name for name in self.named("fixed", "rewritten") if name in by_filter]
        if not passing:
            return
        needed = len(set(map(_as_counted, passing)) - set(map(_as_counted, run.outcome.failing)))
        passed = run.outcome.passed
        if run.shifting:
            # A runner's own list of last failures may differ from ours. It has all the tests of what did not load.
            has_more = bool(self._suite.unloaded) and (passed or 0) > needed
            agrees = passed == needed or has_more or self._ran_everything()
        else:
            agrees = passed is None or passed >= needed
        if not agrees:
            self._set(passing, "open")

    def check_count(self, lookups: Lookups) -> None:
        """Tests are missing from the count: a red run stopped early, and a green one skipped or lost them."""
        suite, run = self._suite, self._run
        if (earlier := earlier_count(suite, run)) is None:
            return
        unproven = [name for name in self.named("fixed", "rewritten") if name not in self._proven]
        newly_skipped = max((run.outcome.skipped or 0) - earlier.skipped, 0)
        deleted = max(len(self.removed) - newly_skipped, 0)
        is_short = fewer_tests(suite, run) > deleted
        is_filtered = is_short and self._is_filtered_from_outside(earlier, lookups)
        if is_filtered or (not run.clean and (is_short or self._skipped_the_rest(earlier, unproven, lookups))):
            self._set(unproven, "open")
            self.stopped = bool(unproven or suite.unnamed)
            return
        missing = (earlier.ran or 0) - (run.ran or 0) - len(self.removed)
        if missing > 0 and not lookups.tests_changed(earlier.seen.snapshot):
            self._set(unproven, "vanished" if missing >= len(unproven) else "either")
            self.lost = missing - len(unproven) if missing >= len(unproven) else missing

    def wait_for_rebase(self) -> None:
        """The commits that add or change these tests may be yet to come."""
        self._set(self.named("vanished", "rewritten", "either"), "open")
        if self._run.code_to_come:
            self._set(self.named("fixed"), "open")
        self.removed, self.lost = [], 0

    def _is_filtered_from_outside(self, earlier: Attempt, lookups: Lookups) -> bool:
        """Tests were left out, and nothing in the project can have asked for that."""
        run, then = self._run, earlier.seen.snapshot
        is_same_code = then is not None and then == run.seen.snapshot
        return is_same_code or (run.outcome.narrowed and lookups.tests_changed(then) is False)

    def _skipped_the_rest(self, earlier: Attempt, unproven: list[str], lookups: Lookups) -> bool:
        """Some runners count what a failure kept from running as skipped. Only a snapshot tells that from an edit."""
        outcome = self._run.outcome
        unexplained = (outcome.skipped or 0) - earlier.skipped - len(self.removed)
        more_passed = (outcome.passed or 0) - (earlier.ran or 0) + earlier.failed
        is_short = bool(self._run.failed) and unexplained > 0 and more_passed < len(unproven)
        return is_short and lookups.tests_changed(earlier.seen.snapshot) is not None

    def _state(self, name: str, judgement: Judgement | None) -> str:
        return judgement.state if judgement else "vanished" if name in self._run.outcome.skipped_names else "fixed"

    def _set(self, names: list[str], state: str) -> None:
        self.states.update(dict.fromkeys(names, state))

    def _ran_everything(self) -> bool:
        whole = self._suite.attempts.get(self._run.selection._replace(filters=()))
        return bool(whole and whole.ran and (self._run.ran or 0) >= whole.ran)


def _as_counted(name: str) -> str:
    """Runners count a test with several failing subtests as one pass."""
    subtest = _SUBTEST.search(name)
    return name[: subtest.start()] + (subtest["parent"] or "") if subtest else name

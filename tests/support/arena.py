"""Plays runs against the pure rules, with the answers about the code given by the test."""

from clawd_wrap.compare.changes import compare
from clawd_wrap.compare.evidence import Lookups, SuiteRun
from clawd_wrap.compare.result import Judgement
from clawd_wrap.compare.suite import Seen, Suite
from clawd_wrap.game.fight import Fight, play
from clawd_wrap.sdk.selection import Selection
from tests.support.fights import outcome

EVERYTHING = Selection()
UNIT, INTEGRATION = Selection(("unit",)), Selection(("integration",))
KEYWORD = Selection(filters=("-k=a",))
FIXED, REWRITTEN, VANISHED = Judgement("fixed"), Judgement("rewritten", "a check was lost"), Judgement("vanished")


class Code(Lookups):
    def __init__(self, *, judged=None, picks=None, existed=None, tests_changed=None, source=None):
        self._judged, self._picks, self._existed = judged or {}, picks or {}, existed or {}
        self._tests_changed, self._source = tests_changed, source

    def picked(self, failures):
        return self._picks

    def judge(self, tests):
        return {test.name: self._judged[test.name] for test in tests if test.name in self._judged}

    def existed(self, failures, snapshot):
        return self._existed

    def tests_changed(self, snapshot):
        return self._tests_changed

    def is_written(self, text, file):
        return None if self._source is None else text in self._source


class Arena:
    def __init__(self):
        self.suite, self.fight, self.now = Suite(), Fight(), 1000

    def run(self, *failing, under=EVERYTHING, snapshot=None, code=None, began=None, shifting=False, **fields):
        self.now += 1
        command = " ".join(["pytest", *under.paths, *under.filters])
        seen = Seen(began or self.now, snapshot)
        run = SuiteRun(outcome(*failing, **fields), under, command, seen, shifting=shifting)
        before = self.suite
        self.suite, result = compare(before, run, code or Lookups())
        self.fight, result = play(self.fight, before, run, result, self.now)
        return result

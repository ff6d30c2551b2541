"""Pairs a failing name that went with one that came, where both are the same test."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from clawd_wrap.compare.evidence import Lookups, SuiteRun
from clawd_wrap.compare.result import Judgement
from clawd_wrap.compare.suite import FailingTest
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.parsing import untwinned

_Key = Callable[[Failure], Hashable]
# Ids, addresses, times, random numbers and temporary paths.
_UNSTEADY = re.compile(
    r"(?i)[0-9a-f]{8}(?:[-_][0-9a-f]{4}){3}[-_][0-9a-f]{12}|0x[0-9a-f]{6,16}|\d{4}-\d\d-\d\d[T _]\d\d:\d\d[\d:.]{0,12}"
    r"|\d\d:\d\d:\d\d[\d.]{0,10}|\d\.\d{6,20}|(?<![a-z\d])(?=[a-f]{0,63}\d)[0-9a-f]{7,64}(?![a-z\d])|/tmp/[\w./-]{1,200}"
)
_PARAMETERS = re.compile(r"\[|(?<=\w) ?\(|(?P<parent>\.(?:Test|Fuzz)\w{0,200})/")
_SHORTEST_RANDOM = 3
_DESCRIBED = " is expected "
"""RSpec names a test that has no title by its check, or only by its group if it raised before that."""


class Renames:
    def __init__(self, run: SuiteRun, arrived: Sequence[Failure], lookups: Lookups) -> None:
        self.pairs: dict[str, str] = {}
        """The new name of each old one."""
        self._run, self._arrived, self._lookups = run, arrived, lookups

    def find_unsteady(self, absent: Sequence[FailingTest], reached: Sequence[FailingTest]) -> None:
        """Names that the runner makes anew at each run."""
        snapshot = self._run.seen.snapshot
        self._pair(absent, self._without_unsteady_words, evenly=False)
        self._pair([test for test in reached if snapshot and test.failed.snapshot == snapshot], _without_parameters)
        self._pair(reached, self._without_random_parameters)
        self._pair(reached, _name_from_its_module)
        self._pair(reached, self._place_and_written_words)
        self._pair(reached, _undescribed, _group_of_described, evenly=False)
        self._pair(reached, _group_of_described, _undescribed, evenly=False)

    def find_moved(self, reached: Sequence[FailingTest], judgements: Mapping[str, Judgement]) -> None:
        free = {failure.name for failure in self._arrived}.difference(self.pairs.values())
        for name, judgement in judgements.items():
            if judgement.new_name in free and name not in self.pairs:
                free.remove(judgement.new_name)
                self.pairs[name] = judgement.new_name
        if free:
            homeless = [test for test in reached if self._lookups.is_gone(test.failure.file)]
            self._pair(homeless, _name_in_file)

    def _pair(self, old: Iterable[FailingTest], key: _Key, new_key: _Key | None = None, *, evenly: bool = True) -> None:
        passed, skipped, taken = self._run.outcome.passed_names, self._run.outcome.skipped_names, {*self.pairs.values()}
        if len(taken) == len(self._arrived):
            return
        before: defaultdict[Hashable, list[str]] = defaultdict(list)
        for failure in (test.failure for test in old):
            if not (failure.name in self.pairs or failure.name in passed or failure.name in skipped):
                before[key(failure)].append(failure.name)
        before.pop(None, None)
        after: defaultdict[Hashable, list[str]] = defaultdict(list)
        for failure in self._arrived if before else ():
            if failure.name not in taken:
                after[(new_key or key)(failure)].append(failure.name)
        for group, names in before.items():
            if not evenly or len(names) == len(after[group]):
                self.pairs.update(zip(names, after[group], strict=False))

    def _without_unsteady_words(self, failure: Failure) -> str | None:
        def steadied(word: re.Match[str]) -> str:
            return word[0] if self._lookups.is_written(word[0], failure.file) else "\0"

        steady = _UNSTEADY.sub(steadied, failure.name)
        return steady if steady != failure.name else None

    def _without_random_parameters(self, failure: Failure) -> str | None:
        """Parameters that the test's file does not spell were made as it ran."""
        if (test := _without_parameters(failure)) is None:
            return None
        words = re.findall(rf"[^\W_]{{{_SHORTEST_RANDOM},}}", failure.name[len(test) :])
        stems = (word if word.isdigit() else word.rstrip("0123456789") for word in words)  # pytest numbers objects
        return test if any(self._lookups.is_written(stem, failure.file) is False for stem in stems) else None

    def _place_and_written_words(self, failure: Failure) -> Hashable:
        """A title can be made as the test runs."""
        if not (failure.file and failure.line) or " " not in failure.name or _without_parameters(failure):
            return None
        words = re.findall(r"\w+", untwinned(failure.name)[0].partition(_DESCRIBED)[0])
        made = {word for word in words if self._lookups.is_written(word, failure.file) is False}
        return failure.file, failure.line, *(word for word in words if word not in made or len(word) < _SHORTEST_RANDOM)


def _undescribed(failure: Failure) -> str | None:
    return None if _DESCRIBED in failure.name else untwinned(failure.name)[0]


def _group_of_described(failure: Failure) -> str | None:
    group, described, _ = failure.name.partition(_DESCRIBED)
    return group if described else None


def _name_in_file(failure: Failure) -> str | None:
    return failure.name.removeprefix(failure.file) if failure.file and failure.name.startswith(failure.file) else None


def _without_parameters(failure: Failure) -> str | None:
    """As in `test_a[1]`, or `m.C.test_a (n=1)` and `m.TestA/one` for a subtest."""
    start = _PARAMETERS.search(failure.name)
    test = start and failure.name[: start.start()] + (start["parent"] or "")
    return test if test and " " not in test.rpartition("::")[2] else None


def _name_from_its_module(failure: Failure) -> tuple[str, str] | None:
    """The same for a test that is imported from another folder."""
    module = (failure.file or "").rpartition("/")[2].rpartition(".")[0]
    _, found, rest = f".{failure.name}".partition(f".{module}.")
    return (failure.file, rest) if failure.file and module and found else None

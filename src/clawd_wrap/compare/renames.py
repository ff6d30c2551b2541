"""Pairs a failing name that went with one that came, where both are the same test."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from clawd_wrap.compare.suite import Round, Suite
from clawd_wrap.sdk.outcome import Failure

_Key = Callable[[Failure], Hashable]


def renames(suite: Suite, run: Round, gone: list[str], new: list[str]) -> dict[str, str]:
    """The new name of each old one."""
    outcome, wanted = run.outcome, set(new)
    seen = outcome.passed_names | outcome.skipped_names if gone and new else frozenset()
    old = [suite.failing[name] for name in gone if name not in seen]
    fresh = [failure for failure in outcome.failures if failure.name in wanted]
    missing = [test.failure for test in old if (sighting := run.in_source.get(test.failure.name)) and not sighting.live]
    unseen = [test.failure for test in old if test.failure.name not in run.in_source]
    unedited = [test.failure for test in old if run.tree and test.tree == run.tree]
    pairs: dict[str, str] = {}
    for candidates, key, any_number in (
        (missing, _name_in_file, True),  # its file was moved
        (missing, _file, True),
        (unseen, _file, False),
        (unedited, _name_without_parameters, True),  # its parameters are random
        ([test.failure for test in old], _name_from_its_module, False),  # it was imported from another folder
    ):
        taken = set(pairs.values())
        unpaired = [failure for failure in candidates if failure.name not in pairs]
        pairs |= _paired(unpaired, [failure for failure in fresh if failure.name not in taken], key, any_number)
    return pairs


def _paired(old: list[Failure], new: list[Failure], key: _Key, any_number: bool) -> dict[str, str]:
    groups: defaultdict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, failures in enumerate((old, new) if old else ()):
        for failure in failures:
            groups[key(failure)][side].append(failure.name)
    groups.pop(None, None)
    even = (names for names in groups.values() if len(names[0]) == len(names[1]) and (any_number or len(names[0]) == 1))
    return {before: after for names in even for before, after in zip(*names, strict=True)}


def _file(failure: Failure) -> str | None:
    return failure.file


def _name_in_file(failure: Failure) -> str | None:
    return failure.name.removeprefix(failure.file) if failure.file and failure.name.startswith(failure.file) else None


def _name_without_parameters(failure: Failure) -> str | None:
    """As in `test_a[1]`, or `m.C.test_a (n=1)` for a subtest."""
    test, space, _ = failure.name.partition(" (")
    if space and test.replace(".", "_").isidentifier():
        return test
    test, bracket, _ = failure.name.partition("[")
    return test if bracket else None


def _name_from_its_module(failure: Failure) -> tuple[str, str] | None:
    module = (failure.file or "").rpartition("/")[2].rpartition(".")[0]
    _, found, rest = f".{failure.name}".partition(f".{module}.")
    return (failure.file, rest) if failure.file and module and found else None

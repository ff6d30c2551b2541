"""Groups failures by their cause: one place and one kind of message, whatever its values."""

import functools
import re
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from clawd_wrap.compare.parameters import folded, without_parameters
from clawd_wrap.sdk.cause import Frame
from clawd_wrap.sdk.outcome import Failure

# The wording of a failed comparison is the framework's, so only its place tells one from another.
_ASSERTION = re.compile(
    r"assert|comparisonfail|\bexpectation|\b(?:expect|expected|want|wanted|got|should|actual|refute|mismatch)\b"
    r"|not equal|did not raise|match \(=\) failed|` failed",
    re.IGNORECASE,
)
_NOT_AN_ASSERTION = re.compile(r"(?:Type|Name|Attribute|Import|Syntax|Reference|Argument|Value|Key)Error\b")
_KIND = re.compile(r"(?:\*\* \()?[\w.:\\$]{0,100}(?:Error|Exception)\b")
# Two names that are missing are two bugs, even on one line.
_MISSING_NAME = re.compile(
    r"\b(?:name|named|attribute|method|variable|constant|reading|argument) ['\"`][\w.:?!]++"
    r"|(?<![\w.$])[\w.$]++ is not (?:defined|a function)"
)
_VARYING = re.compile(
    r"/tmp/[^\s'\"]++|\b(?:0x[0-9a-fA-F]++|[0-9a-f]{8}[0-9a-f-]{0,64}+)\b|(?<![A-Za-z_\d])-?\d[\d.:TZ+-]*+"
)
_VALUE = re.compile(r"(?<!\w)(?:'[^']{0,200}+'|\"[^\"]{0,200}+\")|\[[^\[\]]*+\]|\{[^{}]*+\}|<[^<>]*+>")
_NAMES_SOMETHING = re.compile(
    r"['\"`](?!(?:NoneType|None|Option|Result|Err|int|str|float|list|dict|tuple|bool|length)\b)[\w/.]{2}"
    r"|(?<!unwrap)\(\)|://|\w is not (?:defined|a f)|(?i:connect|ECONN|database)"
)
_TEST_FILE = re.compile(r"test|spec", re.IGNORECASE)
_WORDINGS_COMPARED = 20


class CauseGroup(NamedTuple):
    message: str
    """That of the first failure. Empty for the failures of which the runner gave none."""
    place: Frame | None
    failures: tuple[Failure, ...]

    @property
    def names(self) -> list[str]:
        return [failure.name for failure in self.failures]


class FailureRow(NamedTuple):
    """One test with all its failing cases."""

    test: str
    cases: tuple[str, ...]
    causes: list[CauseGroup]


def group_by_cause(failures: Iterable[Failure]) -> list[CauseGroup]:
    """The largest first, and last of all the failures without a message."""
    failures, wordings = list(failures), _Wordings()
    if len(failures) == 1:
        return [_group(failures)]
    at_one_place: dict[Hashable, list[Failure]] = {}
    for failure in failures:
        at_one_place.setdefault(wordings.key(failure), []).append(failure)
    merged: dict[Hashable, list[Failure]] = {}
    for key, group in at_one_place.items():
        merged.setdefault(_met_in_many_tests(group) or key, []).extend(group)
    return sorted(map(_group, merged.values()), key=lambda group: (not group.message, -len(group.failures)))


def largest_cause(failures: Iterable[Failure]) -> CauseGroup | None:
    """None unless it explains several failures."""
    groups = group_by_cause(failure for failure in failures if failure.cause)
    return groups[0] if groups and groups[0].message and len(groups[0].failures) > 1 else None


def rows_of(failures: Iterable[Failure]) -> Iterator[FailureRow]:
    by_name = {failure.name: failure for failure in failures}
    for test, cases in folded(by_name):
        yield FailureRow(test, cases, group_by_cause(by_name[name] for name in cases))


def place_of(failure: Failure) -> Frame | None:
    """The innermost place in the user's own code, or else the test's. The ledger has made those paths relative."""
    for frame in failure.cause.frames if failure.cause else ():
        if not frame.file.startswith(("/", "file:")):
            return frame
    return Frame(failure.file, failure.line) if failure.file else None


def _message(failure: Failure) -> str:
    return failure.cause.message if failure.cause else ""


def _group(failures: list[Failure]) -> CauseGroup:
    message = _message(failures[0])
    return CauseGroup(message, place_of(failures[0]) if message or len(failures) == 1 else None, tuple(failures))


class _Wording(NamedTuple):
    kind: Hashable
    words: frozenset[str]
    """Without those that are plainly values."""


class _Wordings:
    """The wordings met at each place. A value that is a bare word shows only when two messages are compared."""

    def __init__(self) -> None:
        self._met: dict[Hashable, list[frozenset[str]]] = {}

    def key(self, failure: Failure) -> Hashable:
        if not (message := _message(failure)):
            return None
        place, (kind, words) = place_of(failure), _wording(_VARYING.sub("0", message))
        if not (place and place.line):
            # Less is known, so more must agree.
            return (place, without_parameters(failure.name)) if kind is None else _VARYING.sub("0", message)
        met = self._met.setdefault((place, kind), [])
        alike = next((other for other in met if 2 * len(words & other) > max(len(words), len(other))), words)
        if alike is words and words not in met and len(met) < _WORDINGS_COMPARED:
            met.append(words)
        return place, kind, alike


@functools.lru_cache(1024)
def _wording(message: str) -> _Wording:
    """The kind is None for an assertion."""
    if _is_assertion(message):
        return _Wording(None, frozenset())
    error, missing = _KIND.match(message), _MISSING_NAME.search(message)
    words = _VALUE.sub("0", message[error.end() if error else 0 :]).strip(":) ").split()
    return _Wording((error and error[0], missing and missing[0]), frozenset(words))


def _is_assertion(message: str) -> bool:
    return _ASSERTION.search(message) is not None and not _NOT_AN_ASSERTION.match(message)


def _met_in_many_tests(group: list[Failure]) -> str | None:
    """A missing function or a server that is down fails each test on a line of its own, with one telling message."""
    first = group[0]
    message, place = _message(first), place_of(first)
    is_in_test = place and _TEST_FILE.search(place.file) and first.cause and len(set(first.cause.frames)) < 2
    if not (is_in_test and _NAMES_SOMETHING.search(message)) or _is_assertion(message):
        return None
    shapes = {_VARYING.sub("0", text) for text in set(map(_message, group))}
    return shapes.pop() if len(shapes) == 1 else None

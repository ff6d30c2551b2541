"""Which Minitest and test-unit tests a filter picks, and the filter that picks some."""

import re
import shlex
from collections.abc import Sequence
from functools import partial

from clawd_runners._line_filters import at_lines, line_filters
from clawd_runners._selecting import Answer, all_of, decided, in_paths, negated, other_filters, searches, values
from clawd_runners._shared import literal
from clawd_runners.ruby.rails import RAILS
from clawd_runners.ruby.rake import RAKE, passed_through_rake
from clawd_wrap.api import Arguments, Failure, Invocation, Selection, hookimpl, untwinned

_TEST_FILE = re.compile(r"(?:^|/)test_(?!helper)[^/]*+$|_(?:test|spec)\.rb$")
_TEST_UNIT = re.compile(r"(?P<method>test.*)\([\w:]++\)$")
_SPEC_NUMBER = r"test_\d+_"


def _picks(selection: Selection, folder: str, failure: Failure) -> Answer:
    # An assertion may fail in a helper's file, and Rails runs its system tests only when asked.
    file = failure.file if failure.file and _TEST_FILE.search(failure.file) else None
    if not selection.paths and (file or "").startswith("test/system/"):
        return None
    located = line_filters(selection, folder)
    names, excluded = values(selection, "--name"), values(selection, "--exclude")
    unknown = [word for word in other_filters(selection, "--name", "--exclude") if ".rb:" not in word]
    if unknown or len(names) > 1 or len(excluded) > 1:
        return all_of([in_paths(selection, file), None])
    name = untwinned(failure.name)[0]
    return all_of(
        [
            at_lines(located[file], failure) if file in located else in_paths(selection, file),
            *(_is_named(pattern, name) for pattern in names),
            *(negated(_is_named(pattern, name)) for pattern in excluded),
        ]
    )


def _is_named(pattern: str, name: str) -> Answer:
    """A filter is tried on the method, and on `Class#method`. Rails reads a space in it as an underscore."""
    unit = _TEST_UNIT.match(name)
    method = unit["method"] if unit else name.partition("#")[2]
    spellings = [method] if unit else [method, name]
    if not re.fullmatch(r"/.*/", pattern):
        answers: list[Answer] = [pattern in spellings]
    elif f"|{_pattern(name)}|" in f"|{pattern.removeprefix('/^(?:').removesuffix(')$/')}|":
        return True
    else:
        answers = [searches(pattern[1:-1], spelling) for spelling in spellings]
    is_numbered = not method.startswith("test")
    if True in answers:
        return None if is_numbered and ("^" in pattern or "#" in pattern) else True
    return None if None in answers or is_numbered or unit or " " in pattern else False


def _pattern(name: str) -> str:
    if unit := _TEST_UNIT.match(name):
        return literal(unit["method"])
    group, _, method = name.partition("#")
    return f"{literal(group)}#{'' if method.startswith('test') else _SPEC_NUMBER}{literal(method)}"


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss not in (RAKE.boss, RAILS.boss):
        return None
    own = passed_through_rake(RAILS, selection, folder, "TEST", "TESTOPTS")
    return decided(failures, partial(_picks, own, folder)) if own else {}


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if boss != invocation.boss or boss not in (RAKE.boss, RAILS.boss):
        return None
    if not all(failure.name for failure in failures):
        return [list(invocation.argv)]
    start = invocation.argv[: invocation.arguments_at]
    choices = dict.fromkeys(_pattern(untwinned(failure.name)[0]) for failure in failures)
    options = ["--verbose", f"--name=/^(?:{'|'.join(choices)})$/"]
    if boss == RAKE.boss:
        words = Arguments.of(RAKE, invocation).words
        kept = (word for word in words if not word.startswith(("TESTOPTS=", "N=")))
        return [[*start, *kept, f"TESTOPTS={shlex.join(options)}"]]
    words = tuple(Arguments.of(RAILS, invocation).without("--name", "--exclude", "--fail-fast"))
    return [[*start, *(re.sub(r"(?<=\.rb):[\d:-]++$", "", word) for word in words), *options]]
